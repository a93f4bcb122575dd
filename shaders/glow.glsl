// The lamps themselves are seen as small discs. They are summed in fixed point, so that their order does not matter,
// and are kept out of the picture that temporal anti-aliasing remembers.
#include "shaders/frame.glsl"

// Returns the factor from nits to display values.
float exposure() { return pass.source.exposure > 0.0 ? pass.source.exposure : frame.feedback.at[0].metered_exposure; }

float glow_steps_per_nit() { return 4096.0 * (exposure() > 0.0 ? exposure() : 1.0); }

vec4 glowing_picture(int index) {
    vec4 nits = pass.source.nits.at[index];
    if (FROXEL_IS_NULL(pass.source.glows)) return nits;
    vec3 steps =
        vec3(pass.source.glows.at[3 * index], pass.source.glows.at[3 * index + 1], pass.source.glows.at[3 * index + 2]);
    return nits + vec4(steps / glow_steps_per_nit(), 0.0);
}
