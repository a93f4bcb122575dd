// All that the viewer's shaders know of a frame. Positions are measured from the eye, in world axes.
#ifndef FROXEL_SHARED_FRAME_H
#define FROXEL_SHARED_FRAME_H

#include "shaders/shared/lists.h"
#include "shaders/shared/material.h"

FROXEL_BEGIN

FROXEL_CONST uint frame_binding = 0u;
FROXEL_CONST uint shadow_depth_binding = 1u;
FROXEL_CONST uint shadow_test_binding = 2u;
FROXEL_CONST uint albedo_table_binding = 3u;
FROXEL_CONST uint geometry_binding = 4u;  // The pre-pass: normal in grid space, and depth. 0 where nothing is.
FROXEL_CONST uint color_binding = 5u;
FROXEL_CONST uint textures_binding = 6u;

FROXEL_CONST uint albedo_table_size = 32u;
FROXEL_CONST uint tile_threads = 8u;  // Compute passes over the picture use squares this wide.
FROXEL_CONST uint most_distant_lights = 32u;

FROXEL_CONST uint debug_none = 0u;
FROXEL_CONST uint debug_occupancy = 1u;
FROXEL_CONST uint debug_slices = 2u;
FROXEL_CONST uint debug_aabbs = 3u;
FROXEL_CONST uint debug_shadow = 4u;
FROXEL_CONST uint debug_ao = 5u;
FROXEL_CONST uint debug_normals = 6u;

// What develop.comp writes.
FROXEL_CONST uint output_nits = 0u;  // A vec4 a pixel.
FROXEL_CONST uint output_rgba = 1u;  // sRGB bytes.
FROXEL_CONST uint output_bgra = 2u;

FROXEL_INPUT_ARRAY(Vec2s, vec2, 8)
FROXEL_INPUT_ARRAY(Vec3s, vec3, 4)
FROXEL_INPUT_ARRAY(Vec4s, vec4, 16)
FROXEL_ARRAY(Pixels, vec4, 16)

// All but the positions may be null.
struct Vertices {
    Vec3s positions;
    Vec3s normals;
    Vec4s tangents;
    Vec2s uvs[2];
    Vec4s colors;
};

struct DrawnInstance {
    Vertices vertices;
    mat3 world_from_mesh;
    vec3 from_eye;
    mat3 normal_from_mesh;
    float handedness;  // -1 if it is mirrored.
    uint material;
    uint unused;
};

struct FarLight {
    vec3 toward;
    vec3 lux;
    float dimmed_by_ao;  // 0 or 1.
};

// What the device tells the host.
struct Feedback {
    uint longest_list;  // Among those that took more than one pass; else 0.
    float metered_exposure;
};

FROXEL_INPUT_ARRAY(DrawnInstances, DrawnInstance, 8)
FROXEL_ARRAY(Feedbacks, Feedback, 8)

struct Frame {
    LitView lit;
    DrawnInstances instances;
    Materials materials;
    Floats noisy_occlusion;
    Floats occlusion;  // Null when there is no AO.
    Pixels radiance;   // The sum of the passes.
    Uints developed;
    Feedbacks feedback;
    mat4 clip_from_eye;
    mat4 shadow_from_eye;  // Into a unit cube, with the same scale on each axis and z away from the sun.
    AabbSpace view_space;
    ivec2 size;
    vec3 up;
    vec3 sky_nits;
    vec3 ground_nits;
    FarLight far_lights[most_distant_lights];  // The first is the sun, if there is one.
    uint far_light_count;
    uint has_sun;
    float sun_radius;  // The tangent of half its angular diameter.
    float centimetre;  // In scene units.
    uint relights_unlit;
    uint debug_view;
    uint output_format;
    uint tone_maps;
    float exposure;  // 0 to use the metered one.
};

// A picture is the weighted sum of passes: for each sample position, one or more shares of each cell's list.
struct Pass {
    vec2 jitter;  // In clip space.
    uint sample_index;
    uint first_light;
    uint light_budget;
    float weight;
};

FROXEL_END
#endif
