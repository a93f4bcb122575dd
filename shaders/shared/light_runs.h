// From a light to the cells it touches: the two questions that every back end of the binner asks.
//
//   light_box: which cells might the light touch?
//   light_run: which of them does it touch in this row?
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

// It is empty if any of the three runs is.
struct LightBox {
    Run x;
    Run y;
    Run slices;
};

// Finds the cells of a span along one axis, with three instructions for each end. It maps the cells, and one more
// before them, to the range from 0 to 1.
struct Ruler {
    float scale;
    float low_shift;  // These two lie a little apart, which covers the ruler's own rounding.
    float high_shift;
    float places;
    float end;  // The last cell, which may be cut short, ends here.
};

struct Rulers {
    Ruler x;
    Ruler y;
    Ruler depth;  // In perspective it measures log2(depth / near).
    float per_near;
};

FROXEL_FN Ruler make_ruler(float first_edge, float cell_size, float limit, int count) {
    const float rounding = 2.5e-7f;
    float places = float(count) + 1.0f;
    float scale = 1.0f / (cell_size * places);
    float shift = (cell_size - first_edge) * scale;
    float slack = rounding * max(abs(shift), 1.0f);
    return Ruler(scale, shift - slack, shift + slack, places, first_edge + limit * cell_size);
}

FROXEL_FN Rulers make_rulers(Grid grid) {
    return Rulers(
        make_ruler(grid.x.first_edge, grid.x.tile_size, grid.x.limit, grid.x.count),
        make_ruler(grid.y.first_edge, grid.y.tile_size, grid.y.limit, grid.y.count),
        make_ruler(grid.perspective != 0u ? 0.0f : grid.near_depth, grid.slice_size, float(grid.slices), grid.slices),
        grid.perspective != 0u ? 1.0f / grid.near_depth : 0.0f);
}

// What lies before the grid counts as the cell -1, and what lies beyond it as one more cell.
FROXEL_FN Run cells_in(Ruler ruler, Span span) {
    return Run(int(to_unit_range(span.low, ruler.scale, ruler.low_shift) * ruler.places) - 1,
               int(to_unit_range(span.high, ruler.scale, ruler.high_shift) * ruler.places));
}

FROXEL_FN int size_of(Run run) { return run.end - run.first; }
FROXEL_FN Run overlap(Run a, Run b) { return Run(max(a.first, b.first), min(a.end, b.end)); }
FROXEL_FN LightBox overlap(LightBox a, LightBox b) {
    return LightBox(overlap(a.x, b.x), overlap(a.y, b.y), overlap(a.slices, b.slices));
}
FROXEL_FN LightBox all_cells(Grid grid) {
    return LightBox(Run(0, grid.x.count), Run(0, grid.y.count), Run(0, grid.slices));
}
FROXEL_FN bool is_empty(LightBox box) { return min(size_of(box.x), min(size_of(box.y), size_of(box.slices))) <= 0; }

// The result is no less than the offset's length.
FROXEL_FN float rough_length(vec3 offset) { return abs(offset.x) + abs(offset.y) + abs(offset.z); }

FROXEL_FN float margin_of(Grid grid, vec3 centre, float range) {
    return grid.margin_floor + grid.margin_per_distance * rough_length(centre) + grid.margin_per_range * range;
}

// A light in grid space, grown by the grid's margin. A light of range 0 gets a negative radius.
FROXEL_FN Cone light_volume(Grid grid, LightSphere sphere, LightCone cone) {
    vec3 centre = to_grid_space(grid, sphere.position - grid.eye);
    float range = min(sphere.range, rough_length(centre) + grid.reach);
    float margin = margin_of(grid, centre, range);
    float cosine = max(cone.cos_outer - 1e-6f, -1.0f);  // Covers the rounding of the shader's dot product.
    vec3 axis = to_grid_space(grid, cone.direction);
    return Cone(Ball(centre, range > 0.0f ? range + margin : -1.0f), axis * inversesqrt(max(dot(axis, axis), tiny)),
                cosine, sqrt((1.0f - cosine) * (1.0f + cosine)), margin);
}

FROXEL_FN bool is_point(Cone light) { return light.cosine <= -1.0f; }

// The point light whose volume has this ball.
FROXEL_FN Cone point_volume(Grid grid, Ball ball) {
    return Cone(ball, vec3(0.0f), -1.0f, 0.0f, margin_of(grid, ball.centre, ball.radius));
}

FROXEL_FN Span ball_depths(Ball ball) { return Span(ball.centre.z - ball.radius, ball.centre.z + ball.radius); }

FROXEL_FN Run slices_in(Grid grid, Rulers rulers, Span depth) {
    if (grid.perspective != 0u)
        depth = Span(log2(max(depth.low * rulers.per_near, tiny)), log2(max(depth.high * rulers.per_near, tiny)));
    return cells_in(rulers.depth, depth);
}

// The box is not yet cut to the grid; see cells_in.
FROXEL_FN LightBox light_box(Grid grid, Rulers rulers, Cone light) {
    Ball ball = light.ball;
    Span depth = ball_depths(ball);
    Span x;
    Span y;
    if (is_point(light)) {
        x = whole_disc_span(grid, grid.x, ball.centre.x, ball.centre.z, ball.radius);
        y = whole_disc_span(grid, grid.y, ball.centre.y, ball.centre.z, ball.radius);
    } else {
        depth = cone_depths(light);
        Span inside = Span(max(depth.low, grid.near_depth), max(depth.high, grid.near_depth));
        x = cone_extent(grid, grid.x, 0, light, inside);
        y = cone_extent(grid, grid.y, 1, light, inside);
    }
    Run slices = slices_in(grid, rulers, depth);
    bool is_out = ball.radius < 0.0f || x.low > rulers.x.end || y.low > rulers.y.end;
    return LightBox(cells_in(rulers.x, x), cells_in(rulers.y, y), Run(slices.first, is_out ? 0 : slices.end));
}

// A light is *plain* if its uncut box crosses at most one wall. It then touches the box's one or two cells.
FROXEL_FN bool is_plain(LightBox box) { return size_of(box.x) + size_of(box.y) + size_of(box.slices) <= 4; }

// The run among `columns`, which may end before it starts. A cone's is an upper bound, so every back end asks only
// within the light's box, and they agree.
FROXEL_FN Run light_run(Grid grid, Rulers rulers, Cone light, Row row, Run columns) {
    Span span = is_point(light) ? ball_span(grid, light.ball, row, light.margin) : cone_span(grid, light, row);
    Run run = overlap(cells_in(rulers.x, span), columns);
    return Run(run.first, span.low <= min(span.high, rulers.x.end) ? run.end : 0);
}

FROXEL_END
#endif
