// The start of a compute pass that averages two figures over a lattice of pixels. The including file defines measure(),
// which returns them times a weight and that weight, and report().
//
// It is dispatched twice: with a group for each square of the lattice, and then with one group for their total.
#include "shaders/frame.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

vec3 measure(ivec2 pixel);
void report(vec2 mean);

shared vec3 sums[group_threads];

void main() {
    vec3 sum = vec3(0.0);
    if (pass.lattice.is_total == 0u) {
        sum = measure(
            ivec2((vec2(gl_GlobalInvocationID.xy) + 0.5) / float(lattice_squares * tile_threads) * vec2(frame.size)));
    } else {
        for (uint i = gl_LocalInvocationIndex; i < lattice_squares * lattice_squares; i += group_threads)
            sum += pass.lattice.sums.at[i].xyz;
    }
    sums[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    for (uint i = 1u; i < group_threads; ++i) sum += sums[i];
    if (pass.lattice.is_total == 0u) {
        pass.lattice.sums.at[gl_WorkGroupID.y * lattice_squares + gl_WorkGroupID.x] = vec4(sum, 0.0);
    } else {
        report(sum.xy / max(sum.z, 1e-6));
    }
}
