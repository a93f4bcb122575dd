// Where shaders find the shadow maps. In all of them depth is reversed: what is nearer the light is larger.
#ifndef FROXEL_SHARED_SHADOWS_H
#define FROXEL_SHARED_SHADOWS_H

#include "shaders/shared/portable.h"

FROXEL_BEGIN

FROXEL_CONST uint most_cascades = 5u;
FROXEL_CONST uint most_casters = 64u;  // A shadow caster is a lamp that has a shadow map in this frame.
FROXEL_CONST uint caster_table_size = 256u;
FROXEL_CONST uint no_caster = ~0u;

// A caster's layer of the atlas holds six cube faces, or for a narrow spot one map of twice their side:
//
//     | +X | -X | +Y |        |  spot   |    |
//     | -Y | +Z | -Z |        |         |    |
FROXEL_CONST int caster_tile_side = 512;
FROXEL_CONST float caster_guard = 1.25f;  // A map is this much wider than it need be, so that taps stay in it.

// A square of a map that looks along parallel rays.
struct Cascade {
    vec2 corner;  // It is measured from the eye, along ParallelMap's first two axes.
    float per_length;
    float layer;
};

struct ParallelMap {
    mat3 from_world;  // A rotation that takes the direction to the light to +Z.
    float depth_at_eye;
    float depth_per_length;
    uint cascade_count;               // It is 0 if there is no map.
    Cascade cascades[most_cascades];  // They run from the finest to the last, which holds the whole scene.
};

struct ShadowCaster {
    vec3 from_eye;
    uint light;
    mat3 from_world;   // Takes a narrow spot's axis to +Z.
    float half_width;  // It is the tangent of half a narrow spot's map, or 0 for a cube.
    float radius;      // The light's source is a disc of this radius.
    float near_depth;
    float strength;  // It falls below 1 as the lamp is about to lose its shadow.
    float layer;
};

FROXEL_INPUT_ARRAY(Words, uint, 4)

// Where a frame's depth maps lie. The height map is ambient occlusion's.
struct FrameMaps {
    Words caster_table;
    ParallelMap sun;
    ParallelMap height;
    uint caster_count;
    ShadowCaster casters[most_casters];
};

// A light table gives points and spots no size, which soft shadows and highlights in mirrors need.
struct LampSize {
    float radius;
    float most_per_range;
};

FROXEL_FN float lamp_radius(LampSize size, float range) { return min(size.radius, size.most_per_range * range); }

// Takes the axis of a cube face, numbered as above, to +Z.
FROXEL_FN vec3 to_cube_face(int face, vec3 v) {
    vec3 turned = face < 2 ? vec3(v.y, v.z, v.x) : face < 4 ? vec3(v.z, v.x, v.y) : v;
    return vec3(turned.x, turned.y, face % 2 == 0 ? turned.z : -turned.z);
}

// Returns a rotation that takes a unit vector to +Z: Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
FROXEL_FN mat3 rotation_to_z(vec3 axis) {
    float sign = axis.z < 0.0f ? -1.0f : 1.0f;
    float scale = -1.0f / (sign + axis.z);
    float both = axis.x * axis.y * scale;
    return transpose(mat3(vec3(1.0f + sign * axis.x * axis.x * scale, sign * both, -sign * axis.x),
                          vec3(both, sign + axis.y * axis.y * scale, -axis.y), axis));
}

// A table maps a light's index to its caster, hashed by the low bits. An entry is light * most_casters + caster.
FROXEL_FN uint next_table_place(uint place) { return (place + 1u) % caster_table_size; }

FROXEL_END
#endif
