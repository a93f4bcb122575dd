// The tests that the rivals share: a light's ball against a cell's box, and its extent in cells.
#ifndef FROXEL_RIVALS_GEOMETRY_H
#define FROXEL_RIVALS_GEOMETRY_H

#include "shaders/shared/kernel.h"
#include "shaders/shared/visible_cells.h"

FROXEL_BEGIN

// A ball that touches nothing has a negative radius.
struct FROXEL_ALIGN(16) StoredBall {
    vec3 centre;
    float radius;
};

FROXEL_ARRAY(StoredBalls, StoredBall, 16)

// The light's smallest ball, in the space of the grid's axes.
FROXEL_FN StoredBall ball_of(BinJob job, uint light) {
    Ball ball = FROXEL_IS_NULL(job.cones)
                    ? light_volume(job.grid, job.spheres.at[light], LightCone(vec3(0.0f), -1.0f)).ball
                    : bounding_ball(light_volume(job.grid, job.spheres.at[light], job.cones.at[light]));
    return job.spheres.at[light].range > 0.0f ? StoredBall(ball.centre, ball.radius) : StoredBall(vec3(3e38f), -1.0f);
}

FROXEL_FN bool touches(StoredBall ball, Aabb box) {
    float x = ball.centre.x - clamp(ball.centre.x, box.low.x, box.high.x);
    float y = ball.centre.y - clamp(ball.centre.y, box.low.y, box.high.y);
    float z = ball.centre.z - clamp(ball.centre.z, box.low.z, box.high.z);
    return x * x + y * y + z * z <= ball.radius * ball.radius;
}

FROXEL_FN Span tile_offsets(Grid grid, TileAxis axis, int tile, Span depth) {
    Edge first = tile_edge(grid, axis, tile);
    Edge last = tile_edge(grid, axis, tile + 1);
    return Span(min(offset_at(first, depth.low), offset_at(first, depth.high)),
                max(offset_at(last, depth.low), offset_at(last, depth.high)));
}

FROXEL_FN Aabb box_between(Grid grid, ivec3 cell, Span depth) {
    Span x = tile_offsets(grid, grid.x, cell.x, depth);
    Span y = tile_offsets(grid, grid.y, cell.y, depth);
    return Aabb(vec3(x.low, y.low, depth.low), vec3(x.high, y.high, depth.high));
}

// A cell's box in grid space, which has view space's axes.
FROXEL_FN Aabb view_box(Grid grid, ivec3 cell) { return box_between(grid, cell, slice_depths(grid, cell.z)); }

// A kernel is compiled again for jobs with depths, so that whole grids pay nothing for them.
FROXEL_FN bool has_depths(FROXEL_UNUSED BinJob job) {
#if defined(FROXEL_HOST)
    return !FROXEL_IS_NULL(job.depths);
#elif defined(KERNEL_visible)
    return true;
#else
    return false;
#endif
}

#ifdef FROXEL_HOST
inline std::string kernel_for(const BinJob& job, const std::string& name) {
    return has_depths(job) ? name + ".visible" : name;
}
#endif

// Whether the job wants the cell's lights.
FROXEL_FN bool is_wanted(BinJob job, int cell) { return !has_depths(job) || holds_geometry(job.depths.at[cell]); }

// These two give as much of a wanted cell's depths as the job asks for, and the box around that.
FROXEL_FN Span wanted_depths(BinJob job, ivec3 cell) {
    Span depth = slice_depths(job.grid, cell.z);
    return has_depths(job) ? depths_within(job.depths.at[cell_index(job.grid, cell)], depth) : depth;
}

FROXEL_FN Aabb wanted_box(BinJob job, ivec3 cell) { return box_between(job.grid, cell, wanted_depths(job, cell)); }

FROXEL_FN Run tile_run(TileAxis axis, Span span) {
    bool in_view = span.low <= span.high && span.high >= axis.first_edge &&
                   span.low <= axis.first_edge + axis.limit * axis.tile_size;
    return in_view ? Run(tile_of(axis, span.low), tile_of(axis, span.high) + 1) : Run(0, 0);
}

// The block of cells inside a ball's exact tangents.
struct Extent {
    ivec3 first;
    ivec3 size;
    uint cells;
};

FROXEL_FN Extent extent_of(Grid grid, StoredBall ball) {
    Span depth =
        overlap(Span(ball.centre.z - ball.radius, ball.centre.z + ball.radius), Span(grid.near_depth, grid.far_depth));
    if (depth.low > depth.high) return Extent(ivec3(0), ivec3(0), 0u);
    Run x = tile_run(grid.x, disc_span(grid, grid.x, ball.centre.x, ball.centre.z, ball.radius, depth));
    Run y = tile_run(grid.y, disc_span(grid, grid.y, ball.centre.y, ball.centre.z, ball.radius, depth));
    ivec3 first = ivec3(x.first, y.first, slice_of(grid, depth.low));
    ivec3 size = ivec3(x.end, y.end, slice_of(grid, depth.high) + 1) - first;
    return Extent(first, size, uint(size.x * size.y * size.z));
}

FROXEL_FN ivec3 cell_in(Extent extent, uint number) {
    uint row = number / uint(extent.size.x);
    return extent.first + ivec3(number % uint(extent.size.x), row % uint(extent.size.y), row / uint(extent.size.y));
}

// Tells the methods that scatter how many threads share a light's cells. Fewer lights tend to be larger.
FROXEL_FN uint threads_per_light(BinJob job) {
    uint usual = job.light_count <= 1024u     ? 256u
                 : job.light_count <= 16384u  ? 32u
                 : job.light_count <= 262144u ? 8u
                                              : 1u;
    return job.tuning != 0u && job.light_count < (1u << 30) / job.tuning ? job.tuning : usual;
}

// Turns that into lights for each block, which are few enough that their pairs can be counted in 32 bits.
FROXEL_FN uint lights_per_block(BinJob job) {
    return min(max(256u / threads_per_light(job), 1u), cell_count(job.grid) > 1u << 23 ? 32u : 256u);
}

// Gives the methods with a fixed stride the room of each cell.
FROXEL_FN uint stride_of(BinJob job) {
    uint room = job.index_capacity / cell_count(job.grid);
    return job.cap != 0u ? min(job.cap, room) : room;
}

#if defined(__CUDACC__) || !defined(__cplusplus)

FROXEL_DEVICE void finish_strided_cell(BinJob job, uint cell, uint count) {
    job.cells.at[cell] = Cell(cell * stride_of(job), count);
    indices_fit(job, uint64_t(job.cap != 0u ? min(count, job.cap) : count) * cell_count(job.grid));
}

#endif

FROXEL_END
#endif
