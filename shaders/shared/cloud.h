// A point of a cloud, which is drawn as a disc.
#ifndef FROXEL_SHARED_CLOUD_H
#define FROXEL_SHARED_CLOUD_H

#include "shaders/shared/portable.h"

FROXEL_BEGIN

struct CloudPoint {
    vec3 position;
    uint color;  // It holds sRGB bytes, with red lowest.
    uint disc;   // The low 20 bits hold the normal, and the high 12 the radius. Each is 0 while it is not known.
};

FROXEL_INPUT_ARRAY(CloudPoints, CloudPoint, 4)

FROXEL_CONST float radius_per_spacing = 1.6f;  // Discs at random places then leave 0.03% uncovered.
FROXEL_CONST uint normal_bits = 20u;
FROXEL_CONST float radius_steps_per_octave = 32.0f;

// A disc has no front, so the normal is folded onto the upper half of an octahedron. It need not be of unit length.
FROXEL_FN uint pack_normal(vec3 normal) {
    float size = abs(normal.x) + abs(normal.y) + abs(normal.z);
    if (!(size > 1e-30f && size < 1e30f)) return 0u;
    float scale = (normal.z < 0.0f ? -511.0f : 511.0f) / size;
    return uint((normal.x + normal.y) * scale + 512.5f) | uint((normal.x - normal.y) * scale + 512.5f) << 10u;
}

FROXEL_FN vec3 disc_normal(uint disc) {
    float sum = (float(disc & 1023u) - 512.0f) / 1022.0f;
    float difference = (float(disc >> 10u & 1023u) - 512.0f) / 1022.0f;
    return normalize(vec3(sum + difference, sum - difference, 1.0f - abs(sum + difference) - abs(sum - difference)));
}

FROXEL_FN uint pack_radius(float radius) {
    return uint(clamp(log2(max(radius, 1e-30f)) * radius_steps_per_octave + 2048.5f, 1.0f, 4095.0f)) << normal_bits;
}

FROXEL_FN float disc_radius(uint disc) {
    return exp2((float(disc >> normal_bits) - 2048.0f) / radius_steps_per_octave);
}

FROXEL_END
#endif
