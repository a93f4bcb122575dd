// Which cells hold geometry, and at which depths. With these, only the lights that reach the geometry are binned.
#ifndef FROXEL_SHARED_CELL_DEPTHS_H
#define FROXEL_SHARED_CELL_DEPTHS_H

#include "shaders/shared/grid.h"

FROXEL_BEGIN

// The view depths between which a cell holds geometry. It holds none unless nearest <= farthest.
struct FROXEL_ALIGN(8) DepthRange {
    float nearest;
    float farthest;
};

FROXEL_ARRAY(DepthRanges, DepthRange, 8)

// A range with a NaN holds none.
FROXEL_FN bool holds_geometry(DepthRange range) { return range.nearest <= range.farthest; }

// How far two shaders may differ on where a point lies. Every light is binned with twice as large a margin.
FROXEL_FN float rounding_at(Grid grid, vec3 point) {
    return 0.5f * (grid.margin_floor + grid.margin_per_distance * (abs(point.x) + abs(point.y) + abs(point.z)));
}

// The cells from `first` to `last` along each axis.
struct CellBox {
    ivec3 first;
    ivec3 last;
};

// The cell of a point in grid space, and any other in which a shader that rounds differently might look it up.
FROXEL_FN CellBox cells_about(Grid grid, vec3 point) {
    float margin = 2.0f * rounding_at(grid, point);
    float depth = clamp(point.z, grid.near_depth, grid.far_depth);
    float slack = grid.perspective != 0u ? margin / depth : margin;
    float x = lateral_at(grid, grid.x, point.x, depth);
    float y = lateral_at(grid, grid.y, point.y, depth);
    return CellBox(ivec3(tile_of(grid.x, x - slack), tile_of(grid.y, y - slack), slice_of(grid, depth - margin)),
                   ivec3(tile_of(grid.x, x + slack), tile_of(grid.y, y + slack), slice_of(grid, depth + margin)));
}

// Whether the list that was made for these depths holds every light of a point in the cell, given in grid space.
FROXEL_FN bool covers(Grid grid, DepthRange range, vec3 point) {
    float rounding = rounding_at(grid, point);
    return point.z >= range.nearest - rounding && point.z <= range.farthest + rounding;
}

#if defined(__CUDACC__) || !defined(__cplusplus)

FROXEL_ARRAY(Ints, int, 4)

// From 0 up, floats are in the order of their bits as signed integers. Below 0 they are in the reverse order as
// unsigned ones. A range must start as (huge, -huge).
FROXEL_DEVICE void widen_depths(DepthRanges depths, int cell, float nearest, float farthest) {
    if (floatBitsToInt(nearest) >= 0) {
        atomicMin(FROXEL_CAST(Ints, depths).at[2 * cell], floatBitsToInt(nearest));
    } else {
        atomicMax(FROXEL_CAST(Uints, depths).at[2 * cell], uint(floatBitsToInt(nearest)));
    }
    if (floatBitsToInt(farthest) >= 0) {
        atomicMax(FROXEL_CAST(Ints, depths).at[2 * cell + 1], floatBitsToInt(farthest));
    } else {
        atomicMin(FROXEL_CAST(Uints, depths).at[2 * cell + 1], uint(floatBitsToInt(farthest)));
    }
}

FROXEL_DEVICE void widen_box(Grid grid, DepthRanges depths, CellBox box, float depth) {
    for (int z = box.first.z; z <= box.last.z; ++z) {
        for (int y = box.first.y; y <= box.last.y; ++y) {
            for (int x = box.first.x; x <= box.last.x; ++x)
                widen_depths(depths, cell_index(grid, ivec3(x, y, z)), depth, depth);
        }
    }
}

#endif

FROXEL_END
#endif
