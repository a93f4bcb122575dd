// Counts, for --stats, the lights that a pixel finds in its list and those that have it in range.
#define PARAMETERS LightStatsParameters
#include "shaders/lattice.glsl"
#include "shaders/light_lists.glsl"

vec3 measure(ivec2 pixel) {
    float depth = imageLoad(depth_target, pixel).r;
    if (depth == no_depth) return vec3(0.0);
    const uint all = 1u << 30;
    LightWalk walk = start_walk(to_world_axes(unproject(sample_position(pixel), depth)), 0u, all);
    int reaching = 0;
    while (next_window(walk, 0u, all)) reaching += bitCount(walk.marks);
    return vec3(walk.count, reaching, 1.0);
}

void report(vec2 mean) {
    frame.feedback.at[0].lights_listed = mean.x;
    frame.feedback.at[0].lights_reaching = mean.y;
}
