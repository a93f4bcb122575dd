// The sun's shadow, after Fernando, "Percentage-Closer Soft Shadows" (2005).
#include "shaders/frame.glsl"

const int search_taps = 16;
const int filter_taps = 32;
const float widest_penumbra = 0.04;    // Its radius, as a share of the map. Wider ones would be too noisy.
const float steepest_receiver = 12.0;  // 85 degrees from facing the sun.

// A point of the shadow map's cube, and the plane through it that taps are compared with.
struct Receiver {
    vec3 point;
    vec2 slope;
    vec2 noise;
};

// Even over the unit disc: a golden-angle spiral, turned and slid by the noise.
vec2 disc_tap(int tap, int taps, vec2 noise) {
    float angle = float(tap) * 2.39996323 + 2.0 * pi * noise.x;
    return sqrt((float(tap) + noise.y) / float(taps)) * vec2(cos(angle), sin(angle));
}

// The mean distance to the blockers within a radius, or 0 if there are none.
float blocker_distance(Receiver receiver, float radius) {
    float sum = 0.0;
    float count = 0.0;
    for (int tap = -1; tap < search_taps; ++tap) {
        vec2 offset = tap < 0 ? vec2(0.0) : radius * disc_tap(tap, search_taps, receiver.noise);
        float gap = min(receiver.point.z + dot(receiver.slope, offset), 1.0) -
                    textureLod(shadow_depth, receiver.point.xy + offset, 0.0).r;
        sum += max(gap, 0.0);
        count += gap > 0.0 ? 1.0 : 0.0;
    }
    return sum / max(count, 1.0);
}

float sun_visibility(vec3 from_eye, vec3 face_normal, ivec2 pixel) {
    vec3 normal = normalize(mat3(frame.shadow_from_eye) * face_normal);
    if (normal.z > 0.3) return 0.0;  // Nearer the terminator, a smooth normal may still see the sun.
    float texel = 1.0 / float(textureSize(shadow_depth, 0).x);
    Receiver receiver;
    receiver.point =
        (frame.shadow_from_eye * vec4(from_eye, 1.0)).xyz + normal * texel * (0.3 + 1.5 * length(normal.xy));
    receiver.slope = normal.xy / max(-normal.z, 1.0 / steepest_receiver);
    receiver.noise = pixel_noise(pixel);

    // The second search, over the radius that the first implies, keeps a shadow sharp at the foot of a tall thing.
    float distance = receiver.point.z;
    for (int search = 0; search < 2; ++search) {
        float found = blocker_distance(receiver, clamp(distance * frame.sun_radius, 2.5 * texel, widest_penumbra));
        if (found == 0.0 && search == 0) return 1.0;
        if (found > 0.0) distance = found;
    }
    float radius = clamp(distance * frame.sun_radius, 1.5 * texel, widest_penumbra);  // Less would show the texels.
    float lit = 0.0;
    for (int tap = 0; tap < filter_taps; ++tap) {
        vec2 offset = radius * disc_tap(tap, filter_taps, receiver.noise);
        lit +=
            textureLod(shadow_test,
                       vec3(receiver.point.xy + offset, min(receiver.point.z + dot(receiver.slope, offset), 1.0)), 0.0);
    }
    return lit / float(filter_taps);
}
