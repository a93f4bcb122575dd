// The buffers that a binning method fills and a shader reads.
//
//     cells    | 7, 2 | 0, 3 | 3, 0 | ...      (offset, count) of cell x + X * (y + Y * z)
//     indices  | 1 4 9 | . . . . | 2 4 | ...   a cell's lights are indices[offset, offset + count)
//
// The lists may lie in any order in `indices`.
#ifndef FROXEL_SHARED_LISTS_H
#define FROXEL_SHARED_LISTS_H

#include "shaders/shared/aabb.h"
#include "shaders/shared/cell_depths.h"
#include "shaders/shared/light.h"

FROXEL_BEGIN

struct FROXEL_ALIGN(8) Cell {
    uint offset;
    uint count;
};

// Stays 0 until a buffer is too small. Then the lists must not be used: the host grows the buffers
// to what is asked for here, clears this, and bins again.
struct FROXEL_ALIGN(8) Shortfall {
    uint indices;
    uint entries;
};

FROXEL_ARRAY(Cells, Cell, 8)
FROXEL_ARRAY(Shortfalls, Shortfall, 8)

// One frame's work, as every method gets it.
struct BinJob {
    LightSpheres spheres;
    LightCones cones;    // It is null when all lights are points.
    DepthRanges depths;  // Null, or one for each cell, whose list then needs only the lights that reach those depths.
    Cells cells;
    Uints indices;
    Shortfalls shortfall;
    Grid grid;
    uint light_count;
    uint index_capacity;
    uint entry_capacity;  // How many intermediate items the method should make room for, if it needs any.
    uint cap;     // For methods with a fixed stride: if not 0, keep only this many lights a cell, and the true count.
    uint tuning;  // One of the method's own tunings, or 0 to let it choose.
    uint unused;  // Always 0. GLSL does not pad the end of a struct as C++ does.
};

// How a shader finds a point's lights.
FROXEL_CONST uint lookup_lists = 0u;
FROXEL_CONST uint lookup_all = 1u;
FROXEL_CONST uint lookup_zbin = 2u;

// One frame's lights and lists, as a shader reads them. It cannot tell which back end filled them.
struct LightView {
    BinJob job;
    LightEmissions emissions;
    Aabbs aabbs;  // They are in view space, and null unless they were asked for.
};

FROXEL_FN uint row_count(Grid grid) { return uint(grid.y.count * grid.slices); }
FROXEL_FN uint cell_count(Grid grid) { return uint(grid.x.count) * row_count(grid); }

FROXEL_END
#endif
