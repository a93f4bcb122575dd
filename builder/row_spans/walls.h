// A cheap test that rules out most of the lights that miss some cells of one line. It works in world axes, so a light
// needs no transform.
#ifndef FROXEL_ROW_SPANS_WALLS_H
#define FROXEL_ROW_SPANS_WALLS_H

#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

// dot(normal, p) - level is how far p, from the eye, lies outside.
struct Plane {
    vec3 normal;
    float level;
};

struct Walls {
    Plane left;
    Plane right;
    Plane top;
    Plane bottom;
    float slack;
};

// The plane of an edge along `axis`, facing the axis (side = 1) or away from it (side = -1).
FROXEL_DEVICE Plane plane_at(Grid grid, vec3 axis, Edge edge, float side, float cosine) {
    return Plane((axis - edge.slope * grid.forward) * (side * cosine), edge.shift * (side * cosine));
}

FROXEL_DEVICE float cosine_of(Edge edge) { return inversesqrt(1.0f + edge.slope * edge.slope); }

// The walls lie around some columns of a row, whose depths may be those of many slices.
FROXEL_DEVICE Walls walls_of(Grid grid, Row row, Run columns, vec2 side_cosines) {
    float reach = grid.reach * (grid.perspective != 0u ? row.depth.high / grid.far_depth : 1.0f);
    return Walls(plane_at(grid, grid.right, tile_edge(grid, grid.x, columns.first), -1.0f, side_cosines.x),
                 plane_at(grid, grid.right, tile_edge(grid, grid.x, columns.end), 1.0f, side_cosines.y),
                 plane_at(grid, grid.down, row.top, -1.0f, cosine_of(row.top)),
                 plane_at(grid, grid.down, row.bottom, 1.0f, cosine_of(row.bottom)),
                 rough_margins * (grid.margin_floor + grid.margin_per_distance * reach));
}

// The ball is measured from the eye, and grown so that the test errs on the safe side.
FROXEL_DEVICE Ball ball_to_test(Grid grid, Walls walls, LightSphere sphere, LightCone cone) {
    Ball ball = rough_ball(LightSphere(sphere.position - grid.eye, sphere.range), cone);
    return Ball(ball.centre, ball.radius + rough_slack_per_range(grid) * sphere.range + walls.slack);
}

FROXEL_DEVICE float beyond(Plane plane, vec3 point) { return dot(plane.normal, point) - plane.level; }

FROXEL_DEVICE bool is_within(Walls walls, Ball ball) {
    return max(max(beyond(walls.left, ball.centre), beyond(walls.right, ball.centre)),
               max(beyond(walls.top, ball.centre), beyond(walls.bottom, ball.centre))) <= ball.radius;
}

FROXEL_METHOD_END
#endif
