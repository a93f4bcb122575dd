// The whole job in one launch, for few lights: a block a bin, which tests every light against the row.
#define FROXEL_RESIDENT_BLOCKS (1024 / KERNEL_THREADS)  // That is 64 registers a thread.
#include "builder/row_spans/args.h"
#include "builder/row_spans/walls.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = KERNEL_THREADS;
FROXEL_CONST uint tests_per_thread = threads == most_gather_threads ? most_gather_tests : usual_gather_tests;
FROXEL_CONST uint held_entries = threads * tests_per_thread;

#include "builder/row_spans/gather/fill_bin.h"

FROXEL_DEVICE bool may_touch(Grid grid, Walls walls, Span depth, LightSphere sphere, LightCone cone) {
    Ball ball = ball_to_test(grid, walls, sphere, cone);
    Plane middle = Plane(grid.forward, 0.5f * (depth.low + depth.high));
    return abs(beyond(middle, ball.centre)) - 0.5f * (depth.high - depth.low) <= ball.radius && is_within(walls, ball);
}

// Holds the lights that may touch the row, ascending, and returns how many there are.
FROXEL_DEVICE uint hold_candidates(Grid grid, BinJob job, Bin bin) {
    uint words = divide_up(job.light_count, threads);
    uint first = warp_index() * words * warp_size + lane_index();
    LightSphere spheres[tests_per_thread];
    FROXEL_UNROLL
    for (uint word = 0u; word < tests_per_thread; ++word) {
        if (word < words) spheres[word] = job.spheres.at[min(first + word * warp_size, job.light_count - 1u)];
    }
    Row row = row_at(grid, bin.y, bin.slice);
    Walls walls = walls_of(grid, row, Run(0, grid.x.count), vec2(grid.left_cosine, grid.right_cosine));
    uint members[tests_per_thread];
    uint own = 0u;
    FROXEL_UNROLL
    for (uint word = 0u; word < tests_per_thread; ++word) {
        if (word < words) {
            uint light = first + word * warp_size;
            members[word] = warp_ballot(
                may_touch(grid, walls, row.depth, spheres[word], cone_of(job, min(light, job.light_count - 1u))) &&
                light < job.light_count);
            own += count_bits(members[word]);
        }
    }
    uvec2 sums = sum_over_warps(own);
    FROXEL_UNROLL
    for (uint word = 0u; word < tests_per_thread; ++word) {
        if (word < words) {
            if (((members[word] >> lane_index()) & 1u) != 0u)
                held[sums.x + count_bits_below_lane(members[word])] = first + word * warp_size;
            sums.x += count_bits(members[word]);
        }
    }
    barrier();
    return sums.y;
}

FROXEL_DEVICE void run(Args args) {
    Bin bin = own_bin(args);
    Grid grid = args.job.grid;
    if (args.gathering.holds_all != 0u) {
        // Each thread takes the light that it goes on to work with, so no barrier is needed.
        bin.count = args.job.light_count;
        held[thread_index()] = thread_index();
    } else if (grid.perspective != 0u) {
        bin.count = hold_candidates(with_perspective(grid, 1u), args.job, bin);
    } else {
        bin.count = hold_candidates(with_perspective(grid, 0u), args.job, bin);
    }
    if (bin.count > 0u) {
        fill_bin(args, bin);
    } else {
        write_empty_cells(args, bin);
        if (thread_index() == 0u) claim_and_settle(args, 0u);
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
