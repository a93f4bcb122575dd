// Meshlets what software_raster.comp kept into ids, and depths that follow the pairs in the same array.
#define PARAMETERS SoftwareUnpackParameters
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    int index = pixel_index(pixel);
    uint depth = pass.nearest.at[2 * index + 1];
    imageStore(visibility_buffer, pixel, uvec4(depth == 0u ? no_primitive : pass.nearest.at[2 * index]));
    pass.nearest.at[2 * frame.size.x * frame.size.y + index] = depth;
}
