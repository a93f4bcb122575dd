// The whole job in one launch, for few lights: a block a window of a row, which tests every light against the row.
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = KERNEL_THREADS;
FROXEL_CONST uint held_entries = threads * tests_per_thread;

// One counter holds the indices claimed and, in its low bits, the blocks that have claimed. The last of
// them clears it, which saves the next frame a launch.
FROXEL_DEVICE uint64_t claim_indices(Args args, uint count) {
    if (args.holds_all != 0u) return uint64_t(block_index() * args.job.light_count) << args.window_shift;
    const uint block_bits = 24u;
    uint64_t before = atomicAdd(args.counters.at[0], (uint64_t(count) << block_bits) + 1u);
    if ((uint(before) & low_bits(block_bits)) + 1u == block_count()) args.counters.at[0] = uint64_t(0);
    return before >> block_bits;
}

#include "builder/row_spans/gather/fill_window.h"

// A cone's run is an upper bound, so it is asked for only in the rows that the other forms would ask for.
FROXEL_DEVICE bool may_touch(Grid grid, Cone light, Window window, Row row) {
    if (light.ball.radius < 0.0f || !touches_row(Ball(light.ball.centre, light.ball.radius + light.margin), row))
        return false;
    if (is_point(light)) return true;
    Run y = light_rows(grid, light).y;
    return window.y >= y.first && window.y < y.end;
}

// Holds the lights that may touch the row, ascending, and returns how many there are.
FROXEL_DEVICE uint hold_candidates(Grid grid, BinJob job, Window window) {
    Row row = row_at(grid, window.y, window.slice);
    uint words = divide_up(job.light_count, threads);
    uint first = warp_index() * words * warp_size + lane_index();
    LightSphere spheres[tests_per_thread];
    FROXEL_UNROLL
    for (uint word = 0u; word < tests_per_thread; ++word) {
        if (word < words) spheres[word] = job.spheres.at[min(first + word * warp_size, job.light_count - 1u)];
    }
    uint members[tests_per_thread];
    uint own = 0u;
    FROXEL_UNROLL
    for (uint word = 0u; word < tests_per_thread; ++word) {
        if (word >= words) break;
        uint light = first + word * warp_size;
        Cone volume = light_volume(grid, spheres[word], cone_of(job, min(light, job.light_count - 1u)));
        members[word] = warp_ballot(light < job.light_count && may_touch(grid, volume, window, row));
        own += count_bits(members[word]);
    }
    uvec2 sums = sum_over_warps(own);
    FROXEL_UNROLL
    for (uint word = 0u; word < tests_per_thread; ++word) {
        if (word >= words) break;
        if (((members[word] >> lane_index()) & 1u) != 0u)
            held[sums.x + count_bits_below_lane(members[word])].light = first + word * warp_size;
        sums.x += count_bits(members[word]);
    }
    barrier();
    return sums.y;
}

FROXEL_DEVICE void run(Args args) {
    Window window = own_window(args);
    Grid grid = args.job.grid;
    if (args.holds_all != 0u) {
        // Each thread takes the light that it goes on to work with, so no barrier is needed.
        window.count = args.job.light_count;
        held[thread_index()].light = thread_index();
    } else if (grid.perspective != 0u) {
        window.count = hold_candidates(with_perspective(grid, 1u), args.job, window);
    } else {
        window.count = hold_candidates(with_perspective(grid, 0u), args.job, window);
    }
    if (window.count > 0u) {
        fill_window(args, window);
        return;
    }
    write_empty_cells(args, window);
    if (thread_index() == 0u) claim_indices(args, 0u);
}

FROXEL_METHOD_END
FROXEL_KERNEL
