// Ambient occlusion from horizons in the depth picture: Jimenez et al., "Practical Real-Time Strategies for
// Accurate Indirect Occlusion" (2016).
#include "shaders/frame.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

const int slices = 2;
const int steps = 6;             // On each side of a slice.
const float radius_share = 0.1;  // Of the picture's height.

// The cosine, from the direction to the eye, of the highest thing that lies toward `along`.
float horizon_cosine(ivec2 pixel, vec3 point, vec3 to_eye, vec2 along, float reach, float lowest, float noise) {
    float highest = lowest;
    for (int step = 0; step < steps; ++step) {
        float share = square((float(step) + noise) / float(steps));
        ivec2 other = ivec2(floor(vec2(pixel) + 0.5 + along * share + normalize(along) * 1.5));
        if (any(lessThan(other, ivec2(0))) || any(greaterThanEqual(other, frame.size))) break;
        vec4 found = texelFetch(geometry_target, other, 0);
        if (found.xyz == vec3(0.0)) continue;
        vec3 offset = unproject(vec2(other) + 0.5, found.w) - point;
        float distance = length(offset);
        // Whole pixels lie off the slice, so a flat surface would seem to rise; only what is above its plane counts.
        if (dot(offset, texelFetch(geometry_target, pixel, 0).xyz) < 0.05 * distance) continue;
        highest = max(highest, mix(lowest, dot(offset, to_eye) / distance, saturate(2.0 - distance / reach)));
    }
    return highest;
}

// The cosine-weighted arc from the direction to the eye to the horizon at `angle`, for a normal at `tilt`.
float visible_arc(float angle, float tilt) {
    return 0.25 * (cos(tilt) - cos(2.0 * angle - tilt) + 2.0 * angle * sin(tilt));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    vec4 own = texelFetch(geometry_target, pixel, 0);
    vec2 centre = vec2(pixel) + 0.5;
    vec3 point = unproject(centre, own.w);
    vec3 to_eye = -line_of_sight(centre);
    vec2 noise = pixel_noise(pixel);
    float visible = 1e-6;
    float open = 1e-6;
    for (int slice = 0; slice < slices && own.xyz != vec3(0.0); ++slice) {
        float turn = pi * (float(slice) + noise.x) / float(slices);
        vec2 along = vec2(cos(turn), sin(turn)) * radius_share * float(frame.size.y);
        vec3 span = unproject(centre + along, own.w) - point;
        vec3 sideways = normalize(span - to_eye * dot(span, to_eye));
        vec2 normal = vec2(dot(own.xyz, sideways), max(dot(own.xyz, to_eye), 1e-3));  // Within the slice.
        float tilt = atan(normal.x, normal.y);
        for (float side = -1.0; side <= 1.0; side += 2.0) {
            float flat_horizon = tilt + side * 0.5 * pi;
            float cosine = horizon_cosine(pixel, point, to_eye, side * along, length(span), cos(flat_horizon), noise.y);
            visible += length(normal) * visible_arc(side * acos(clamp(cosine, -1.0, 1.0)), tilt);
            open += length(normal) * visible_arc(flat_horizon, tilt);
        }
    }
    frame.noisy_occlusion.at[pixel_index(pixel)] = saturate(visible / open);
}
