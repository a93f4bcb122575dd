// Splits the software raster's pairs. Ids go to the visibility buffer, and depths go after the pairs in their array.
#define PARAMETERS SoftwareUnpackParameters
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    int index = pixel_index(pixel);
    uint depth = pass.nearest.at[2 * index + 1];
    imageStore(visibility_buffer, pixel, uvec4(depth == 0u ? no_primitive : pass.nearest.at[2 * index]));
    pass.nearest.at[2 * frame.size.x * frame.size.y + index] = depth;
}
