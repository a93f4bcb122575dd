// The axis-aligned bounds of a froxel.
#ifndef FROXEL_SHARED_AABB_H
#define FROXEL_SHARED_AABB_H

#include "shaders/shared/grid.h"

FROXEL_BEGIN

struct Aabb {
    vec3 low;
    vec3 high;
};

FROXEL_ARRAY(Aabbs, Aabb, 4)

// The space that the bounds are aligned with.
struct AabbSpace {
    mat3 from_grid;
    vec3 eye;
};

// Returns the box around the part of a cell between two depths.
FROXEL_FN Aabb aabb_between(Grid grid, AabbSpace space, ivec3 cell, float nearest, float farthest) {
    Aabb box = Aabb(vec3(3e38f), vec3(-3e38f));
    for (int corner = 0; corner < 8; ++corner) {
        float depth = corner < 4 ? nearest : farthest;
        float x = offset_at(tile_edge(grid, grid.x, cell.x + (corner & 1)), depth);
        float y = offset_at(tile_edge(grid, grid.y, cell.y + ((corner >> 1) & 1)), depth);
        vec3 point = space.from_grid * vec3(x, y, depth) + space.eye;
        for (int i = 0; i < 3; ++i) {
            box.low[i] = min(box.low[i], point[i]);
            box.high[i] = max(box.high[i], point[i]);
        }
    }
    return box;
}

FROXEL_FN Aabb cell_aabb(Grid grid, AabbSpace space, int index) {
    ivec3 cell = cell_at(grid, index);
    return aabb_between(grid, space, cell, slice_edge(grid, cell.z), slice_edge(grid, cell.z + 1));
}

FROXEL_END
#endif
