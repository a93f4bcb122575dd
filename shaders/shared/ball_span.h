// Where a ball meets a row of cells, in closed form. See docs/method.md.
//
// A *row* is the strip of cells with one y and one slice. A convex light touches one unbroken *run*
// of cells in it, so only the two ends are computed and no cell is tested on its own.
#ifndef FROXEL_SHARED_BALL_SPAN_H
#define FROXEL_SHARED_BALL_SPAN_H

#include "shaders/shared/grid.h"

FROXEL_BEGIN

FROXEL_CONST float tiny = 1e-30f;       // The least divisor.
FROXEL_CONST float huge_slope = 1e18f;  // Stands for no bound, and may still be multiplied by a coordinate.
FROXEL_CONST float no_span = 3e38f;     // As a span's low end, it makes the span empty.

// In grid space.
struct Ball {
    vec3 centre;
    float radius;
};

// A closed interval of depth or of a lateral coordinate; empty when low > high.
struct Span {
    float low;
    float high;
};

struct Row {
    Edge top;
    Edge bottom;
    Span depth;
};

FROXEL_FN Span overlap(Span a, Span b) { return Span(max(a.low, b.low), min(a.high, b.high)); }

FROXEL_FN Span slice_depths(Grid grid, int slice) { return Span(slice_edge(grid, slice), slice_edge(grid, slice + 1)); }

FROXEL_FN Row row_at(Grid grid, int y, int slice) {
    return Row(tile_edge(grid, grid.y, y), tile_edge(grid, grid.y, y + 1), slice_depths(grid, slice));
}

// How far an offset lies outside two planes, at this depth.
FROXEL_FN float gap_to(float offset, Edge low, Edge high, float depth) {
    return max(max(low.slope * depth - (offset - low.shift), (offset - high.shift) - high.slope * depth), 0.0f);
}

// The squared half-length of the ball's longest chord along x in the row at this depth; negative if there is none.
FROXEL_FN float half_chord_squared(Ball ball, Row row, float depth) {
    float dy = gap_to(ball.centre.y, row.top, row.bottom, depth);
    float dz = ball.centre.z - depth;
    return ball.radius * ball.radius - dy * dy - dz * dz;
}

// The nearer of the row's two planes, for a point at this depth.
FROXEL_FN Edge nearer_edge(Row row, float y, float depth) {
    bool below = y > offset_at(row.bottom, depth);
    return Edge(below ? row.bottom.slope : row.top.slope, below ? row.bottom.shift : row.top.shift);
}

FROXEL_FN bool is_between(Row row, float y, float depth) {
    return y == clamp(y, offset_at(row.top, depth), offset_at(row.bottom, depth));
}

// The depth at which the circle about (x, z) reaches its largest lateral coordinate.
FROXEL_FN float peak_depth(Grid grid, float x, float z, float radius, float shear) {
    if (grid.perspective == 0u) return z - shear * radius / sqrt(1.0f + shear * shear);
    float distance_squared = x * x + z * z;
    float tangent = sqrt(max(distance_squared - radius * radius, 0.0f));  // 0 when the eye is inside.
    return max(tangent * (z * tangent - x * radius) / max(distance_squared, tiny), 0.0f);
}

// The lateral extent of a disc about (offset, z), between two depths that it reaches.
FROXEL_FN Span disc_span(Grid grid, TileAxis axis, float offset, float z, float radius, Span depth) {
    float low_depth = clamp(peak_depth(grid, -offset, z, radius, -axis.shear), depth.low, depth.high);
    float high_depth = clamp(peak_depth(grid, offset, z, radius, axis.shear), depth.low, depth.high);
    float low_chord = sqrt(max(radius * radius - (low_depth - z) * (low_depth - z), 0.0f));
    float high_chord = sqrt(max(radius * radius - (high_depth - z) * (high_depth - z), 0.0f));
    return Span(lateral_at(grid, axis, offset - low_chord, low_depth),
                lateral_at(grid, axis, offset + high_chord, high_depth));
}

// The slope of the tangent from the eye to the right (side = 1) or the left (side = -1) of the circle about (x, z). It
// is huge if the tangent does not point ahead, or the eye is inside.
FROXEL_FN float tangent_slope(float x, float z, float radius, float side) {
    float length_squared = x * x + (z * z - radius * radius);
    float size = sqrt(abs(length_squared));
    float ahead = z * size - side * x * radius;
    float slope = (x * size + side * z * radius) / ahead;
    return min(ahead, length_squared) > tiny ? slope : side * huge_slope;
}

// The lateral extent of a whole disc about (offset, z).
FROXEL_FN Span whole_disc_span(Grid grid, TileAxis axis, float offset, float z, float radius) {
    if (grid.perspective != 0u)
        return Span(tangent_slope(offset, z, radius, -1.0f), tangent_slope(offset, z, radius, 1.0f));
    float half_width = radius * sqrt(1.0f + axis.shear * axis.shear);
    return Span(offset - axis.shear * z - half_width, offset - axis.shear * z + half_width);
}

// The depth of the right (side = 1) or left (side = -1) end of a ball between a row's two planes, in perspective. The
// end lies in that plane through the eye which is nearest to the ball's own peak. Tangents from the eye are equally
// long in all such planes.
FROXEL_FN float perspective_end_depth(Ball ball, Row row, float side) {
    vec3 centre = ball.centre;
    float level_squared = centre.x * centre.x + (centre.z * centre.z + tiny);
    float outside = level_squared - ball.radius * ball.radius;
    // Seen from above, the tangent touches at this depth times `level_squared`. It is 0 if the ball hides the eye.
    float touch = centre.z * max(outside, 0.0f) - side * centre.x * ball.radius * sqrt(max(outside, 0.0f));
    float slope = clamp(centre.y / max(touch / level_squared, tiny), row.top.slope, row.bottom.slope);
    // The next three are each too large by the root of this.
    float stretch = slope * slope + 1.0f;
    float along = slope * centre.y + centre.z;
    float height = centre.y - slope * centre.z;
    float radius = sqrt(abs(ball.radius * ball.radius * stretch - height * height));  // A miss shows in the chord.
    float tangent = sqrt(max(centre.y * centre.y + outside, 0.0f));                   // 0 when the eye is inside.
    return tangent / (along * along + (centre.x * centre.x * stretch + tiny)) *
           (along * tangent - side * centre.x * radius);
}

// The same in an orthographic view. If the ball's own peak is outside the row, the end is on the circle that the nearer
// plane cuts.
FROXEL_FN float orthographic_end_depth(Grid grid, Ball ball, Row row, float side) {
    float shear = side * grid.x.shear;
    float free_peak = peak_depth(grid, 0.0f, ball.centre.z, ball.radius, shear);
    Edge edge = nearer_edge(row, ball.centre.y, free_peak);
    float y = ball.centre.y - edge.shift;
    float cosine = inversesqrt(1.0f + edge.slope * edge.slope);
    float height = (y - edge.slope * ball.centre.z) * cosine;
    float radius = sqrt(max(ball.radius * ball.radius - height * height, 0.0f));
    float cut_peak = cosine * peak_depth(grid, 0.0f, (ball.centre.z + edge.slope * y) * cosine, radius, shear * cosine);
    return is_between(row, ball.centre.y, free_peak) ? free_peak : cut_peak;
}

// There is a single peak along depth, so the slice's own is the nearest to it.
FROXEL_FN float end_depth(Grid grid, Ball ball, Row row, float side) {
    float depth =
        grid.perspective != 0u ? perspective_end_depth(ball, row, side) : orthographic_end_depth(grid, ball, row, side);
    return clamp(depth, row.depth.low, row.depth.high);
}

// A ball that misses the row has no chord at any depth. One that misses by under half of `margin` counts as touching.
FROXEL_FN Span ball_span(Grid grid, Ball ball, Row row, float margin) {
    float left_depth = end_depth(grid, ball, row, -1.0f);
    float right_depth = end_depth(grid, ball, row, 1.0f);
    float left_squared = half_chord_squared(ball, row, left_depth);
    float right_squared = half_chord_squared(ball, row, right_depth);
    float left = lateral_at(grid, grid.x, ball.centre.x - sqrt(abs(left_squared)), left_depth);
    float right = lateral_at(grid, grid.x, ball.centre.x + sqrt(abs(right_squared)), right_depth);
    return Span(max(left_squared, right_squared) >= -margin * ball.radius ? min(left, right) : no_span, right);
}

// Whether a ball touches one cell of a row, between two slopes along x, in perspective. The nearest point of the cell's
// endless pyramid is found one pair of walls at a time. Distance is convex in depth, so the cell's own nearest point
// lies at that depth, clamped.
FROXEL_FN bool touches_cell(Ball ball, Row row, Span slopes) {
    vec3 centre = ball.centre;
    float x_slope = clamp(centre.x / max(centre.z, tiny), slopes.low, slopes.high);
    float y_slope = clamp(centre.y * (x_slope * x_slope + 1.0f) / max(x_slope * centre.x + centre.z, tiny),
                          row.top.slope, row.bottom.slope);
    float along = y_slope * centre.y + centre.z;
    float stretch = y_slope * y_slope + 1.0f;
    x_slope = clamp(centre.x * stretch / max(along, tiny), slopes.low, slopes.high);
    float depth = clamp((x_slope * centre.x + along) / (x_slope * x_slope + stretch), row.depth.low, row.depth.high);
    float dx = gap_to(centre.x, Edge(slopes.low, 0.0f), Edge(slopes.high, 0.0f), depth);
    return half_chord_squared(ball, row, depth) >= dx * dx;
}

FROXEL_END
#endif
