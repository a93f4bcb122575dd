// Writes a beam's cells, and the lights of its ranked entries.
#ifndef FROXEL_ROW_SPANS_BEAMS_WRITE_LISTS_H
#define FROXEL_ROW_SPANS_BEAMS_WRITE_LISTS_H

#include "builder/row_spans/beams/rank_entries.h"

FROXEL_METHOD_BEGIN

// A cell's list among the pairs of the present window.
FROXEL_DEVICE uvec2 list_in_window(Args args, BeamCell cell) {
    uint first = rank_in_column(args, slice_starts[cell.slice], cell.column);
    return uvec2(first, rank_in_column(args, slice_starts[cell.slice + 1u], cell.column) - first);
}

// Writes the cells of a slab, in a beam that needs no windows.
FROXEL_DEVICE void write_cells(Args args, Beam beam, Range slab, uint offset) {
    uint end = min(slab.end, args.shape.slices) * args.shape.width;
    FROXEL_KEEP_LOOP
    for (uint number = slab.first * args.shape.width + thread_index(); number < end; number += threads) {
        BeamCell cell = cell_of_beam(args, beam, number);
        uvec2 list = list_in_window(args, cell);
        if (cell.exists) args.job.cells.at[cell.index] = Cell(offset + list.x, list.y);
    }
}

// With several windows, a cell has a pair in the pool, which only one thread touches between barriers. While they are
// counted, the pair sums up its lists in them: the sum of their starts is the start of the whole list.
FROXEL_DEVICE void count_window(Args args, Beam beam, bool is_first) {
    FROXEL_KEEP_LOOP
    for (uint number = thread_index(); number < cells_in_beam(args); number += threads) {
        uvec2 list = list_in_window(args, cell_of_beam(args, beam, number));
        set_pool_pair(args.pool.cells, number, is_first ? list : list + pool_pair(args.pool.cells, number));
    }
}

FROXEL_DEVICE void write_counted_cells(Args args, Beam beam, uint offset) {
    FROXEL_KEEP_LOOP
    for (uint number = thread_index(); number < cells_in_beam(args); number += threads) {
        BeamCell cell = cell_of_beam(args, beam, number);
        uvec2 list = pool_pair(args.pool.cells, number);
        if (cell.exists) args.job.cells.at[cell.index] = Cell(offset + list.x, list.y);
    }
}

// While they are written, the pair is the cell's cursor, and how far this window's ranks are from it.
FROXEL_DEVICE void move_cursors(Args args, Beam beam) {
    FROXEL_KEEP_LOOP
    for (uint number = thread_index(); number < cells_in_beam(args); number += threads) {
        uvec2 list = list_in_window(args, cell_of_beam(args, beam, number));
        uint cursor = pool_pair(args.pool.cells, number).x;
        set_pool_pair(args.pool.cells, number, uvec2(cursor + list.y, cursor - list.x));
    }
}

// A store takes a word's lights in one column, which lie side by side.
FROXEL_DEVICE void write_lights(Args args, Entries entries, uint offset, bool has_cursors) {
    Range share = warp_share(Range(0u, entries.count));
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end; first += warp_size) {
        uint entry = min(first + lane_index(), share.end - 1u);
        uint light = pool_word(args.pool.lights, pool_short(0u, entry));
        uint first_cell = has_cursors ? slice_of_entry(entries, entry) * args.shape.width : 0u;
        FROXEL_UNROLL_BY(4)
        for (uint column = 0u; column < args.shape.width; ++column) {
            ColumnWord word = column_word(args, first / warp_size, column);
            uint shift = has_cursors ? pool_word(args.pool.cells, 2u * (first_cell + column) + 1u) : 0u;
            if ((word.members & bit_at(lane_index())) != 0u)
                args.job.indices.at[offset + shift + word.first_rank + count_bits_below_lane(word.members)] = light;
        }
    }
}

FROXEL_METHOD_END
#endif
