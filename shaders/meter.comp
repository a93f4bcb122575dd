// Chooses the exposure from a lattice of pixels, leaving out the background and what is black.
#include "shaders/frame.glsl"

const uint lattice = 128u;
const float middle_grey = 0.18;

layout(local_size_x = lattice) in;

shared vec2 sums[lattice];

void main() {
    // The mean of square roots: a mean of logarithms would burn out the lamps of a night scene.
    vec2 sum = vec2(0.0);
    for (uint y = 0u; y < lattice; ++y) {
        ivec2 pixel = ivec2((vec2(gl_LocalInvocationIndex, y) + 0.5) / float(lattice) * vec2(frame.size));
        float nits = dot(frame.radiance.at[pixel_index(pixel)].rgb, vec3(0.2126, 0.7152, 0.0722));
        float weight = texelFetch(geometry_target, pixel, 0).xyz != vec3(0.0) ? 1.0 : 0.02;
        if (nits > 0.0) sum += weight * vec2(sqrt(nits), 1.0);
    }
    sums[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    for (uint i = 1u; i < lattice; ++i) sum += sums[i];
    frame.feedback.at[0].metered_exposure = sum.x > 0.0 ? middle_grey / square(sum.x / sum.y) : 0.0;
}
