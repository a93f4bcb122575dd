// Anti-aliases by blending each jittered frame into the last one, moved as the camera has: Karis, "High Quality
// Temporal Supersampling" (2014). Lights move too, so the last frame is held to the colours near each pixel in this
// one.
#define PARAMETERS TemporalParameters
#include "shaders/picture_pass.glsl"

vec4 history_at(ivec2 pixel) { return pass.history.at[pixel_index(clamp(pixel, ivec2(0), frame.size - 1))]; }

// It uses Catmull-Rom, since bilinear samples would blur the picture a little more with each frame.
vec4 sample_history(vec2 position) {
    ivec2 low = ivec2(floor(position - 0.5));
    vec2 t = position - 0.5 - vec2(low);
    vec2 weights[4] = vec2[](t * (t * (1.0 - 0.5 * t) - 0.5), 1.0 + t * t * (1.5 * t - 2.5),
                             t * (0.5 + t * (2.0 - 1.5 * t)), t * t * (0.5 * t - 0.5));
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 16; ++i)
        sum += weights[i % 4].x * weights[i / 4].y * history_at(low + ivec2(i % 4, i / 4) - 1);
    return sum;
}

vec4 blended(ivec2 pixel) {
    vec4 current = pass.radiance.at[pixel_index(pixel)];
    if (FROXEL_IS_NULL(pass.history)) return current;
    if (pass.is_still != 0u) return mix(current, history_at(pixel), pass.history_weight);

    vec4 low = current;
    vec4 high = current;
    float depth = no_depth;  // The nearest depth is taken, so that an edge moves with what is in front.
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 other = clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), frame.size - 1);
        low = min(low, pass.radiance.at[pixel_index(other)]);
        high = max(high, pass.radiance.at[pixel_index(other)]);
        depth = min(depth, imageLoad(depth_target, other).r);
    }
    vec2 centre = vec2(pixel) + 0.5;
    bool is_direction = depth == no_depth && frame.lights.job.grid.perspective != 0u;
    vec3 point = to_world_axes(unproject(centre, depth == no_depth ? 1.0 : depth));
    vec4 clip = pass.previous_clip_from_eye * vec4(point, is_direction ? 0.0 : 1.0);
    if (!(max(abs(clip.x), abs(clip.y)) < clip.w)) return current;
    return mix(current, clamp(sample_history(picture_position(clip)), low, high), pass.history_weight);
}

bool lacks_lights() {
    return lists_fell_short() || frame.feedback.at[0].missed_depths != 0u ||
           frame.feedback.at[0].longest_list > pass.most_listed;
}

// A frame that must be done again needs its history once more, and the next in flight would write over that.
void run(ivec2 pixel) {
    if (pass.spoiled.at[0] == 0u && !lacks_lights()) {
        pass.blended.at[pixel_index(pixel)] = blended(pixel);
    } else if (pixel == ivec2(0)) {
        pass.spoiled.at[0] = frame.feedback.at[0].is_spoiled = 1u;
    }
}
