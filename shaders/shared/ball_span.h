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

FROXEL_FN Row row_at(Grid grid, int y, int slice) {
    return Row(tile_edge(grid, grid.y, y), tile_edge(grid, grid.y, y + 1),
               Span(slice_edge(grid, slice), slice_edge(grid, slice + 1)));
}

// The squared half-length of the ball's longest chord along x in the row at this depth; negative if there is none.
FROXEL_FN float half_chord_squared(Ball ball, Row row, float depth) {
    float dy = ball.centre.y - clamp(ball.centre.y, offset_at(row.top, depth), offset_at(row.bottom, depth));
    float dz = ball.centre.z - depth;
    return ball.radius * ball.radius - dy * dy - dz * dz;
}

FROXEL_FN bool touches_row(Ball ball, Row row) {
    // The nearest point is straight above or below the centre, or at its foot on one of the two planes.
    float depth = clamp(ball.centre.z, row.depth.low, row.depth.high);
    bool below = ball.centre.y > offset_at(row.bottom, depth);
    if (below || ball.centre.y < offset_at(row.top, depth)) {
        Edge edge = below ? row.bottom : row.top;
        float foot = (ball.centre.z + edge.slope * (ball.centre.y - edge.shift)) / (1.0f + edge.slope * edge.slope);
        depth = clamp(foot, row.depth.low, row.depth.high);
    }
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

// The right (side = 1) or left (side = -1) end of a ball that touches the row.
FROXEL_FN float ball_end(Grid grid, Ball ball, Row row, float side) {
    float x = side * ball.centre.x;
    float shear = side * grid.x.shear;
    float depth = peak_depth(grid, x, ball.centre.z, ball.radius, shear);
    bool below = ball.centre.y > offset_at(row.bottom, depth);
    if (below || ball.centre.y < offset_at(row.top, depth)) {
        // The free peak lies outside the row, so the peak is on the circle that the nearer plane cuts.
        Edge edge = below ? row.bottom : row.top;
        float y = ball.centre.y - edge.shift;
        float cosine = 1.0f / sqrt(1.0f + edge.slope * edge.slope);
        float height = (y - edge.slope * ball.centre.z) * cosine;
        float radius = sqrt(max(ball.radius * ball.radius - height * height, 0.0f));
        depth = cosine * peak_depth(grid, x, (ball.centre.z + edge.slope * y) * cosine, radius, shear * cosine);
    }
    depth = clamp(depth, row.depth.low, row.depth.high);  // There is a single peak along depth.
    float half_chord = sqrt(max(half_chord_squared(ball, row, depth), 0.0f));
    return lateral_at(grid, grid.x, ball.centre.x + side * half_chord, depth);
}

FROXEL_FN Span ball_span(Grid grid, Ball ball, Row row) {
    if (!touches_row(ball, row)) return Span(1.0f, 0.0f);
    return Span(ball_end(grid, ball, row, -1.0f), ball_end(grid, ball, row, 1.0f));
}

FROXEL_END
#endif
