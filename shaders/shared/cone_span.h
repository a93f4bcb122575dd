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

// How far the cone reaches from its apex along a normal, times the normal's length. `along` is dot(normal, axis).
FROXEL_FN float reach_along(Cone cone, float along, float size_squared) {
    const float slack = 1.000002f;  // Covers what cancels when the normal is nearly parallel to the axis.
    float size = sqrt(size_squared);
    float to_rim = along * cone.cosine + sqrt(max(slack * size_squared - along * along, 0.0f)) * cone.sine;
    return cone.ball.radius * (along >= size * cone.cosine ? size : max(to_rim, 0.0f)) + cone.margin * size;
}

// The largest dot(normal, p) over the cone.
FROXEL_FN float support(Cone cone, vec3 normal) {
    return dot(normal, cone.ball.centre) + reach_along(cone, dot(normal, cone.axis), dot(normal, normal));
}

// A cone's apex and axis, seen along one of the picture's axes: an offset along the other, and a depth.
struct Profile {
    vec2 apex;
    vec2 axis;
};

FROXEL_FN Profile profile_of(Cone cone, int across) {
    return Profile(vec2(cone.ball.centre[across], cone.ball.centre.z), vec2(cone.axis[across], cone.axis.z));
}

// This is the support function for a normal in the profile's plane.
FROXEL_FN float support(Cone cone, Profile profile, vec2 normal) {
    return dot(normal, profile.apex) + reach_along(cone, dot(normal, profile.axis), dot(normal, normal));
}

FROXEL_FN Span cone_depths(Cone cone) {
    return Span(cone.ball.centre.z - reach_along(cone, -cone.axis.z, 1.0f),
                cone.ball.centre.z + reach_along(cone, cone.axis.z, 1.0f));
}

// The smallest ball around the cone.
FROXEL_FN Ball bounding_ball(Cone cone) {
    if (cone.cosine <= 0.0f) return cone.ball;
    bool narrow = cone.cosine > cone.sine;
    float along = cone.ball.radius * (narrow ? 0.5f / cone.cosine : cone.cosine);
    float radius = narrow ? along : cone.ball.radius * cone.sine;
    return Ball(cone.ball.centre + along * cone.axis, radius + cone.margin);
}

// The right (side = 1) or left (side = -1) end of the cone between two depths, by a plane that is parallel to the tile
// edges at `guess`. The better the guess, the tighter the end.
FROXEL_FN float cone_end(Grid grid, TileAxis axis, Cone cone, Profile profile, Span depth, float guess, float side) {
    float last_edge = tile_lateral(axis, axis.count);
    float near_picture = clamp(guess, axis.first_edge - axis.tile_size, last_edge + axis.tile_size);
    float slope = edge_at(grid, axis, near_picture).slope;
    float shift = side * support(cone, profile, vec2(side, -side * slope));
    if (grid.perspective == 0u) return shift;
    return slope + shift * (side * shift > 0.0f ? 1.0f / depth.low : 1.0f / depth.high);
}

// The cone's extent along x (across = 0) or y (across = 1). It is guessed from the apex and a ball around the cap.
FROXEL_FN Span cone_extent(Grid grid, TileAxis axis, int across, Cone cone, Span depth) {
    Profile profile = profile_of(cone, across);
    vec2 cap = profile.apex + cone.ball.radius * max(cone.cosine, 0.0f) * profile.axis;
    Span guess = whole_disc_span(grid, axis, cap.x, cap.y, cone.ball.radius * (cone.cosine > 0.0f ? cone.sine : 1.0f));
    if (profile.apex.y > grid.near_depth) {
        float apex = profile.apex.x / profile.apex.y;
        guess = Span(min(guess.low, apex), max(guess.high, apex));
    }
    return Span(cone_end(grid, axis, cone, profile, depth, guess.low, -1.0f),
                cone_end(grid, axis, cone, profile, depth, guess.high, 1.0f));
}

// Keeps the part of a row's span that lies behind the cone's plane with this normal, at some height and depth. There,
// normal.x * lateral <= room.
FROXEL_FN Span cut_row(Grid grid, Cone cone, Row row, Span span, vec3 normal) {
    float level = support(cone, normal);
    float room = level - min(normal.y * row.top.shift, normal.y * row.bottom.shift);
    if (grid.perspective != 0u) {
        room = level * (level > 0.0f ? 1.0f / row.depth.low : 1.0f / row.depth.high) - normal.z -
               normal.y * (normal.y > 0.0f ? row.top.slope : row.bottom.slope);
    } else {
        float tilt = dot(normal, vec3(grid.x.shear, grid.y.shear, 1.0f));
        room -= tilt * (tilt > 0.0f ? row.depth.low : row.depth.high);
    }
    float end = room / max(abs(normal.x), 1e-20f);
    return normal.x < 0.0f ? Span(max(span.low, -end), span.high) : Span(span.low, min(span.high, end));
}

// Cuts with the two planes that outline a convex cone in the picture.
FROXEL_FN Span cut_by_outline(Grid grid, Cone cone, Row row, Span span) {
    vec3 sight = grid.perspective != 0u ? cone.ball.centre : vec3(grid.x.shear, grid.y.shear, 1.0f);
    sight *= inversesqrt(max(dot(sight, sight), tiny));
    vec3 across = cross(sight, cone.axis);
    float opening_squared = dot(across, across) - cone.sine * cone.sine;
    if (min(opening_squared, cone.cosine) <= 1e-6f) return span;  // The line of sight lies inside the cone.
    vec3 backward = cross(sight, across) * cone.sine;
    vec3 sideways = across * sqrt(opening_squared);
    return cut_row(grid, cone, row, cut_row(grid, cone, row, span, backward + sideways), backward - sideways);
}

// The normal of the cone's side where it faces one end of a span. A cone that is wider than a half ball has only its
// back.
FROXEL_FN vec3 normal_toward(Grid grid, Cone cone, Row row, float end) {
    vec3 middle = bounding_ball(cone).centre;
    float depth = clamp(middle.z, row.depth.low, row.depth.high);
    vec3 from_apex = vec3(offset_at(edge_at(grid, grid.x, end), depth),
                          clamp(middle.y, offset_at(row.top, depth), offset_at(row.bottom, depth)), depth) -
                     cone.ball.centre;
    vec3 outward = from_apex - dot(from_apex, cone.axis) * cone.axis;
    return outward * (max(cone.cosine, 0.0f) * inversesqrt(max(dot(outward, outward), tiny))) - cone.sine * cone.axis;
}

// Whether a ball lies wholly above or below a row.
FROXEL_FN bool is_clear_of(Ball ball, Row row) {
    float above = offset_at(row.top, ball.centre.z) - ball.centre.y;
    float below = ball.centre.y - offset_at(row.bottom, ball.centre.z);
    return max(above * inversesqrt(1.0f + row.top.slope * row.top.slope),
               below * inversesqrt(1.0f + row.bottom.slope * row.bottom.slope)) > ball.radius;
}

FROXEL_FN Span cone_span(Grid grid, Cone cone, Row row) {
    Span span = ball_span(grid, cone.ball, row, cone.margin);
    if (is_clear_of(bounding_ball(cone), row)) span.low = no_span;
    if (span.low <= span.high) span = cut_by_outline(grid, cone, row, span);
    if (span.low > span.high) return span;
    vec3 left = normal_toward(grid, cone, row, span.low);
    vec3 right = normal_toward(grid, cone, row, span.high);
    return cut_row(grid, cone, row, cut_row(grid, cone, row, span, left), right);
}

FROXEL_END
#endif
