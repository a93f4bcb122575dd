// What all passes of a frame share: the bindings, the scene's arrays and the lighting. passes.h has each pass's own
// parameters. Positions are measured from the eye, in world axes.
#ifndef FROXEL_SHARED_FRAME_H
#define FROXEL_SHARED_FRAME_H

#include "shaders/shared/lists.h"
#include "shaders/shared/material.h"
#include "shaders/shared/shadows.h"

FROXEL_BEGIN

FROXEL_CONST uint frame_binding = 0u;
// These storage images have the picture's size.
FROXEL_CONST uint visibility_binding = 1u;  // It holds the id of each pixel's primitive; see meshlet_size.
FROXEL_CONST uint depths_binding = 2u;      // It holds the view depth, or no_depth.
FROXEL_CONST uint normals_binding = 3u;     // It holds the normal in grid space, before normal maps.
FROXEL_CONST uint color_binding = 4u;       // It holds one light batch's nits, and coverage.
// These images are sampled. Those with two bindings are read both as depths and through a comparison.
FROXEL_CONST uint sun_maps_binding = 5u;
FROXEL_CONST uint caster_maps_binding = 7u;
FROXEL_CONST uint height_map_binding = 9u;
FROXEL_CONST uint albedo_table_binding = 10u;
FROXEL_CONST uint environment_binding = 11u;
FROXEL_CONST uint blurred_environment_binding = 12u;
FROXEL_CONST uint textures_binding = 13u;

FROXEL_CONST uint albedo_table_size = 32u;
FROXEL_CONST uint tile_threads = 8u;  // Compute passes over the picture use squares this wide.
FROXEL_CONST uint group_threads = tile_threads * tile_threads;
FROXEL_CONST uint lattice_squares = 16u;  // Means over the picture take this many of them across and down.
FROXEL_CONST uint most_distant_lights = 32u;
FROXEL_CONST float no_depth = 1e30f;

// Geometry is culled and drawn in meshlets of up to so many primitives, such as triangles or points. A primitive's id
// is its meshlet's number * meshlet_size + its place in the meshlet.
FROXEL_CONST uint meshlet_size = 1024u;
FROXEL_CONST uint no_primitive = ~0u;

// The software raster lists the ids of what is too large for it, after the words of an indirect draw.
FROXEL_CONST uint large_header = 4u;
FROXEL_CONST uint most_large_discs = 1u << 22u;

// Each level of the blurred environment is half as wide as the one before, and this much rougher. The last has
// roughness 1, at which GGX weighs directions by their cosine.
FROXEL_CONST float roughness_per_level = 1.6f;

FROXEL_CONST uint debug_none = 0u;
FROXEL_CONST uint debug_occupancy = 1u;
FROXEL_CONST uint debug_slices = 2u;
FROXEL_CONST uint debug_aabbs = 3u;
FROXEL_CONST uint debug_shadow = 4u;
FROXEL_CONST uint debug_ao = 5u;
FROXEL_CONST uint debug_normals = 6u;
FROXEL_CONST uint debug_overflow = 7u;
FROXEL_CONST uint debug_difference = 8u;  // The picture with every light is subtracted from the usual one.
FROXEL_CONST uint debug_base_color = 9u;
FROXEL_CONST uint debug_roughness = 10u;
FROXEL_CONST uint debug_metalness = 11u;
FROXEL_CONST uint debug_emission = 12u;
FROXEL_CONST uint debug_opacity = 13u;

// These are the formats that tone_map.comp can write.
FROXEL_CONST uint output_nits = 0u;  // Each pixel is a vec4, with its colour times its coverage.
FROXEL_CONST uint output_rgba = 1u;  // Each pixel is four sRGB bytes.
FROXEL_CONST uint output_bgra = 2u;

FROXEL_CONST uint tone_none = 0u;
FROXEL_CONST uint tone_neutral = 1u;
FROXEL_CONST uint tone_agx = 2u;
FROXEL_CONST uint tone_aces = 3u;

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
    float handedness;  // It is -1 if the instance is mirrored, and otherwise 1.
    vec4 tint;
    float thickness;     // It is in scene units.
    float shadow_blur;   // Light spreads so far under the surface. It is -1 for a thin wall that is lit from behind.
    float width;         // This is the longest side of its bounds.
    float curved_share;  // So much of its area is curved.
};

struct FROXEL_ALIGN(16) Meshlet {
    uint instance;
    uint first_index;
    uint material;
    uint variant;  // The number of the shading variant that the material needs.
};

// What the software raster must also know of a meshlet. Its meshlets have the first numbers.
struct SoftwareMeshlet {
    vec3 centre;  // This and the radius give a sphere about it, in its geometry's own space.
    float radius;
    uint kind;  // See shaders/geometry/kinds.glsl.
    uint count;
    Words primitives;  // The kind says what these are, and a mesh has none.
    float primitive_radius;
};

struct DistantLight {
    vec3 toward;
    vec3 lux;
    float dimmed_by_ao;  // It is 0 or 1.
};

FROXEL_CONST uint probed_lights = 48u;

// What one pixel shows.
struct Probe {
    uint has_surface;
    uint material_index;
    vec3 from_eye;
    vec3 normal;
    ivec3 cell;
    uint listed;
    uint lights[probed_lights];  // The cell's list starts with these.
};

// What the device tells the host.
struct Feedback {
    uint longest_list;   // It is 0 unless a list took more than one light batch.
    uint missed_depths;  // Whether a point lay outside the depths that its cell was binned for.
    uint is_spoiled;     // Whether the temporal pass was left out; see TemporalParameters.
    float metered_exposure;
    float lights_listed;  // These two are means over the pixels that show a surface, if they were asked for.
    float lights_reaching;
    Probe probe;
};

FROXEL_INPUT_ARRAY(DrawnInstances, DrawnInstance, 8)
FROXEL_INPUT_ARRAY(Meshlets, Meshlet, 16)
FROXEL_INPUT_ARRAY(SoftwareMeshlets, SoftwareMeshlet, 8)
FROXEL_ARRAY(Feedbacks, Feedback, 8)

struct SceneArrays {
    DrawnInstances instances;
    Meshlets meshlets;
    SoftwareMeshlets software_meshlets;
    Words indices;
    Materials materials;
    uint software_meshlet_count;
};

struct EnvironmentLight {
    mat3 from_world;
    vec3 scale;
    vec3 sun;  // A sun that was taken out of the image has this colour for each unit of the image's alpha.
    float roughest_level;
    float background_roughness;
};

struct FrameLighting {
    EnvironmentLight environment;
    DistantLight distant_lights[most_distant_lights];  // The first is the sun, if there is one.
    uint distant_light_count;
    float sun_radius;  // The tangent of half the sun's angular diameter.
    LampSize lamp_size;
    float centimetre;  // A centimetre's length in scene units.
};

struct Frame {
    LightView lights;  // The grid, which is also the view, and the lamps with their lists.
    ivec2 size;
    Feedbacks feedback;
    FrameLighting lighting;
    SceneArrays scene;
    FrameMaps maps;
};

// The pyramid's levels lie one after another, each half as wide and high as the last, down to a single pixel.
FROXEL_FN ivec2 level_size(ivec2 size, int level) { return ((size - 1) >> level) + 1; }

FROXEL_FN int level_start(ivec2 size, int level) {
    int start = 0;
    for (int finer = 0; finer < level; ++finer) start += level_size(size, finer).x * level_size(size, finer).y;
    return start;
}

// Returns black for no light, and then blue, green, yellow and red at 1, 8, 64 and 512.
FROXEL_FN vec3 occupancy_color(uint count) {
    float place = log2(float(max(count, 1u))) / 3.0f;
    vec3 color = vec3(0.1f, 0.15f, 0.7f);
    color += (vec3(0.1f, 0.7f, 0.4f) - color) * clamp(place, 0.0f, 1.0f);
    color += (vec3(0.95f, 0.85f, 0.1f) - color) * clamp(place - 1.0f, 0.0f, 1.0f);
    color += (vec3(0.9f, 0.1f, 0.1f) - color) * clamp(place - 2.0f, 0.0f, 1.0f);
    return count == 0u ? vec3(0.0f) : color;
}

FROXEL_FN int last_level(ivec2 size) {
    int level = 0;
    while ((max(size.x, size.y) - 1) >> level != 0) ++level;
    return level;
}

FROXEL_END
#endif
