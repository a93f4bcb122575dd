// 2 of 6. A block a tile of rows: claims room for each row's entries, and cuts long rows into segments.
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

#include "builder/row_spans/scatter/column_scan.h"

FROXEL_SHARED uint first_segments[rows_per_tile];

FROXEL_DEVICE uint segments_of(uint entries) {
    return entries > segment_entries ? divide_up(entries, segment_entries) : 0u;
}

FROXEL_DEVICE void claim_rows(Args args, uint first_row) {
    uint entries = 0u;
    uint segments = 0u;
    uint long_rows = 0u;
    FROXEL_UNROLL
    for (uint i = 0u; i < rows_per_tile; ++i) {
        entries += column_totals[i];
        segments += segments_of(column_totals[i]);
        long_rows += uint(column_totals[i] > segment_entries);
    }
    // If the entries do not fit, these wrap and are never used.
    uint entry = entries > 0u ? uint(atomicAdd(args.totals.at[0].entries, uint64_t(entries))) : 0u;
    uint64_t both = (uint64_t(segments) << 32) + long_rows;
    if (long_rows > 0u) both = atomicAdd(args.totals.at[0].segments_and_long_rows, both);
    uint segment = uint(both >> 32);
    uint long_row = uint(both);
    FROXEL_UNROLL
    for (uint i = 0u; i < rows_per_tile; ++i) {
        uint count = segments_of(column_totals[i]);
        column_starts[i] = entry;
        first_segments[i] = segment;
        if (count > 0u && long_row < args.most_segments)
            args.long_rows.at[long_row++] = Stretch(first_row + i, segment, count, 0u);
        entry += column_totals[i];
        segment += count;
    }
}

FROXEL_DEVICE void run(Args args) {
    uint all_rows = row_count(args.job.grid);
    uint first_row = block_index() * rows_per_tile;
    Band band = sum_tile(args.row_cursors, first_row, all_rows, args.chunks, all_rows - first_row, rows_per_tile);
    if (thread_index() == 0u) claim_rows(args, first_row);
    barrier();
    write_cursors(args.row_cursors, band);

    uint row = first_row + band.column;
    uint start = column_starts[band.column];
    uint entries = column_totals[band.column];
    if (band.number == 0u && row < all_rows) args.rows.at[row] = Stretch(row, start, entries, 0u);
    for (uint i = band.number; i < segments_of(entries); i += threads / rows_per_tile) {
        uint segment = first_segments[band.column] + i;
        uint skipped = i * segment_entries;
        if (segment >= args.most_segments) break;
        args.segments.at[segment] = Stretch(row, start + skipped, min(entries - skipped, segment_entries), 0u);
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
