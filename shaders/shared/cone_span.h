// Narrows the span of a spot light's ball to its cone, with separating planes. See docs/method.md.
//
// Every plane is placed by the cone's support function, so a badly chosen or badly rounded normal
// makes a span looser but never too short.
#ifndef FROXEL_SHARED_CONE_SPAN_H
#define FROXEL_SHARED_CONE_SPAN_H

#include "shaders/shared/ball_span.h"

FROXEL_BEGIN

// The part of a ball within a half-angle of up to 180 degrees of an axis, in grid space.
struct Cone {
    Ball ball;
    vec3 axis;
    float cosine;
    float sine;
    float margin;  // The ball's radius includes it; the cone's side does not.
};

// The largest dot(normal, p) over the cone.
FROXEL_FN float support(Cone cone, vec3 normal) {
    float size = length(normal);
    float along = dot(normal, cone.axis);
    float to_rim = along * cone.cosine + length(cross(normal, cone.axis)) * cone.sine;
    float extent = along >= size * cone.cosine ? size : max(to_rim, 0.0f);
    return dot(normal, cone.ball.centre) + cone.ball.radius * extent + cone.margin * size;
}

FROXEL_FN Span cone_depths(Cone cone) {
    return Span(-support(cone, vec3(0.0f, 0.0f, -1.0f)), support(cone, vec3(0.0f, 0.0f, 1.0f)));
}

// The smallest ball around the cone.
FROXEL_FN Ball bounding_ball(Cone cone) {
    if (cone.cosine <= 0.0f) return cone.ball;
    bool narrow = cone.cosine > cone.sine;
    float along = cone.ball.radius * (narrow ? 0.5f / cone.cosine : cone.cosine);
    float radius = narrow ? along : cone.ball.radius * cone.sine;
    return Ball(cone.ball.centre + along * cone.axis, radius + cone.margin);
}

// Keeps the part of `span` where weight * offset <= room(depth) holds at some depth. The room is
// linear in depth and given at both ends of `depth`.
FROXEL_FN Span cut(Grid grid, TileAxis axis, Span span, Span depth, float weight, float near_room, float far_room) {
    float scale = 1.0f / (weight < 0.0f ? min(weight, -1e-12f) : max(weight, 1e-12f));
    float near_end = lateral_at(grid, axis, near_room * scale, depth.low);
    float far_end = lateral_at(grid, axis, far_room * scale, depth.high);
    return weight < 0.0f ? Span(max(span.low, min(near_end, far_end)), span.high)
                         : Span(span.low, min(span.high, max(near_end, far_end)));
}

// Cuts both ends of a span along x or y (`unit`) with planes parallel to the tile edges there.
FROXEL_FN Span cut_along_edges(Grid grid, TileAxis axis, vec3 unit, Cone cone, Span span, Span depth) {
    for (int end = 0; end < 2; ++end) {
        float side = end == 0 ? -1.0f : 1.0f;
        float tilt = -side * edge_at(grid, axis, end == 0 ? span.low : span.high).slope;
        float level = support(cone, side * unit + vec3(0.0f, 0.0f, tilt));
        span = cut(grid, axis, span, depth, side, level - tilt * depth.low, level - tilt * depth.high);
    }
    return span;
}

// The part of the picture's extent along one axis that the cone covers.
FROXEL_FN Span cone_extent(Grid grid, TileAxis axis, vec3 unit, Cone cone, Span depth) {
    Ball bound = bounding_ball(cone);
    Span span = overlap(disc_span(grid, axis, dot(unit, bound.centre), bound.centre.z, bound.radius, depth),
                        Span(axis.first_edge, axis.first_edge + axis.limit * axis.tile_size));
    return cut_along_edges(grid, axis, unit, cone, span, depth);
}

FROXEL_FN float room_in_row(Row row, vec3 normal, float level, float depth) {
    return level - normal.z * depth - normal.y * offset_at(normal.y > 0.0f ? row.top : row.bottom, depth);
}

FROXEL_FN Span cut_row(Grid grid, Cone cone, Row row, Span span, vec3 normal) {
    float level = support(cone, normal);
    return cut(grid, grid.x, span, row.depth, normal.x, room_in_row(row, normal, level, row.depth.low),
               room_in_row(row, normal, level, row.depth.high));
}

// Cuts with the two planes that outline a convex cone as seen along `direction`.
FROXEL_FN Span cut_by_outline(Grid grid, Cone cone, Row row, Span span, vec3 direction) {
    vec3 across = cross(direction, cone.axis);
    float size_squared = dot(direction, direction);
    float opening_squared = dot(across, across) - size_squared * cone.sine * cone.sine;
    if (opening_squared <= 1e-6f * size_squared) return span;  // The direction lies inside the cone.
    vec3 backward = cross(direction, across) * cone.sine;
    vec3 sideways = across * sqrt(opening_squared);
    span = cut_row(grid, cone, row, span, (backward + sideways) / size_squared);
    return cut_row(grid, cone, row, span, (backward - sideways) / size_squared);
}

FROXEL_FN Span cone_span(Grid grid, Cone cone, Row row) {
    row.depth = overlap(row.depth, cone_depths(cone));
    if (row.depth.low > row.depth.high) return Span(1.0f, 0.0f);
    Span span =
        overlap(ball_span(grid, cone.ball, row, cone.margin), ball_span(grid, bounding_ball(cone), row, cone.margin));
    if (span.low > span.high) return span;
    if (cone.cosine <= 1e-3f) {
        span = cut_row(grid, cone, row, span, -cone.axis);
    } else {
        // A cell's edges run along x, along y and along lines of sight.
        vec3 sight = grid.perspective != 0u ? cone.ball.centre : vec3(grid.x.shear, grid.y.shear, 1.0f);
        span = cut_by_outline(grid, cone, row, span, sight);
        span = cut_by_outline(grid, cone, row, span, vec3(0.0f, 1.0f, 0.0f));
        span = cut_by_outline(grid, cone, row, span, vec3(1.0f, 0.0f, 0.0f));
    }
    if (span.low > span.high) return span;
    return cut_along_edges(grid, grid.x, vec3(1.0f, 0.0f, 0.0f), cone, span, row.depth);
}

FROXEL_END
#endif
