// Ambient occlusion from horizons in the depth picture: Jimenez et al., "Practical Real-Time Strategies for
// Accurate Indirect Occlusion" (2016).
#define PARAMETERS OcclusionParameters
#include "shaders/picture_pass.glsl"

const int slices = 2;
const int steps = 6;             // Each side of a slice takes so many.
const float radius_share = 0.1;  // The search reaches over this share of the picture's height.

struct Centre {
    ivec2 pixel;
    vec3 point;
    vec3 normal;
    vec3 to_eye;
};

// Returns the cosine, from the direction to the eye, of the highest thing that lies toward `along`.
float horizon_cosine(Centre centre, vec2 along, float reach, float lowest, float noise) {
    float highest = lowest;
    vec2 start = vec2(centre.pixel) + 0.5 + normalize(along) * 1.5;
    [[unroll]] for (int step = 0; step < steps; ++step) {
        ivec2 other =
            clamp(ivec2(floor(start + along * square((float(step) + noise) / float(steps)))), ivec2(0), frame.size - 1);
        float depth = imageLoad(depth_target, other).r;
        vec3 offset = unproject(sample_position(other), depth) - centre.point;
        float distance = length(offset);
        // Whole pixels lie off the slice, so a flat surface would seem to rise; only what is above its plane counts.
        if (depth == no_depth || dot(offset, centre.normal) <= 0.05 * distance) continue;
        highest = max(highest, mix(lowest, dot(offset, centre.to_eye) / distance, saturate(2.0 - distance / reach)));
    }
    return highest;
}

// Returns the cosine-weighted arc from the direction to the eye to the horizon at `angle`, for a normal at `tilt`.
float visible_arc(float angle, float tilt) {
    return 0.25 * (cos(tilt) - cos(2.0 * angle - tilt) + 2.0 * angle * sin(tilt));
}

void run(ivec2 pixel) {
    float depth = imageLoad(depth_target, pixel).r;
    if (depth == no_depth) return;
    vec2 position = sample_position(pixel);
    Centre centre =
        Centre(pixel, unproject(position, depth), imageLoad(normal_target, pixel).xyz, -line_of_sight(position));
    vec2 noise = blur_noise(pixel);
    float visible = 1e-6;
    float open = 1e-6;
    for (int slice = 0; slice < slices; ++slice) {
        float turn = pi * (float(slice) + noise.x) / float(slices);
        vec2 along = vec2(cos(turn), sin(turn)) * radius_share * float(frame.size.y);
        vec3 span = unproject(position + along, depth) - centre.point;
        vec3 sideways = normalize(span - centre.to_eye * dot(span, centre.to_eye));
        vec2 normal = vec2(dot(centre.normal, sideways), max(dot(centre.normal, centre.to_eye), 1e-3));
        float tilt = atan(normal.x, normal.y);
        for (float side = -1.0; side <= 1.0; side += 2.0) {
            float flat_horizon = tilt + side * 0.5 * pi;
            float cosine = horizon_cosine(centre, side * along, length(span), cos(flat_horizon), noise.y);
            visible += length(normal) * visible_arc(side * acos(clamp(cosine, -1.0, 1.0)), tilt);
            open += length(normal) * visible_arc(flat_horizon, tilt);
        }
    }
    pass.noisy_occlusion.at[pixel_index(pixel)] = saturate(visible / open);
}
