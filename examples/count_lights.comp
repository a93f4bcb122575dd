#version 460
// Finds a point's cell and walks its list, as a fragment shader would.
#extension GL_GOOGLE_include_directive : require
#include "shaders/shared/grid.h"

layout(local_size_x = 1) in;

FROXEL_INPUT_ARRAY(Spheres, vec4, 16)
FROXEL_INPUT_ARRAY(CellLists, uvec2, 8)
layout(buffer_reference, scalar) buffer Exchange {
    uint reaching;
    Grid grid;
};

layout(push_constant, scalar) uniform Addresses {
    Spheres spheres;
    CellLists cells;
    Uints indices;
    Exchange exchange;
};

void main() {
    vec3 point = vec3(0.0);
    Grid grid = exchange.grid;
    uvec2 list = cells.at[cell_index(grid, cell_of(grid, point - grid.eye))];
    uint reaching = 0u;
    for (uint i = list.x; i < list.x + list.y; ++i) {
        vec4 light = spheres.at[indices.at[i]];
        if (distance(light.xyz, point) < light.w) ++reaching;
    }
    exchange.reaching = reaching;
}
