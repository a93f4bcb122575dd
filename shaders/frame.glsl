// The bindings and helpers that every pass shares. An entry point first defines PARAMETERS as the name of its struct in
// shared/passes.h, and then reads that as `pass`.
#ifndef FROXEL_FRAME_GLSL
#define FROXEL_FRAME_GLSL
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#include "shaders/shared/passes.h"
#include "shaders/specialisation.glsl"

layout(binding = frame_binding, scalar) uniform FrameBlock { Frame frame; };
layout(push_constant, scalar) uniform PushBlock {
    Subpixel subpixel;
#ifdef PARAMETERS
    layout(offset = parameters_offset) PARAMETERS pass;
#endif
};
layout(binding = visibility_binding, r32ui) uniform uimage2D visibility_buffer;
layout(binding = depths_binding, r32f) uniform image2D depth_target;
layout(binding = normals_binding, rgba16f) uniform image2D normal_target;
layout(binding = color_binding, rgba32f) uniform image2D color_target;
layout(binding = sun_maps_binding) uniform sampler2DArray sun_depths;
layout(binding = sun_maps_binding + 1u) uniform sampler2DArrayShadow sun_tests;
layout(binding = caster_maps_binding) uniform sampler2DArray caster_depths;
layout(binding = caster_maps_binding + 1u) uniform sampler2DArrayShadow caster_tests;
layout(binding = height_map_binding) uniform sampler2DArray height_depths;
layout(binding = albedo_table_binding) uniform sampler3D albedo_table;
layout(binding = environment_binding) uniform sampler2D environment;
layout(binding = blurred_environment_binding) uniform sampler2D blurred_environment;
layout(binding = textures_binding) uniform sampler2D textures[];

const float pi = 3.14159265;

float square(float x) { return x * x; }
vec3 square(vec3 x) { return x * x; }
float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
float largest(vec3 x) { return max(x.r, max(x.g, x.b)); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
vec3 unit_or(vec3 vector, vec3 otherwise) {
    float size_squared = dot(vector, vector);
    return size_squared > 1e-30 ? vector * inversesqrt(size_squared) : otherwise;
}

vec3 encode_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 encoded) {
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), greaterThan(encoded, vec3(0.04045)));
}

// Returns whether the binner ran out of room. The lists must then not be read, and the host will do the frame again.
bool lists_fell_short() {
    Shortfall shortfall = frame.lights.job.shortfall.at[0];
    return shortfall.indices != 0u || shortfall.entries != 0u;
}

#define group_number() (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)

int pixel_index(ivec2 pixel) { return pixel.y * frame.size.x + pixel.x; }
bool is_in_picture(ivec2 pixel) { return all(lessThan(uvec2(pixel), uvec2(frame.size))); }

// Returns the position in the picture, in pixels, that a pixel shows in this pass.
vec2 sample_position(ivec2 pixel) { return vec2(pixel) + 0.5 + subpixel.jitter; }

// Returns the point of grid space that a position in the picture shows at a depth.
vec3 unproject(vec2 position, float depth) {
    Grid grid = frame.lights.job.grid;
    vec2 tiles = position / vec2(frame.size) * vec2(grid.x.limit, grid.y.limit);
    return vec3(offset_at(edge_at(grid, grid.x, grid.x.first_edge + tiles.x * grid.x.tile_size), depth),
                offset_at(edge_at(grid, grid.y, grid.y.first_edge + tiles.y * grid.y.tile_size), depth), depth);
}

vec3 to_world_axes(vec3 in_grid_space) {
    Grid grid = frame.lights.job.grid;
    return mat3(grid.right, grid.down, grid.forward) * in_grid_space;
}

// Returns where a homogeneous clip-space point lies in the picture.
vec2 picture_position(vec4 clip) { return (0.5 + 0.5 * clip.xy / clip.w) * vec2(frame.size); }

// These return the direction from the eye through a position in the picture, in grid space and in world space.
vec3 line_of_sight(vec2 position) { return normalize(unproject(position, 1.0) - unproject(position, 0.0)); }
vec3 world_line_of_sight(vec2 position) { return normalize(to_world_axes(line_of_sight(position))); }

// Returns two numbers in [0, 1) that are even over any few neighbouring pixels, and over a pixel's samples. They follow
// Roberts's R2 sequence.
vec2 pixel_noise(ivec2 pixel, uint index) {
    uvec2 fixed_point = uint(pixel.x) * uvec2(3242174889u, 2654435769u) +
                        uint(pixel.y) * uvec2(2447445414u, 1779033704u) + index * uvec2(2654435769u, 3242174889u);
    return vec2(fixed_point >> 8) / 16777216.0;
}

// This is like pixel_noise, but each square of 5 x 5 pixels holds the same 25 pairs, so a blur leaves no pattern.
vec2 blur_noise(ivec2 pixel) {
    ivec2 digits = ivec2(pixel.x + 2 * pixel.y, 2 * pixel.x + pixel.y) % 5;
    return fract(vec2(5 * digits + digits.yx) / 25.0 + pixel_noise(ivec2(0), subpixel.noise_index));
}

// Points that are even over the unit disc: a golden-angle spiral, turned and slid by the noise.
struct Spiral {
    vec2 direction;
    float area;
    float area_step;
};

Spiral make_spiral(int taps, vec2 noise) {
    return Spiral(vec2(cos(2.0 * pi * noise.x), sin(2.0 * pi * noise.x)), noise.y / float(taps), 1.0 / float(taps));
}

vec2 next_tap(inout Spiral spiral) {
    vec2 tap = sqrt(spiral.area) * spiral.direction;
    spiral.direction = mat2(-0.73736888, 0.67549029, -0.67549029, -0.73736888) * spiral.direction;
    spiral.area += spiral.area_step;
    return tap;
}

#endif
