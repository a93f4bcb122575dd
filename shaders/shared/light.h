// Lights in device memory: three arrays, so that binning reads only the geometry.
#ifndef FROXEL_SHARED_LIGHT_H
#define FROXEL_SHARED_LIGHT_H

#include "shaders/shared/portable.h"

FROXEL_BEGIN

// The range of a light that has none. Its square still fits a float.
FROXEL_CONST float unbounded_range = 1e18f;

struct FROXEL_ALIGN(16) LightSphere {
    vec3 position;  // In world axes, from an origin near the camera.
    float range;
};

// A point light has cos_outer = -1 and a rectangle 0. The array is left out when all lights are points.
struct FROXEL_ALIGN(16) LightCone {
    vec3 direction;
    float cos_outer;
};

struct FROXEL_ALIGN(16) LightEmission {
    vec3 intensity;    // Illuminance in lux at one scene unit.
    float fade_scale;  // 1 / (cos(inner angle) - cos(outer angle))
    vec3 half_up;      // From a rectangle's centre to its top edge; 0 for other lights.
    float half_width;
};

FROXEL_INPUT_ARRAY(LightSpheres, LightSphere, 16)
FROXEL_INPUT_ARRAY(LightCones, LightCone, 16)
FROXEL_INPUT_ARRAY(LightEmissions, LightEmission, 16)

FROXEL_END
#endif
