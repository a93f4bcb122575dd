// The bindings that every pass of the viewer shares.
#ifndef FROXEL_FRAME_GLSL
#define FROXEL_FRAME_GLSL
#extension GL_EXT_nonuniform_qualifier : require
#include "shaders/shared/frame.h"

layout(binding = frame_binding, scalar) uniform FrameBlock { Frame frame; };
layout(push_constant, scalar) uniform PassBlock { Pass pass; };
layout(binding = shadow_depth_binding) uniform sampler2D shadow_depth;
layout(binding = shadow_test_binding) uniform sampler2DShadow shadow_test;
layout(binding = albedo_table_binding) uniform sampler3D albedo_table;
layout(binding = geometry_binding) uniform sampler2D geometry_target;
layout(binding = color_binding) uniform sampler2D color_target;
layout(binding = textures_binding) uniform sampler2D textures[];

const float pi = 3.14159265;

float square(float x) { return x * x; }
float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 unit_or(vec3 vector, vec3 otherwise) {
    float size_squared = dot(vector, vector);
    return size_squared > 1e-30 ? vector * inversesqrt(size_squared) : otherwise;
}

int pixel_index(ivec2 pixel) { return pixel.y * frame.size.x + pixel.x; }

// The point of grid space that a position in the picture, in pixels, shows at a depth.
vec3 unproject(vec2 position, float depth) {
    Grid grid = frame.lit.job.grid;
    vec2 tiles = position / vec2(frame.size) * vec2(grid.x.limit, grid.y.limit);
    return vec3(offset_at(edge_at(grid, grid.x, grid.x.first_edge + tiles.x * grid.x.tile_size), depth),
                offset_at(edge_at(grid, grid.y, grid.y.first_edge + tiles.y * grid.y.tile_size), depth), depth);
}

// From the eye through a position in the picture, in grid space and in world space.
vec3 line_of_sight(vec2 position) { return normalize(unproject(position, 1.0) - unproject(position, 0.0)); }
vec3 world_line_of_sight(vec2 position) {
    Grid grid = frame.lit.job.grid;
    return normalize(mat3(grid.right, grid.down, grid.forward) * line_of_sight(position));
}

// Two numbers in [0, 1) that are even over any few neighbouring pixels, and over a pixel's samples.
// They follow Roberts's R2 sequence.
vec2 pixel_noise(ivec2 pixel) {
    uvec2 fixed_point = uint(pixel.x) * uvec2(3242174889u, 2654435769u) +
                        uint(pixel.y) * uvec2(2447445414u, 1779033704u) +
                        pass.sample_index * uvec2(2654435769u, 3242174889u);
    return vec2(fixed_point >> 8) / 16777216.0;
}

#endif
