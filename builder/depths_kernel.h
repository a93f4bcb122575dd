// Finds the depths of cells from a picture of view depths: `reset` empties them, and `add` widens them by a picture.
#include "shaders/shared/kernel.h"

FROXEL_BEGIN

FROXEL_CONST uint depth_warps = 4u;
FROXEL_CONST uint thread_pixels = 8u;  // A thread's pixels lie one above the other.

struct DepthJob {
    Floats picture;
    DepthRanges depths;
    Grid grid;
    ivec2 size;
    uint padding;  // GLSL does not pad the end of a struct as C++ does.
};

// A NaN is not within the depths.
FROXEL_FN bool is_in_depth(Grid grid, float depth) { return depth >= grid.near_depth && depth <= grid.far_depth; }

FROXEL_FN float offset_at_pixel(Grid grid, TileAxis axis, int pixel, int pixels, float depth) {
    float tiles = (float(pixel) + 0.5f) / float(pixels) * axis.limit;
    return offset_at(edge_at(grid, axis, axis.first_edge + tiles * axis.tile_size), depth);
}

// The point is in grid space.
FROXEL_FN vec3 point_at_pixel(Grid grid, ivec2 size, ivec2 pixel, float depth) {
    return vec3(offset_at_pixel(grid, grid.x, pixel.x, size.x, depth),
                offset_at_pixel(grid, grid.y, pixel.y, size.y, depth), depth);
}

FROXEL_END

#ifndef FROXEL_HOST

#include "builder/row_spans/depth_keys.h"

#define Args DepthJob

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = depth_warps * warp_size;

#ifdef KERNEL_reset

FROXEL_DEVICE void run(DepthJob job) {
    uint cell = block_index() * threads + thread_index();
    float infinity = uintBitsToFloat(0x7f800000u);
    if (cell < cell_count(job.grid)) job.depths.at[cell] = DepthRange(infinity, -infinity);
}

#else

FROXEL_CONST uint no_cell = ~0u;

// The lanes that have the same cell send it one range.
FROXEL_DEVICE void widen_together(DepthRanges depths, uint cell, Span range) {
    FROXEL_KEEP_LOOP
    for (uint waiting = warp_ballot(cell != no_cell); waiting != 0u;) {
        uint leader = lowest_bit(waiting);
        bool joins = warp_read(cell, leader) == cell;
        Span all = depths_of_keys(
            uvec2(warp_max(joins ? ~key_of_depth(range.low) : 0u), warp_max(joins ? key_of_depth(range.high) : 0u)));
        if (lane_index() == leader) widen_depths(depths, int(cell), all.low, all.high);
        waiting &= ~warp_ballot(joins);
    }
}

// A thread gathers its pixels' depths for as long as they stay in one cell.
FROXEL_DEVICE void run(DepthJob job) {
    uint line_blocks = divide_up(uint(job.size.x), threads);
    ivec2 first =
        ivec2(block_index() % line_blocks * threads + thread_index(), block_index() / line_blocks * thread_pixels);
    float depths[thread_pixels];
    FROXEL_UNROLL
    for (int i = 0; i < int(thread_pixels); ++i) {
        bool exists = first.x < job.size.x && first.y + i < job.size.y;
        depths[i] = exists ? job.picture.at[(first.y + i) * job.size.x + first.x] : no_span;
    }
    uint cell = no_cell;
    Span range = Span(0.0f, 0.0f);
    FROXEL_UNROLL
    for (int i = 0; i < int(thread_pixels); ++i) {
        uint next = cell;
        bool is_gathered = is_in_depth(job.grid, depths[i]);
        if (is_gathered) {
            CellBox box = cells_about(job.grid, point_at_pixel(job.grid, job.size, first + ivec2(0, i), depths[i]));
            if (box.first != box.last) widen_box(job.grid, job.depths, box, depths[i]);
            next = uint(cell_index(job.grid, box.first));
        }
        widen_together(job.depths, next != cell ? cell : no_cell, range);
        if (next != cell) range = Span(no_span, -no_span);
        if (is_gathered) range = Span(min(range.low, depths[i]), max(range.high, depths[i]));
        cell = next;
    }
    widen_together(job.depths, cell, range);
}

#endif

FROXEL_METHOD_END
FROXEL_KERNEL

#endif
