// Finds a beam's candidates, in order, by testing every light against the beam's walls.
#ifndef FROXEL_ROW_SPANS_BEAMS_FIND_CANDIDATES_H
#define FROXEL_ROW_SPANS_BEAMS_FIND_CANDIDATES_H

#include "builder/row_spans/beams/beam.h"

FROXEL_METHOD_BEGIN

#ifdef KERNEL_cones
FROXEL_CONST uint tests_in_flight = 4u;
#else
FROXEL_CONST uint tests_in_flight = 8u;
#endif

// A warp tests a word of its lights at a time, and each word's result stays with one lane.
struct Candidates {
    Range lights;  // This warp tests these.
    uint word;
    uint first_place;  // That word's first candidate has this number.
    uint total;
};

// Holds a barrier.
FROXEL_DEVICE Candidates find_candidates(BinJob job, Grid grid, Beam beam) {
    Range share = warp_share(Range(0u, job.light_count));
    Walls walls = walls_of(grid, beam);
    uint own_first = share.first + lane_index() * warp_size;
    uint own = 0u;
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end; first += tests_in_flight * warp_size) {
        LightSphere spheres[tests_in_flight];
        LightCone cones[tests_in_flight];
        FROXEL_UNROLL
        for (uint i = 0u; i < tests_in_flight; ++i) {
            uint light = min(first + i * warp_size + lane_index(), share.end - 1u);
            spheres[i] = job.spheres.at[light];
            cones[i] = cone_of(job, light);
        }
        FROXEL_UNROLL
        for (uint i = 0u; i < tests_in_flight; ++i) {
            if (first + (i - i % 2u) * warp_size < share.end) {
                uint word = warp_ballot(may_touch(grid, walls, spheres[i], cones[i]));
                if (first + i * warp_size == own_first) own = word;
            }
        }
    }
    own &= low_bits(max(share.end, own_first) - own_first);
    uvec2 sums = sum_threads(count_bits(own));
    return Candidates(share, own, sums.x, sums.y);
}

// Puts the lights of some of the candidates into the pool. A barrier must follow.
FROXEL_DEVICE void hold_candidates(Args args, Candidates found, Range window) {
    uint words = divide_up(found.lights.end - found.lights.first, warp_size);
    FROXEL_UNROLL_BY(4)
    for (uint i = 0u; i < words; ++i) {
        uint word = warp_read(found.word, i);
        uint place = warp_read(found.first_place - window.first, i) + count_bits_below_lane(word);
        if ((word & bit_at(lane_index())) != 0u && place < window.end - window.first)
            pool_word(args.pool.lights, place) = found.lights.first + i * warp_size + lane_index();
    }
}

FROXEL_METHOD_END
#endif
