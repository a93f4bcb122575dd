// What the threads of a block do together. The including file defines `block_warps`.
#ifndef FROXEL_ROW_SPANS_BLOCK_H
#define FROXEL_ROW_SPANS_BLOCK_H

#include "builder/row_spans/words.h"
#include "shaders/shared/pool.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = block_warps * warp_size;

FROXEL_SHARED uvec2 warp_totals[block_warps];

// The thread that deals with the counters. Its warp has the least else to do.
FROXEL_DEVICE bool is_clerk() { return thread_index() == threads - 1u; }

// The condition must be the same for all threads. Once the compiler knows that, exchanges under it cost less.
FROXEL_DEVICE bool agreed(bool condition) { return warp_ballot(condition) != 0u; }

// Two sums at once.
struct Sums {
    uvec2 before;
    uvec2 total;
};

// Sums up the warps, whose last lanes hold their totals. It holds a barrier, and another must come before the next
// call.
FROXEL_DEVICE Sums sum_warps(uvec2 warp_total) {
    if (lane_index() == warp_size - 1u) warp_totals[warp_index()] = warp_total;
    barrier();
    Sums sums = Sums(uvec2(0u), uvec2(0u));
    FROXEL_UNROLL
    for (uint first = 0u; first < block_warps; first += warp_size) {
        uvec2 other = first + lane_index() < block_warps ? warp_totals[first + lane_index()] : uvec2(0u);
        if (first + lane_index() < warp_index()) sums.before += other;
        sums.total += other;
    }
    return Sums(uvec2(warp_sum(sums.before.x), warp_sum(sums.before.y)),
                uvec2(warp_sum(sums.total.x), warp_sum(sums.total.y)));
}

// Sums one value from each thread in the same way. Returns the sum before it in x, and the total in y.
FROXEL_DEVICE uvec2 sum_threads(uint value) {
    uint through = warp_running_sum(value);
    Sums sums = sum_warps(uvec2(through, 0u));
    return uvec2(sums.before.x + through - value, sums.total.x);
}

// The places [first, end).
struct Range {
    uint first;
    uint end;
};

// This warp's even share of a range, in whole words.
FROXEL_DEVICE Range warp_share(Range all) {
    uint size = divide_up(all.end - all.first, threads) * warp_size;
    uint first = min(all.first + warp_uniform(warp_index()) * size, all.end);
    return Range(first, min(first + size, all.end));
}

FROXEL_METHOD_END
#endif
