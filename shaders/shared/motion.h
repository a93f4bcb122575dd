// The two ways in which lights can move about their places at rest. Kernels and the host both compute them.
#ifndef FROXEL_SHARED_MOTION_H
#define FROXEL_SHARED_MOTION_H

#include "shaders/shared/light.h"

FROXEL_BEGIN

FROXEL_CONST float swing_period_seconds = 12.0f;  // After this time, every light is back where it was.
FROXEL_CONST float swing_reach = 0.15f;           // A light swings by this share of its range on each axis.

// Each light swings about its place, at its own pace and phase on each axis. An unbounded one stays.
FROXEL_FN vec3 swing_offset(float range, uint light, float seconds) {
    vec3 offset = vec3(0.0f);
    uint bits = light;
    for (int axis = 0; axis < 3; ++axis) {
        bits = (bits ^ (bits >> 15u)) * 2654435769u + 1779033704u;
        float turns = float(3u + (bits >> 30u)) * seconds / swing_period_seconds + float(bits >> 14u) / 65536.0f;
        offset[axis] = sin(6.2831853f * (turns - floor(turns) - 0.5f));
    }
    return offset * (range < unbounded_range ? swing_reach * range : 0.0f);
}

FROXEL_CONST float circling_period_seconds = 3600.0f;  // Every band makes a whole number of turns in this time.

// Lights circle the world's Y axis in concentric bands, all at about one speed, and each band against its neighbours.
struct Circling {
    float band_width;   // If it is 0, the lights swing instead.
    float inner_turns;  // The innermost band makes this many turns in a period.
};

FROXEL_FN vec3 circling_offset(Circling circling, vec3 position, float seconds) {
    float band = floor(sqrt(position.x * position.x + position.z * position.z) / circling.band_width);
    float turns = floor(circling.inner_turns / (band + 1.0f)) * seconds / circling_period_seconds;
    float angle = (uint(band) % 2u == 0u ? 6.2831853f : -6.2831853f) * (turns - floor(turns + 0.5f));
    float cosine = cos(angle) - 1.0f;
    return vec3(cosine * position.x + sin(angle) * position.z, 0.0f, cosine * position.z - sin(angle) * position.x);
}

struct Movement {
    vec3 origin;  // The lights' positions are measured from this point of the world.
    float seconds;
    uint first_light;
    Circling circling;
};

FROXEL_FN vec3 offset_of(Movement movement, LightSphere sphere, uint light) {
    if (light < movement.first_light) return vec3(0.0f);
    if (movement.circling.band_width == 0.0f) return swing_offset(sphere.range, light, movement.seconds);
    return circling_offset(movement.circling, movement.origin + sphere.position, movement.seconds);
}

FROXEL_END
#endif
