// The froxel grid as kernels and shaders see it, and the look-up from a position to its cell.
//
// Grid space is (right, down, depth) from the eye. A *lateral* coordinate is constant along a line
// of sight: x / depth in perspective, x - shear * depth in an orthographic view. Tiles are even in it.
#ifndef FROXEL_SHARED_GRID_H
#define FROXEL_SHARED_GRID_H

#include "shaders/shared/portable.h"

FROXEL_BEGIN

// One of the picture's two axes.
struct TileAxis {
    int count;
    float limit;  // The picture's extent in tiles; below `count` where the last tile is cut short.
    float first_edge;
    float tile_size;
    float tiles_per_unit;
    float shear;
};

struct Grid {
    vec3 right;  // The axes of grid space, in world space.
    vec3 down;
    vec3 forward;
    vec3 eye;  // Measured from the same origin as the lights.
    uint perspective;
    TileAxis x;
    TileAxis y;
    int slices;
    float near_depth;
    float far_depth;
    float slice_size;  // In log2(depth) for a perspective view, else in depth.
    float slices_per_unit;
    float left_cosine;  // These two are of the angles between the view's sides and the depth axis.
    float right_cosine;
    float reach;  // No point of the grid is farther from the eye.
    // Lights are binned as if their range were larger by the sum of these, the last two times their distance
    // and their range. That covers the rounding of binning and look-up together, and axes that are not quite square.
    float margin_floor;
    float margin_per_distance;
    float margin_per_range;
};

// Lets the compiler know the projection, for a hot loop that is compiled once for each.
FROXEL_FN Grid with_perspective(Grid grid, uint perspective) {
    grid.perspective = perspective;
    return grid;
}

FROXEL_FN vec3 to_grid_space(Grid grid, vec3 direction) {
    return vec3(dot(grid.right, direction), dot(grid.down, direction), dot(grid.forward, direction));
}

FROXEL_FN float lateral_at(Grid grid, TileAxis axis, float offset, float depth) {
    return grid.perspective != 0u ? offset / depth : offset - axis.shear * depth;
}

// A plane of constant lateral coordinate: offset = slope * depth + shift.
struct Edge {
    float slope;
    float shift;
};

FROXEL_FN float offset_at(Edge edge, float depth) { return edge.slope * depth + edge.shift; }

FROXEL_FN Edge edge_at(Grid grid, TileAxis axis, float lateral) {
    return grid.perspective != 0u ? Edge(lateral, 0.0f) : Edge(axis.shear, lateral);
}

// The lateral coordinate and the plane where tile `tile` begins.
FROXEL_FN float tile_lateral(TileAxis axis, int tile) {
    return axis.first_edge + min(float(tile), axis.limit) * axis.tile_size;
}
FROXEL_FN Edge tile_edge(Grid grid, TileAxis axis, int tile) { return edge_at(grid, axis, tile_lateral(axis, tile)); }

// The depth where slice `slice` begins.
FROXEL_FN float slice_edge(Grid grid, int slice) {
    float along = float(slice) * grid.slice_size;
    return grid.perspective != 0u ? grid.near_depth * exp2(along) : grid.near_depth + along;
}

FROXEL_FN int tile_of(TileAxis axis, float lateral) {
    return int(clamp((lateral - axis.first_edge) * axis.tiles_per_unit, 0.0f, float(axis.count - 1)));
}

// A depth, measured in slices from the near plane.
FROXEL_FN float in_slices(Grid grid, float depth) {
    float along = grid.perspective != 0u ? log2(max(depth / grid.near_depth, 1.0f)) : depth - grid.near_depth;
    return along * grid.slices_per_unit;
}

FROXEL_FN int slice_of(Grid grid, float depth) {
    return int(clamp(in_slices(grid, depth), 0.0f, float(grid.slices - 1)));
}

// The cell of a point, given as its world-space offset from the eye.
FROXEL_FN ivec3 cell_of(Grid grid, vec3 from_eye) {
    vec3 point = to_grid_space(grid, from_eye);
    return ivec3(tile_of(grid.x, lateral_at(grid, grid.x, point.x, point.z)),
                 tile_of(grid.y, lateral_at(grid, grid.y, point.y, point.z)), slice_of(grid, point.z));
}

FROXEL_FN int cell_index(Grid grid, ivec3 cell) { return cell.x + grid.x.count * (cell.y + grid.y.count * cell.z); }

FROXEL_FN ivec3 cell_at(Grid grid, int index) {
    int row = index / grid.x.count;
    return ivec3(index % grid.x.count, row % grid.y.count, row / grid.y.count);
}

FROXEL_END
#endif
