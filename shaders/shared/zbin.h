// How the z-bin method (Drobot, "Improved Culling for Tiled and Clustered Rendering", 2017) uses the list buffers.
//
//     cells[slice]  the stretch of depth-sorted lights that may reach the slice
//     indices       | the lights' indices in depth order | tile 0's mask | tile 1's mask | ...
//
// A mask has a bit for each depth-sorted light. A pixel visits the bits of its tile within its slice's stretch.
#ifndef FROXEL_SHARED_ZBIN_H
#define FROXEL_SHARED_ZBIN_H

#include "shaders/shared/lists.h"

FROXEL_BEGIN

FROXEL_FN uint zbin_mask_start(uint light_count, int tile) { return light_count + uint(tile) * divide_up(light_count, 32u); }

// The bits of a mask's word that lie in the stretch, which must reach into that word.
FROXEL_FN uint zbin_bits(Cell stretch, uint word) {
    uint end = stretch.offset + stretch.count;
    uint from_first = word == stretch.offset / 32u ? ~0u << (stretch.offset % 32u) : ~0u;
    return word == end / 32u ? from_first & ~(~0u << (end % 32u)) : from_first;
}

#ifdef __cplusplus
FROXEL_FN uint64_t zbin_words(Grid grid, uint light_count) {
    return light_count + uint64_t(grid.x.count) * grid.y.count * divide_up(light_count, 32u);
}
#endif

FROXEL_END
#endif
