// The motion of --moving, which kernels and the host both compute.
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

FROXEL_END
#endif
