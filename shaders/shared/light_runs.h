// From a light to the cells it touches: the two questions that every back end of the binner asks.
//
//   light_rows: which rows might the light touch?
//   light_run:  which cells does it touch in this row?
#ifndef FROXEL_SHARED_LIGHT_RUNS_H
#define FROXEL_SHARED_LIGHT_RUNS_H

#include "shaders/shared/cone_span.h"
#include "shaders/shared/light.h"

FROXEL_BEGIN

// The tiles or slices [first, end).
struct Run {
    int first;
    int end;
};

// Both runs are empty or neither is.
struct RowBox {
    Run y;
    Run slices;
};

FROXEL_FN Run tile_run(TileAxis axis, Span span) {
    bool in_view = span.low <= span.high && span.high >= axis.first_edge &&
                   span.low <= axis.first_edge + axis.limit * axis.tile_size;
    return in_view ? Run(tile_of(axis, span.low), tile_of(axis, span.high) + 1) : Run(0, 0);
}

// A light in grid space, grown by the grid's margin. A light of range 0 gets a negative radius.
FROXEL_FN Cone light_volume(Grid grid, LightSphere sphere, LightCone cone) {
    vec3 centre = to_grid_space(grid, sphere.position - grid.eye);
    float distance = abs(centre.x) + abs(centre.y) + abs(centre.z);
    float range = min(sphere.range, distance + grid.reach);
    float margin = grid.margin_floor + grid.margin_per_distance * distance + grid.margin_per_range * range;
    float cosine = max(cone.cos_outer - 1e-6f, -1.0f);  // Covers the rounding of the shader's dot product.
    return Cone(Ball(centre, range > 0.0f ? range + margin : -1.0f), to_grid_space(grid, cone.direction), cosine,
                sqrt((1.0f - cosine) * (1.0f + cosine)), margin);
}

FROXEL_FN bool is_point(Cone light) { return light.cosine <= -1.0f; }

// Whether a ball lies wholly to the left or to the right of the picture.
FROXEL_FN bool is_beside(Grid grid, Ball ball) {
    float left = offset_at(tile_edge(grid, grid.x, 0), ball.centre.z) - ball.centre.x;
    float right = ball.centre.x - offset_at(tile_edge(grid, grid.x, grid.x.count), ball.centre.z);
    return max(left * grid.left_cosine, right * grid.right_cosine) > ball.radius;
}

// Of the light, within the grid.
FROXEL_FN Span light_depths(Grid grid, Cone light) {
    Ball ball = light.ball;
    Span depth = is_point(light) ? Span(ball.centre.z - ball.radius, ball.centre.z + ball.radius) : cone_depths(light);
    return overlap(depth, Span(grid.near_depth, grid.far_depth));
}

FROXEL_FN RowBox light_rows(Grid grid, Cone light) {
    Ball ball = light.ball;
    Span depth = light_depths(grid, light);
    Run y = tile_run(grid.y, is_point(light) ? disc_span(grid, grid.y, ball.centre.y, ball.centre.z, ball.radius, depth)
                                             : cone_extent(grid, grid.y, vec3(0.0f, 1.0f, 0.0f), light, depth));
    bool is_aside = is_beside(grid, bounding_ball(light));
    bool is_out = ball.radius < 0.0f || depth.low > depth.high || y.end == 0 || is_aside;
    return is_out ? RowBox(Run(0, 0), Run(0, 0))
                  : RowBox(y, Run(slice_of(grid, depth.low), slice_of(grid, depth.high) + 1));
}

// Columns that hold all of the light's runs, for a light that has rows.
FROXEL_FN Run light_columns(Grid grid, Cone light) {
    Ball ball = bounding_ball(light);
    return tile_run(grid.x,
                    disc_span(grid, grid.x, ball.centre.x, ball.centre.z, ball.radius, light_depths(grid, light)));
}

FROXEL_FN Run light_run(Grid grid, Cone light, Row row) {
    Span span = is_point(light) ? ball_span(grid, light.ball, row, light.margin) : cone_span(grid, light, row);
    return tile_run(grid.x, Span(light.ball.radius > 0.0f ? span.low : 3e38f, span.high));
}

FROXEL_END
#endif
