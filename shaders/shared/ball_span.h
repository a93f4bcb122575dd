// Where a ball meets a row of cells, in closed form. See docs/method.md.
//
// A *row* is the strip of cells with one y and one slice. A convex light touches one unbroken *run*
// of cells in it, so only the two ends are computed and no cell is tested on its own.
#ifndef FROXEL_SHARED_BALL_SPAN_H
#define FROXEL_SHARED_BALL_SPAN_H

#include "shaders/shared/grid.h"

FROXEL_BEGIN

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

// The squared half-length of the ball's longest chord along x in the row at this depth; negative if there is none.
FROXEL_FN float half_chord_squared(Ball ball, Row row, float depth) {
    float dy = ball.centre.y - clamp(ball.centre.y, offset_at(row.top, depth), offset_at(row.bottom, depth));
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

FROXEL_FN bool touches_row(Ball ball, Row row) {
    // The nearest point is level with the centre, or at its foot on one of the two planes.
    float level = clamp(ball.centre.z, row.depth.low, row.depth.high);
    Edge edge = nearer_edge(row, ball.centre.y, level);
    float foot = (ball.centre.z + edge.slope * (ball.centre.y - edge.shift)) / (1.0f + edge.slope * edge.slope);
    float depth = is_between(row, ball.centre.y, level) ? level : clamp(foot, row.depth.low, row.depth.high);
    return half_chord_squared(ball, row, depth) >= 0.0f;
}

// The depth at which the circle about (x, z) reaches its largest lateral coordinate.
FROXEL_FN float peak_depth(Grid grid, float x, float z, float radius, float shear) {
    if (grid.perspective == 0u) return z - shear * radius / sqrt(1.0f + shear * shear);
    float distance_squared = x * x + z * z;
    float tangent = sqrt(max(distance_squared - radius * radius, 0.0f));  // 0 when the eye is inside.
    return max(tangent * (z * tangent - x * radius) / max(distance_squared, 1e-30f), 0.0f);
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

// The depth of the right (side = 1) or left (side = -1) end of a ball in a row.
FROXEL_FN float end_depth(Grid grid, Ball ball, Row row, float side) {
    float x = side * ball.centre.x;
    float shear = side * grid.x.shear;
    float free_peak = peak_depth(grid, x, ball.centre.z, ball.radius, shear);
    // If that lies outside the row, the peak is on the circle that the nearer plane cuts.
    Edge edge = nearer_edge(row, ball.centre.y, free_peak);
    float y = ball.centre.y - edge.shift;
    float cosine = 1.0f / sqrt(1.0f + edge.slope * edge.slope);
    float height = (y - edge.slope * ball.centre.z) * cosine;
    float radius = sqrt(max(ball.radius * ball.radius - height * height, 0.0f));
    float cut_peak = cosine * peak_depth(grid, x, (ball.centre.z + edge.slope * y) * cosine, radius, shear * cosine);
    // There is a single peak along depth, so the slice's own is the nearest to it.
    return clamp(is_between(row, ball.centre.y, free_peak) ? free_peak : cut_peak, row.depth.low, row.depth.high);
}

// A ball that misses the row has no chord at any depth. One that misses by under half of `margin` counts as touching.
FROXEL_FN Span ball_span(Grid grid, Ball ball, Row row, float margin) {
    float left_depth = end_depth(grid, ball, row, -1.0f);
    float right_depth = end_depth(grid, ball, row, 1.0f);
    float left_squared = half_chord_squared(ball, row, left_depth);
    float right_squared = half_chord_squared(ball, row, right_depth);
    float left = lateral_at(grid, grid.x, ball.centre.x - sqrt(max(left_squared, 0.0f)), left_depth);
    float right = lateral_at(grid, grid.x, ball.centre.x + sqrt(max(right_squared, 0.0f)), right_depth);
    return Span(max(left_squared, right_squared) >= -margin * ball.radius ? min(left, right) : 3e38f, right);
}

FROXEL_END
#endif
