// Parts what dense.comp kept into ids, and depths that follow the pairs in the same array.
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    int index = pixel_index(pixel);
    uint depth = frame.nearest.at[2 * index + 1];
    imageStore(triangle_target, pixel, uvec4(depth == 0u ? no_triangle : frame.nearest.at[2 * index]));
    frame.nearest.at[2 * frame.size.x * frame.size.y + index] = depth;
}
