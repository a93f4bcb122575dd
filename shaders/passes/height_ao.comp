// Ambient occlusion from a depth map taken from straight above. It suits table tops and terrain, and fails under a
// roof.
#define PARAMETERS OcclusionParameters
#include "shaders/picture_pass.glsl"

const int taps = 12;
const float radius_share = 0.04;  // The search reaches over this share of the scene's width.

void run(ivec2 pixel) {
    float depth = imageLoad(depth_target, pixel).r;
    if (depth == no_depth) return;
    Cascade map = frame.maps.height.cascades[0];
    float radius = radius_share / map.per_length;
    vec3 normal = frame.maps.height.from_world * to_world_axes(imageLoad(normal_target, pixel).xyz);
    vec3 point = frame.maps.height.from_world * to_world_axes(unproject(sample_position(pixel), depth));
    point += normal * 2.0 / (map.per_length * float(textureSize(height_depths, 0).x));

    Spiral spiral = make_spiral(taps, blur_noise(pixel));
    vec2 sum = vec2(0.0);
    for (int i = 0; i < taps; ++i) {
        vec2 tap = next_tap(spiral);
        tap *= length(tap);  // Nearer neighbours count for more.
        vec2 uv = (point.xy + radius * tap - map.corner) * map.per_length;
        float found = textureLod(height_depths, vec3(uv, 0.0), 0.0).r;
        float height = (found - frame.maps.height.depth_at_eye) / frame.maps.height.depth_per_length;
        // A neighbour hides as much of its side of the sky as the square of the sine of its elevation.
        vec3 toward = unit_or(vec3(radius * tap, max(height - point.z, 0.0)), vec3(0.0));
        float faces = saturate(0.5 + 4.0 * dot(normal, vec3(unit_or(vec3(tap, 0.0), vec3(0.0)).xy, 0.125)));
        sum += faces * vec2(found > 0.0 && dot(toward, normal) > 0.05 ? square(toward.z) : 0.0, 1.0);
    }
    pass.noisy_occlusion.at[pixel_index(pixel)] = 1.0 - sum.x / max(sum.y, 1e-3);
}
