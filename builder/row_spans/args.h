// The arguments and the scratch memory of the row-span kernels, and the sizes that host and kernels must agree on.
//
//   word    One warp's worth of anything, or a mask with a bit for each.
//   bin     A stretch of a row's cells, whose width is a power of two: one cell on a coarse grid, a row on a fine one.
//   item    One light in one bin, with its run there.
//   page    A box of as many bins as shared memory can sort into. Common grids are one page.
//   chunk   A block's share of the lights.
//   batch   The sorted items of a chunk in a page. Where they are too many, each *part* of them makes a batch.
//   group   The bins of a page whose lists one block makes. They are its *members*.
//   key     A bin's number when they are counted by group and then by member.
//   piece   The items of one bin in one batch.
#ifndef FROXEL_ROW_SPANS_ARGS_H
#define FROXEL_ROW_SPANS_ARGS_H

#include "shaders/shared/kernel.h"
#include "shaders/shared/light_runs.h"

FROXEL_METHOD_BEGIN

// Lights for each thread of bin_rows. Only its largest blocks take more than usual.
FROXEL_CONST uint usual_gather_tests = 4u;
FROXEL_CONST uint most_gather_tests = 8u;
FROXEL_CONST uint most_gather_threads = 512u;

// The rest is for scatter/. What a thread keeps in its 64 registers limits the counts for each thread.
FROXEL_CONST uint block_warps = 32u;
FROXEL_CONST uint most_thread_lights = 4u;  // In the kernels for many lights. Those for few take one.
FROXEL_CONST uint few_thread_tests = 8u;
FROXEL_CONST uint many_thread_cell_tests = 6u;  // Plain lights come on top.
FROXEL_CONST uint many_thread_run_tests = 14u;
FROXEL_CONST uint most_warp_batches = 10u;             // That make_lists joins at a time.
FROXEL_CONST uint most_page_side = 64u;                // So that a box of bins fits a word.
FROXEL_CONST uint border_words = 6u * most_page_side;  // Two for each cell along each axis of a page.
FROXEL_CONST uint plane_lights = 1024u;                // A bin's mask has a bit for every 32 of so many lights.
FROXEL_CONST uint piece_words = 3u;                    // See list_pieces.
FROXEL_CONST uint sector_words = 8u;  // Writing a part of a 32-byte sector costs more than writing all of it.
FROXEL_CONST uint no_room = ~0u;

// An item holds a light of its chunk in its low 12 bits and its run in the top 12: the first column, and above that the
// last. An *entry* is an item with the low 20 bits of the light's own index.
FROXEL_CONST uint run_shift = 20u;
FROXEL_CONST uint column_bits = 6u;

// The plan's counters. The block that is last to claim indices clears the first four.
FROXEL_CONST uint indices_counter = 0u;
FROXEL_CONST uint items_counter = 1u;
FROXEL_CONST uint extras_counter = 2u;  // Batches beyond the first of each chunk.
FROXEL_CONST uint spilled_counter = 3u;
FROXEL_CONST uint first_offer = 32u;  // See offers.h.
FROXEL_CONST uint most_offers = 256u;

struct FROXEL_ALIGN(8) Batch {
    uint first_item;
    uint first_light;
};

// Its parts after the first are the batches from `first_extra` on.
struct FROXEL_ALIGN(8) Chunk {
    uint parts;
    uint first_extra;
};

// Two words and four, which one instruction moves.
struct FROXEL_ALIGN(8) Pair {
    uvec2 words;
};

struct FROXEL_ALIGN(16) Quad {
    uvec4 words;
};

FROXEL_ARRAY(Batches, Batch, 8)
FROXEL_ARRAY(Chunks, Chunk, 8)
FROXEL_ARRAY(Pairs, Pair, 8)
FROXEL_ARRAY(Quads, Quad, 16)

// A block of bin_rows takes one bin.
struct Gathering {
    uint holds_all;  // For a tiny job: it saves latency by culling nothing and giving each block fixed room.
    float per_line;  // 1 / Y and 1 / bins in a row, which spare each warp two integer divisions.
    float per_bin;
};

struct Paging {
    uvec3 size;    // Of a page, in bins.
    uvec3 counts;  // Of pages, along each axis.
    uint pages;
    uint group_shift;  // The logarithm of the number of groups.
    uint members;      // Fewer than a warp has lanes.
    uint keys;
};

struct Sorting {
    uint chunk_lights;
    uint chunks;
    uint wave_lights;  // Of the blocks that run at once.
    uint whole_tests;  // A chunk with more items to test than this is cut into parts, of at most `part_tests`.
    uint part_tests;
    uint most_extras;
    uint plain_room;  // For the items of a chunk's plain lights.
    uint table_words;
    uint planes;  // Masks for each bin.
    // Where arrays start in the pool. sort_chunks.h draws them.
    uint bin_starts;
    uint first_tests;
    uint boxes;
    uint shapes;
    uint lookups;
    uint slot_masks;
    uint slot_starts;
};

struct Joining {
    uint warp_batches;
    // In the pool. fill_columns.h draws them.
    uint entries;
    uint pieces;
    uint borrowed;
    uint pool_words;
    uint most_held;  // A group with more entries keeps them in Args::spilled.
};

struct Args {
    BinJob job;
    Counters counters;
    Chunks chunks;    // [page][chunk]
    Batches batches;  // [page][chunk], and then the extras.
    Uints tables;     // [batch][key], as halves: where each piece starts in its batch, and where the last ends.
    Uints items;
    Uints spilled;
    Uints whole_lights;  // Of the spilled entries. Null if an entry can hold any light.
    uint item_capacity;
    Rulers rulers;
    uint bin_shift;  // The logarithm of a bin's width.
    Gathering gathering;
    Paging paging;
    Sorting sorting;
    Joining joining;
};

FROXEL_FN uint bins_in_row(Args args) { return ((uint(args.job.grid.x.count) - 1u) >> args.bin_shift) + 1u; }
FROXEL_FN uint round_up(uint count, uint step) { return divide_up(count, step) * step; }

FROXEL_METHOD_END
#endif
