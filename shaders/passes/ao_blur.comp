// Averages the occlusion of neighbours on the same surface.
#define PARAMETERS OcclusionParameters
#include "shaders/picture_pass.glsl"

const int radius = 2;

void run(ivec2 pixel) {
    float depth = imageLoad(depth_target, pixel).r;
    if (depth == no_depth) return;
    vec3 normal = imageLoad(normal_target, pixel).xyz;
    vec3 point = unproject(vec2(pixel), depth);
    float tolerance = 3.0 * distance(unproject(vec2(pixel + ivec2(1, 0)), depth), point);
    vec2 sum = vec2(0.0);
    [[unroll]] for (int y = -radius; y <= radius; ++y) {
        [[unroll]] for (int x = -radius; x <= radius; ++x) {
            ivec2 other = clamp(pixel + ivec2(x, y), ivec2(0), frame.size - 1);
            float off_plane = dot(unproject(vec2(other), imageLoad(depth_target, other).r) - point, normal);
            float occlusion = pass.noisy_occlusion.at[pixel_index(other)];
            if (dot(imageLoad(normal_target, other).xyz, normal) > 0.8 && abs(off_plane) <= tolerance)
                sum += vec2(occlusion, 1.0);
        }
    }
    pass.occlusion.at[pixel_index(pixel)] = sum.y > 0.0 ? sum.x / sum.y : 1.0;
}
