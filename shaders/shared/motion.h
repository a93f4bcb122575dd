// The motion of --moving and of the demo's lamps, which kernels and the host both compute.
#ifndef FROXEL_SHARED_MOTION_H
#define FROXEL_SHARED_MOTION_H

#include "shaders/shared/light.h"

FROXEL_BEGIN

FROXEL_CONST float motion_period_seconds = 12.0f;  // After which every light is back where it was.
FROXEL_CONST float motion_reach = 0.15f;           // On each axis, as a share of the light's range.

// Each light swings about its place, at its own pace and phase on each axis. An unbounded one stays.
FROXEL_FN vec3 motion_offset(float range, uint light, float seconds) {
    vec3 offset = vec3(0.0f);
    uint bits = light;
    for (int axis = 0; axis < 3; ++axis) {
        bits = (bits ^ (bits >> 15u)) * 2654435769u + 1779033704u;
        float turns = float(3u + (bits >> 30u)) * seconds / motion_period_seconds + float(bits >> 14u) / 65536.0f;
        offset[axis] = sin(6.2831853f * (turns - floor(turns) - 0.5f));
    }
    return offset * (range < unbounded_range ? motion_reach * range : 0.0f);
}

FROXEL_CONST float circling_period_seconds = 3600.0f;
FROXEL_CONST float circling_band = 2.4f;  // In width.

// Lights circle the world's Y axis at a walking pace, each band against its neighbours.
FROXEL_FN vec3 circling_offset(vec3 position, float seconds) {
    float band = floor(sqrt(position.x * position.x + position.z * position.z) / circling_band);
    float turns = floor(120.0f / (band + 1.0f)) * seconds / circling_period_seconds;
    float angle = (uint(band) % 2u == 0u ? 6.2831853f : -6.2831853f) * (turns - floor(turns + 0.5f));
    float cosine = cos(angle) - 1.0f;
    return vec3(cosine * position.x + sin(angle) * position.z, 0.0f, cosine * position.z - sin(angle) * position.x);
}

struct Movement {
    vec3 origin;  // Of the lights' positions, in the world.
    float seconds;
    uint first_light;
    uint circles;
};

FROXEL_FN vec3 offset_of(Movement movement, LightSphere sphere, uint light) {
    if (light < movement.first_light) return vec3(0.0f);
    return movement.circles != 0u ? circling_offset(movement.origin + sphere.position, movement.seconds)
                                  : motion_offset(sphere.range, light, movement.seconds);
}

FROXEL_END
#endif
