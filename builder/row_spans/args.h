// The arguments and the scratch memory of the row-span kernels, and the sizes that host and kernels must agree on.
//
//   bin     A stretch of a row's cells, whose width is a power of two: one cell on a coarse grid, a row on a fine one.
//   item    One light in one bin: the light's number in its chunk in the low 12 bits, then the low five bits
//           of its key, and its run there on top.
//   entry   An item with the low 20 bits of the light's own index.
//   page    A box of as many bins as shared memory can sort into. Common grids are one page.
//   chunk   A block's share of the lights.
//   batch   The sorted items of a chunk in a page. Where they are too many, each *part* of them makes a batch.
//   group   The bins of a page whose lists one block makes. They are its *members*.
//   key     A bin's number when they are counted by group and then by member.
//   piece   The items of one bin in one batch. The pieces of a group in one batch are a *segment*.
//   portion A stretch of the items of a heavy bin, which a block other than the group's deals with.
//
// Visible cells lie along a surface, and fill few rows. So there the axes are *turned*: a row is a tile, whose columns
// are its slices. A *patch* is the tiles that share one range of depths, and is a single tile on common grids.
#ifndef FROXEL_ROW_SPANS_ARGS_H
#define FROXEL_ROW_SPANS_ARGS_H

#include "builder/row_spans/common.h"

FROXEL_METHOD_BEGIN

// A thread of bin_rows tests so many lights. Only its largest blocks take more than usual.
FROXEL_CONST uint usual_gather_tests = 4u;
FROXEL_CONST uint most_gather_tests = 8u;
FROXEL_CONST uint most_gather_threads = 512u;

// The rest is for scatter/. What a thread keeps in its 64 registers limits the counts for each thread.
FROXEL_CONST uint block_warps = 32u;
FROXEL_CONST uint most_thread_lights = 4u;  // The kernels for few lights take only one.
FROXEL_CONST uint few_thread_tests = 8u;
FROXEL_CONST uint many_thread_cell_tests = 6u;  // Plain lights come on top.
FROXEL_CONST uint many_thread_run_tests = 14u;
FROXEL_CONST uint visible_thread_lights = 2u;
FROXEL_CONST uint visible_thread_tests = 14u;
FROXEL_CONST uint most_warp_batches = 10u;             // A warp of make_lists joins so many at a time.
FROXEL_CONST uint most_page_side = 64u;                // A box of bins then fits a word.
FROXEL_CONST uint border_words = 6u * most_page_side;  // Two for each cell along each axis of a page.
FROXEL_CONST uint plane_lights = 1024u;                // A bin's mask has a bit for every 32 of so many lights.
FROXEL_CONST uint piece_words = 3u;                    // See note_pieces.
FROXEL_CONST uint sector_words = 8u;  // Writing a part of a 32-byte sector costs more than writing all of it.

FROXEL_CONST uint item_key_shift = 12u;
FROXEL_CONST uint item_key_mask = 31u << item_key_shift;

// The next five are for visible cells.
FROXEL_CONST uint patch_warps = 16u;
FROXEL_CONST uint patch_columns = 64u;
FROXEL_CONST uint most_patch_lines = 48u;
FROXEL_CONST uint sifted_per_thread = 8u;
FROXEL_CONST uint most_stretch_warps = 8u;  // A thread adds up a stretch.

FROXEL_CONST uint first_offer = 32u;  // Among the plan's counters; see offers.h.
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

// A stretch of a heavy bin's entries, which are in Args::spilled.
struct Portion {
    uint first_entry;
    uint entries;
    uint pairs;
    uint bin_first;  // The bin's portions follow each other.
    uint bin_portions;
    uint first_cell;
    uint cells;
};

FROXEL_ARRAY(Batches, Batch, 8)
FROXEL_ARRAY(Chunks, Chunk, 8)
FROXEL_ARRAY(Portions, Portion, 4)

// A block of bin_rows takes one bin.
struct Gathering {
    uint holds_all;  // For a tiny job: it saves latency by culling nothing and giving each block fixed room.
    float per_line;  // 1 / Y and 1 / bins in a row, which spare each warp two integer divisions.
    float per_bin;
};

struct Paging {
    uvec3 size;    // This is a page's size in bins.
    uvec3 counts;  // There are so many pages along each axis.
    uint pages;
    uint group_shift;  // The logarithm of the number of groups.
    uint members;      // Fewer than a warp has lanes.
    uint keys;
};

// Takes a light's position to the picture, with as few instructions as can be.
struct SieveAxis {
    vec4 offset;    // A plane, whose value is the lateral coordinate, times depth in perspective.
    float stretch;  // From a radius to lateral coordinates, in an orthographic view.
    float scale;    // These two take a lateral coordinate to a share of the picture.
    float shift;
    float patches;  // This is just short of the picture's extent in patches.
};

struct Sieve {
    SieveAxis x;
    SieveAxis y;
    vec4 depth;
    float slack;  // Added to a radius, for rounding.
    float slack_per_depth;
    float slack_per_range;
};

struct Sifting {
    Sieve sieve;
    uvec2 patch_shift;  // The logarithm of a patch's size in tiles.
    uvec2 patches;
    uint stretch_lights;
    uint stretches;
    uint least_chunks;  // Their number is a multiple of this.
};

struct Sorting {
    uint lights;
    uint chunk_lights;
    uint chunks;
    uint wave_lights;  // The blocks that run at once take so many lights.
    uint whole_tests;  // A chunk with more items to test than this is cut into parts, of at most `part_tests`.
    uint part_tests;
    uint most_extras;
    uint plain_room;  // The items of a chunk's plain lights have this room.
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
    uint kept;
};

struct Joining {
    uint warp_batches;
    // In the pool. fill_columns.h draws them.
    uint entries;
    uint pieces;
    uint borrowed;
    uint pool_words;
    // A group with more entries keeps them in Args::spilled. Each way of joining has its own limit.
    uint most_held_segments;
    uint most_held_pieces;
    uint splits_bins;
};

struct Args {
    BinJob job;
    Counters counters;
    Chunks chunks;    // [page][chunk]
    Batches batches;  // [page][chunk], and then the extras.
    Uints tables;     // [batch][key], as halves: where each piece starts in its batch, and where the last ends.
    Uints items;
    Uints spilled;
    Uints whole_lights;  // These are the spilled entries' lights, or null if an entry can hold any light.
    Counters portion_count;
    Portions portions;
    Pairs portion_columns;  // [portion][lane]: the lights that it has in each column.
    // The next five are for visible cells.
    Uints patches;        // [line][patch_columns]; see pack_keys.
    Quads pyramid;        // It holds the patches' depths.
    Uints kept_counts;    // One for each stretch, and then the number of chunks.
    Uints kept_lights;    // Each stretch's, from the index of its first light on.
    Uints light_numbers;  // The same with no gaps. Null if an entry can hold any light.
    uint item_capacity;
    uint is_followed;  // Other cameras' lists are to come after these.
    Rulers rulers;
    uint bin_shift;  // The logarithm of a bin's width.
    Gathering gathering;
    Paging paging;
    Sorting sorting;
    Joining joining;
    Sifting sifting;
};

// With an even number, a warp's masks would lie in only some of the banks. Two cost less than three.
FROXEL_FN uint planes_for(uint chunk_lights) {
    uint planes = divide_up(chunk_lights, plane_lights);
    return planes == 4u ? 5u : planes;
}

// A pyramid's levels lie side by side, with their columns numbered as in a heap. Those of the lowest start at
// patch_columns.
FROXEL_FN uint pyramid_line(uint y) { return y * 2u * patch_columns; }

FROXEL_FN uint all_chunks(Args args) { return args.paging.pages * args.sorting.chunks; }

FROXEL_FN uint bins_in_row(Args args) { return ((uint(args.job.grid.x.count) - 1u) >> args.bin_shift) + 1u; }

FROXEL_METHOD_END
#endif
