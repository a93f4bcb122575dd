// Adds a pass to the picture.
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    vec4 sum = pass.weight * imageLoad(color_target, pixel);
    if (pass.is_first == 0u) sum += frame.radiance.at[pixel_index(pixel)];
    frame.radiance.at[pixel_index(pixel)] = sum;
}
