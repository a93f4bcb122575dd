// Adds one light batch of one sample to the radiance.
#define PARAMETERS AccumulateParameters
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    vec4 sum = pass.weight * imageLoad(color_target, pixel);
    if (pass.is_first == 0u) sum += pass.radiance.at[pixel_index(pixel)];
    pass.radiance.at[pixel_index(pixel)] = sum;
}
