// The scratch memory of the row-span kernels, and the sizes that host and kernels must agree on.
//
// An *entry* is a light's run in one row. A *word* is one warp's worth of lights or entries, or a mask of them.
#ifndef FROXEL_ROW_SPANS_ARGS_H
#define FROXEL_ROW_SPANS_ARGS_H

#include "shaders/shared/kernel.h"
#include "shaders/shared/light_runs.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint tests_per_thread = 4u;  // Of bin_rows, at most.
FROXEL_CONST uint mark_threads = 256u;
FROXEL_CONST uint block_words = 8u;  // Of mark_planes, so that a block writes a whole sector of each plane.
FROXEL_CONST uint most_planes = 256u;

FROXEL_CONST uint sort_threads = 256u;  // Of every kernel of the six but the two place_* ones.
FROXEL_CONST uint place_threads = 512u;
FROXEL_CONST uint most_chunk_lights = 1024u;  // A *chunk* of lights is one block's share.
FROXEL_CONST uint segment_entries = 1024u;    // A row with more entries is *long*, and is cut into *segments*.
FROXEL_CONST uint rows_per_tile = 8u;         // place_rows reads whole 32-byte sectors.

// Four words, which one instruction loads.
struct FROXEL_ALIGN(16) Quad {
    uvec4 words;
};

struct FROXEL_ALIGN(8) Entry {
    uint light;
    uint run;  // Packed.
};

// Two packed runs.
struct FROXEL_ALIGN(8) PackedBox {
    uint y;
    uint slices;
};

// Entries of a row or a segment, or segments of a long row.
struct FROXEL_ALIGN(16) Stretch {
    uint row;
    uint first;
    uint count;
    uint unused;
};

struct Totals {
    uint64_t entries;
    uint64_t segments_and_long_rows;  // 32 bits each, the segments above.
    uint64_t indices;
};

FROXEL_INPUT_ARRAY(Quads, Quad, 16)
FROXEL_ARRAY(Entries, Entry, 8)
FROXEL_ARRAY(PackedBoxes, PackedBox, 8)
FROXEL_ARRAY(Stretches, Stretch, 16)
FROXEL_ARRAY(TotalsArray, Totals, 8)

struct Args {
    BinJob job;
    Counters counters;
    TotalsArray totals;
    Entries
        entries;  // A row's lie together, ascending. bin_windows keeps here only those that shared memory cannot hold.

    // For gather/. A block takes one *window* of a row's columns.
    Uints planes;  // [plane][word]: the lights that may touch each slice, then each y, then each window.
    uint plane_words;
    uint holds_all;  // For a tiny job: bin_rows saves latency by culling nothing and giving each block fixed room.
    float per_line;  // 1 / Y and 1 / windows, which spare each warp two integer divisions.
    float per_window;
    uint window_shift;  // The logarithm of a window's width.

    // For scatter/.
    PackedBoxes boxes;  // [light]: the rows that it may touch.
    Uints row_cursors;  // [chunk][row]: first how many entries the chunk has in the row, then where they go.
    Stretches rows;
    Stretches segments;
    Stretches long_rows;
    Uints cell_cursors;  // [segment][x]: first how many indices the segment has in the cell, then where they go.
    uint chunk_lights;
    uint chunks;
    uint most_segments;
    uint columns_per_tile;  // Of place_cells; a power of two.
};

FROXEL_FN uint window_count(Args args) { return ((uint(args.job.grid.x.count) - 1u) >> args.window_shift) + 1u; }
FROXEL_FN uint plane_count(Args args) {
    return uint(args.job.grid.slices + args.job.grid.y.count) + window_count(args);
}

FROXEL_METHOD_END
#endif
