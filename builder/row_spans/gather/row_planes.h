// A cheap test that rules out most of the lights that miss a row. It works in world axes, so a light needs no
// transform.
#ifndef FROXEL_ROW_SPANS_ROW_PLANES_H
#define FROXEL_ROW_SPANS_ROW_PLANES_H

#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

// dot(normal, p) - level is how far p, from the eye, lies outside.
struct Plane {
    vec3 normal;
    float level;
};

struct RowPlanes {
    Plane left;
    Plane right;
    Plane top;
    Plane bottom;
    Plane middle;  // Between the slice's two depths.
    float half_depth;
    float slack;
    float slack_per_range;
};

// The plane of an edge along `axis`, facing the axis (side = 1) or away from it (side = -1).
FROXEL_DEVICE Plane plane_at(Grid grid, vec3 axis, Edge edge, float side, float cosine) {
    return Plane((axis - edge.slope * grid.forward) * (side * cosine), edge.shift * (side * cosine));
}

FROXEL_DEVICE RowPlanes planes_of(Grid grid, Row row) {
    // Several times the margin of any light that reaches the row, and a share of its range for a cone's rounding.
    const float margins = 8.0f;
    const float cone_share = 2e-3f;
    float reach = grid.reach * (grid.perspective != 0u ? row.depth.high / grid.far_depth : 1.0f);
    return RowPlanes(
        plane_at(grid, grid.right, tile_edge(grid, grid.x, 0), -1.0f, grid.left_cosine),
        plane_at(grid, grid.right, tile_edge(grid, grid.x, grid.x.count), 1.0f, grid.right_cosine),
        plane_at(grid, grid.down, row.top, -1.0f, inversesqrt(1.0f + row.top.slope * row.top.slope)),
        plane_at(grid, grid.down, row.bottom, 1.0f, inversesqrt(1.0f + row.bottom.slope * row.bottom.slope)),
        Plane(grid.forward, 0.5f * (row.depth.low + row.depth.high)), 0.5f * (row.depth.high - row.depth.low),
        margins * (grid.margin_floor + grid.margin_per_distance * reach), margins * grid.margin_per_range + cone_share);
}

FROXEL_DEVICE float beyond(Plane plane, vec3 point) { return dot(plane.normal, point) - plane.level; }

FROXEL_DEVICE bool may_touch(Grid grid, RowPlanes planes, LightSphere sphere, LightCone cone) {
    float sine = sqrt(max(1.0f - cone.cos_outer * cone.cos_outer, 0.0f));
    Ball ball =
        bounding_ball(Cone(Ball(sphere.position - grid.eye, sphere.range), cone.direction, cone.cos_outer, sine, 0.0f));
    float radius = ball.radius + planes.slack_per_range * sphere.range + planes.slack;
    if (abs(beyond(planes.middle, ball.centre)) - planes.half_depth > radius) return false;
    return max(max(beyond(planes.left, ball.centre), beyond(planes.right, ball.centre)),
               max(beyond(planes.top, ball.centre), beyond(planes.bottom, ball.centre))) <= radius;
}

FROXEL_METHOD_END
#endif
