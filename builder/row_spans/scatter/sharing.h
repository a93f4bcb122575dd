// How a block shares out work that comes in uneven stretches.
#ifndef FROXEL_ROW_SPANS_SHARING_H
#define FROXEL_ROW_SPANS_SHARING_H

#include "builder/row_spans/args.h"
#include "builder/row_spans/block.h"

FROXEL_METHOD_BEGIN

// Sums that count the threads by lane first, and then by warp.
struct LaneSums {
    uvec2 before;
    uvec2 before_lane;  // Before this lane of the first warp.
    uvec2 total;
};

// It borrows an array of the pool with a pair for each thread and one more for each lane. It holds barriers, and
// another must come before that is reused.
FROXEL_DEVICE LaneSums sum_by_lane(uvec2 value, uint array) {
    uint lane_first = (block_warps + 1u) * lane_index();  // The odd stride spreads a warp over the banks.
    uint turned = thread_index() + thread_index() / block_warps;
    set_pool_pair(array, lane_first + warp_index(), value);
    barrier();
    uvec2 own = pool_pair(array, turned);
    uvec2 through = uvec2(warp_running_sum(own.x), warp_running_sum(own.y));
    Sums sums = sum_warps(through);
    set_pool_pair(array, turned, sums.before + through - own);
    barrier();
    return LaneSums(pool_pair(array, lane_first + warp_index()), pool_pair(array, lane_first), sums.total);
}

// What a lane has before the next one, of what `before_lane` counts.
FROXEL_DEVICE uint lane_share(uint before_lane, uint total) {
    uint next = warp_read(before_lane, lane_index() + 1u);
    return (lane_index() == warp_size - 1u ? total : next) - before_lane;
}

// A warp's walk along a sequence of places, of which each *owner* has an unbroken stretch that is not empty. However
// uneven the stretches are, all lanes stay busy.
struct Walk {
    uint starts;  // An array of the pool: each owner's first place, above `shift` bits of anything. See end_starts.
    uint shift;
    uint place;
    uint passed;  // Owners that start before that place.
};

// Puts a word of starts that no place reaches behind those of the owners.
FROXEL_DEVICE void end_starts(uint starts, uint owners) {
    if (thread_index() < warp_size) pool_word(starts, owners + thread_index()) = ~0u;
}

// Searches with all lanes, in strides that are odd so as to spread them over the banks.
FROXEL_DEVICE Walk walk_from(uint starts, uint shift, uint owners, uint place) {
    uint passed = 0u;
    uint stride = owners;
    FROXEL_KEEP_LOOP
    do {
        stride = divide_up(stride, warp_size) | 1u;
        uint start = pool_word(starts, min(passed + (lane_index() + 1u) * stride - 1u, owners));
        passed += stride * count_bits(warp_ballot(start < place << shift));
    } while (stride > 1u);
    return Walk(starts, shift, place, passed);
}

// Returns the owner of the lane's place in the next word, and moves past that word.
FROXEL_DEVICE uint next_owner(FROXEL_INOUT(Walk) walk) {
    uint ahead = (pool_word(walk.starts, walk.passed + lane_index()) >> walk.shift) - walk.place;
    uint heads = warp_sum(warp_size == 32u || ahead < warp_size ? bit_or_none(ahead) : 0u);
    uint owner = walk.passed + count_bits(heads & low_bits(lane_index() + 1u)) - 1u;
    walk.passed += count_bits(heads);
    walk.place += warp_size;
    return owner;
}

// An atomic OR under a condition. A lane with nothing to set ORs 0 into a word of its own, which costs less than a
// branch.
FROXEL_DEVICE void set_bits_if(bool condition, uint array, uint index, uint bits) {
    atomicOr(pool_word(array, condition ? index : lane_index()), condition ? bits : 0u);
}

FROXEL_DEVICE void clear_pool(uint array, uint words) {
    FROXEL_KEEP_LOOP
    for (uint i = thread_index(); i < divide_up(words, 4u); i += threads) set_pool_quad(array, i, uvec4(0u));
}

FROXEL_METHOD_END
#endif
