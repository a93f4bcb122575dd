// Chooses the exposure from a lattice of pixels, with little weight on the background and none on what is black.
#define PARAMETERS MeterParameters
#include "shaders/lattice.glsl"

const float middle_grey = 0.18;

// It averages square roots, since a mean of logarithms would burn out the lamps of a night scene.
vec3 measure(ivec2 pixel) {
    float nits = luminance(pass.picture.at[pixel_index(pixel)].rgb);
    float weight = imageLoad(depth_target, pixel).r != no_depth ? 1.0 : 0.2;
    return nits > 0.0 ? weight * vec3(sqrt(nits), 0.0, 1.0) : vec3(0.0);
}

void report(vec2 mean) { frame.feedback.at[0].metered_exposure = mean.x > 0.0 ? middle_grey / square(mean.x) : 0.0; }
