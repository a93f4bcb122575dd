// How the z-bin method (Drobot, "Improved Culling for Tiled and Clustered Rendering", 2017) uses `indices`:
//
//     | the lights' indices in depth order | a ZBin for each depth bin | tile 0's mask | tile 1's mask | ...
//
// A mask has a bit for each depth-sorted light. A pixel visits the bits of its tile within its bin's stretch.
#ifndef FROXEL_SHARED_ZBIN_H
#define FROXEL_SHARED_ZBIN_H

#include "shaders/shared/lists.h"

FROXEL_BEGIN

FROXEL_CONST uint zbins_per_slice = 16u;  // Bins cost next to nothing, so the method is given many.

// The depth-sorted lights [first, end) hold all that reach the bin.
struct ZBin {
    uint first;
    uint end;
};

FROXEL_FN uint zbin_count(Grid grid) { return uint(grid.slices) * zbins_per_slice; }

FROXEL_FN uint zbin_of(Grid grid, float depth) {
    return uint(clamp(in_slices(grid, depth) * float(zbins_per_slice), 0.0f, float(zbin_count(grid) - 1u)));
}

FROXEL_FN uint zbin_start(BinJob job, uint bin) { return job.light_count + 2u * bin; }

FROXEL_FN uint zbin_mask_start(BinJob job, int tile) {
    return zbin_start(job, zbin_count(job.grid)) + uint(tile) * divide_up(job.light_count, 32u);
}

// The bits of a mask's word that lie in the stretch, which must reach into that word.
FROXEL_FN uint zbin_bits(ZBin stretch, uint word) {
    uint from_first = word == stretch.first / 32u ? ~0u << (stretch.first % 32u) : ~0u;
    return word == stretch.end / 32u ? from_first & ~(~0u << (stretch.end % 32u)) : from_first;
}

#ifdef __cplusplus
FROXEL_FN uint64_t zbin_words(BinJob job) {
    return zbin_mask_start(job, 0) + uint64_t(job.grid.x.count) * job.grid.y.count * divide_up(job.light_count, 32u);
}
#endif

FROXEL_END
#endif
