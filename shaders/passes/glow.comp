// A thread adds one light's disc to pass.source.glows.
#define PARAMETERS GlowParameters
#include "shaders/glow.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

const float least_pixels = 1.3;  // A narrower disc would flicker as it moves.
const float most_pixels = 14.0;
const float most_steps = 4e6;

void main() {
    uint light = group_number() * group_threads + gl_LocalInvocationIndex;
    BinJob job = frame.lights.job;
    if (light >= job.light_count) return;
    LightSphere sphere = job.spheres.at[light];
    vec3 from_eye = sphere.position - job.grid.eye;
    float depth = dot(job.grid.forward, from_eye);
    vec4 clip = pass.clip_from_eye * vec4(from_eye, 1.0);
    if (!(max(abs(clip.x), abs(clip.y)) < 1.05 * clip.w)) return;
    vec2 centre = picture_position(clip);
    if (!FROXEL_IS_NULL(job.cones)) {
        LightCone cone = job.cones.at[light];
        if (-dot(world_line_of_sight(centre), cone.direction) < cone.cos_outer) return;
    }
    float pixel_length = distance(unproject(centre, depth), unproject(centre + vec2(0.0, 1.0), depth));
    float radius = lamp_radius(frame.lighting.lamp_size, sphere.range) / pixel_length;
    float fade = min(square(most_pixels / max(radius, 1.0)), 1.0);  // A near lamp gets no brighter.
    radius = clamp(radius, least_pixels, most_pixels);
    vec3 steps = frame.lights.emissions.at[light].intensity *
                 (3.0 / pi * fade * pass.share * glow_steps_per_nit() / square(radius * pixel_length));

    ivec2 low = max(ivec2(ceil(centre - 0.5 - radius)), 0);
    ivec2 high = min(ivec2(floor(centre - 0.5 + radius)), frame.size - 1);
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            vec2 offset = (vec2(x, y) + 0.5 - centre) / radius;
            float weight = 1.0 - dot(offset, offset);
            if (weight <= 0.0 || imageLoad(depth_target, ivec2(x, y)).r < depth) continue;
            uvec3 added = uvec3(steps * (weight * weight * min(1.0, most_steps / max(largest(steps), 1.0))) + 0.5);
            for (int i = 0; i < 3; ++i) atomicAdd(pass.source.glows.at[3 * pixel_index(ivec2(x, y)) + i], added[i]);
        }
    }
}
