// Averages the occlusion of neighbours on the same surface.
#include "shaders/frame.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

const int radius = 2;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    vec4 own = texelFetch(geometry_target, pixel, 0);
    vec3 point = unproject(vec2(pixel), own.w);
    float tolerance = 3.0 * distance(unproject(vec2(pixel + ivec2(1, 0)), own.w), point);
    float sum = 0.0;
    float count = 0.0;
    for (int y = -radius; y <= radius && own.xyz != vec3(0.0); ++y) {
        for (int x = -radius; x <= radius; ++x) {
            ivec2 other = clamp(pixel + ivec2(x, y), ivec2(0), frame.size - 1);
            vec4 found = texelFetch(geometry_target, other, 0);
            if (dot(found.xyz, own.xyz) < 0.8 || abs(dot(unproject(vec2(other), found.w) - point, own.xyz)) > tolerance)
                continue;
            sum += frame.noisy_occlusion.at[pixel_index(other)];
            count += 1.0;
        }
    }
    frame.occlusion.at[pixel_index(pixel)] = count > 0.0 ? sum / count : 1.0;
}
