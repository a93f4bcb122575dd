// What the hosts and the kernels of all forms agree on.
//
// A *word* is one warp's worth of anything, or a mask with a bit for each.
#ifndef FROXEL_ROW_SPANS_COMMON_H
#define FROXEL_ROW_SPANS_COMMON_H

#include "shaders/shared/kernel.h"
#include "shaders/shared/light_runs.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint no_room = ~0u;

// A run of up to 64 columns fits the top 12 bits of a word: its first column, and above that its last.
FROXEL_CONST uint run_shift = 20u;
FROXEL_CONST uint column_bits = 6u;

// The plan's counters. The block that is last to claim indices resets the first five.
FROXEL_CONST uint indices_counter = 0u;
FROXEL_CONST uint earlier_counter = 1u;  // The indices of the cameras that came before.
FROXEL_CONST uint items_counter = 2u;
FROXEL_CONST uint extras_counter = 3u;  // Batches beyond the first of each chunk.
FROXEL_CONST uint spilled_counter = 4u;

// Two words and four, which one instruction moves.
struct FROXEL_ALIGN(8) Pair {
    uvec2 words;
};

struct FROXEL_ALIGN(16) Quad {
    uvec4 words;
};

FROXEL_ARRAY(Pairs, Pair, 8)
FROXEL_ARRAY(Quads, Quad, 16)

FROXEL_FN uint round_up(uint count, uint step) { return divide_up(count, step) * step; }

// A test that only rules lights out takes no care over rounding. It allows for so many times a light's margin instead,
// and for a share of its range that covers the rounding of a cone's ball.
FROXEL_CONST float rough_margins = 8.0f;

FROXEL_FN float rough_slack_per_range(Grid grid) { return rough_margins * grid.margin_per_range + 2e-3f; }

#ifdef FROXEL_HOST
// The end of the name of a kernel that reads lights.
inline const char* shapes_of(const BinJob& job) { return FROXEL_IS_NULL(job.cones) ? "" : ".cones"; }
#endif

FROXEL_METHOD_END
#endif
