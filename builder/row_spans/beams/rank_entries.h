// Finds each entry's cells, and ranks the entries in each column.
//
// All entries are treated as one long row. They come by slice and then by light, so they are ranked by column, slice
// and light, which keeps each cell's list together and ascending.
#ifndef FROXEL_ROW_SPANS_BEAMS_RANK_ENTRIES_H
#define FROXEL_ROW_SPANS_BEAMS_RANK_ENTRIES_H

#include "builder/row_spans/beams/list_entries.h"

FROXEL_METHOD_BEGIN

// The entries of one word that are in one column, and the rank of the first of them.
struct ColumnWord {
    uint members;
    uint first_rank;
};

FROXEL_DEVICE ColumnWord column_word(Args args, uint word, uint column) {
    uvec2 pair = pool_pair(args.pool.columns, word * args.shape.width + column);
    return ColumnWord(pair.x, pair.y);
}

FROXEL_DEVICE void set_column_word(Args args, uint word, ColumnWord own) {
    if (lane_index() < args.shape.width)
        set_pool_pair(args.pool.columns, word * args.shape.width + lane_index(), uvec2(own.members, own.first_rank));
}

// The cells of a run whose geometry the light reaches, as bits.
FROXEL_DEVICE uint visible_columns(Args args, Grid grid, Beam beam, Cone light, Row row, uint slice, Run run) {
    uint columns = 0u;
    FROXEL_KEEP_LOOP
    for (int x = run.first; x < run.end; ++x) {
        uint column = uint(x - beam.cells.x.first);
        if (reaches_geometry(grid, light, row, x, args.job.depths.at[cell_in(grid, beam, slice, column)]))
            columns |= bit_at(column);
    }
    return columns;
}

FROXEL_DEVICE uint columns_of_entry(Args args, Grid grid, Beam beam, uint entry, uint slice) {
    uint candidate = pool_short(0u, entry);
    Cone light = volume_of(grid, args.job, pool_word(args.pool.lights, candidate));
    Row row = row_at(grid, beam.cells.y.first, beam.cells.slices.first + int(slice));
    Run columns = is_point(light) ? beam.cells.x : columns_in(beam, pool_word(args.pool.boxes, candidate));
    Run run = light_run(grid, args.rulers, light, row, columns);
    if (!FROXEL_IS_NULL(args.job.depths)) return visible_columns(args, grid, beam, light, row, slice, run);
    return bits_of(run, beam.cells.x.first);
}

// Stores the column words of the warp's share, with ranks that count from its start. Returns the lane's column's count.
FROXEL_DEVICE uint test_entries(Args args, Grid grid, Beam beam, Entries entries) {
    Range share = warp_share(Range(0u, entries.count));
    uint count = 0u;
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end; first += warp_size) {
        uint entry = min(first + lane_index(), share.end - 1u);
        uint columns = columns_of_entry(args, grid, beam, entry, slice_of_entry(entries, entry));
        uint members = transpose_bits(columns) & low_bits(share.end - first);
        set_column_word(args, first / warp_size, ColumnWord(members, count));
        count += count_bits(members);
    }
    return count;
}

// Makes the ranks count through all warps and columns, and returns the number of pairs. It holds a barrier, and another
// must follow.
FROXEL_DEVICE uint finish_ranks(Args args, Entries entries, uint count) {
    uvec2 sums = sum_lane(count, entries.count);
    uint through = warp_running_sum(sums.y);
    Range share = warp_share(Range(0u, entries.count));
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end && lane_index() < args.shape.width; first += warp_size)
        pool_word(args.pool.columns, 2u * (first / warp_size * args.shape.width + lane_index()) + 1u) +=
            through - sums.y + sums.x;
    if (warp_index() == block_warps - 1u)
        set_column_word(args, divide_up(entries.count, warp_size), ColumnWord(0u, through));
    return warp_last(through);
}

// The rank that an entry would have in a column. The entry may be one past the last.
FROXEL_DEVICE uint rank_in_column(Args args, uint entry, uint column) {
    ColumnWord word = column_word(args, entry / warp_size, column);
    return word.first_rank + count_bits_below(word.members, entry % warp_size);
}

FROXEL_METHOD_END
#endif
