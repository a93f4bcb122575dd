// Which lights reach the geometry of a cell, given the depths between which it lies. See docs/method.md.
#ifndef FROXEL_SHARED_VISIBLE_CELLS_H
#define FROXEL_SHARED_VISIBLE_CELLS_H

#include "shaders/shared/cell_depths.h"
#include "shaders/shared/light_runs.h"

FROXEL_BEGIN

// The depths of a cell that holds geometry. They are clamped to its slice, so that rounding cannot leave it empty.
FROXEL_FN Span depths_within(DepthRange range, Span slice) {
    return Span(clamp(range.nearest, slice.low, slice.high), clamp(range.farthest, slice.low, slice.high));
}

FROXEL_FN bool meet(Span a, Span b) { return a.low <= b.high && b.low <= a.high; }

FROXEL_FN Span light_depths(Cone light) { return is_point(light) ? ball_depths(light.ball) : cone_depths(light); }

// Whether a ball touches the cell of a row that lies between two lateral coordinates.
FROXEL_FN bool touches_between(Grid grid, Ball ball, float margin, Row row, Span sides) {
    return grid.perspective != 0u ? touches_cell(ball, row, sides) : meet(ball_span(grid, ball, row, margin), sides);
}

// Whether a light reaches the geometry in one cell of a row. It is exact for a point. A cone is tested by its ball, by
// its depths, by the smallest ball around it, and by the plane that touches its side where that faces the cell.
FROXEL_FN bool reaches_geometry(Grid grid, Cone light, Row row, int column, DepthRange range) {
    row.depth = depths_within(range, row.depth);
    if (!is_point(light)) row.depth = overlap(row.depth, cone_depths(light));
    Span sides = Span(tile_lateral(grid.x, column), tile_lateral(grid.x, column + 1));
    Ball ball = bounding_ball(light);
    if (!touches_between(grid, ball, light.margin, row, sides) || !holds_geometry(range)) return false;
    if (is_point(light)) return true;
    if (row.depth.low > row.depth.high || !touches_between(grid, light.ball, light.margin, row, sides)) return false;
    float facing = clamp(lateral_at(grid, grid.x, ball.centre.x, clamp(ball.centre.z, row.depth.low, row.depth.high)),
                         sides.low, sides.high);
    Span left = cut_row(grid, light, row, sides, normal_toward(grid, light, row, facing));
    return left.low <= left.high;
}

FROXEL_END
#endif
