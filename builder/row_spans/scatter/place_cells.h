// 5 of 6. A block a tile of a long row's cells: claims room for their lists and shares it among the segments.
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

#include "builder/row_spans/scatter/placed.h"

#include "builder/row_spans/scatter/column_scan.h"

// Done by one warp. A tile's 64 cells of under 2^26 lights cannot overflow the sum.
FROXEL_DEVICE void claim_cells(Args args, uint columns) {
    uint sum = 0u;
    for (uint first = 0u; first < columns; first += warp_size) {
        uint column = first + lane_index();
        uint count = column < columns ? column_totals[column] : 0u;
        sum += warp_running_sum(count);
        if (column < columns) column_starts[column] = sum - count;
        sum = warp_last(sum);
    }
    uint offset = 0u;
    if (lane_index() == 0u) {
        uint64_t claimed = atomicAdd(args.totals.at[0].indices, uint64_t(sum));
        offset = indices_fit(args.job, claimed + sum) ? uint(claimed) : ~0u;
    }
    offset = warp_read(offset, 0u);
    for (uint column = lane_index(); column < columns; column += warp_size) {
        column_starts[column] = offset == ~0u ? args.job.index_capacity : column_starts[column] + offset;
    }
}

FROXEL_DEVICE void run(Args args) {
    if (!rows_are_placed(args)) return;
    uint all_columns = uint(args.job.grid.x.count);
    uint tiles_per_row = divide_up(all_columns, args.columns_per_tile);
    uint tiles = long_row_count(args) * tiles_per_row;
    for (uint tile = block_index(); tile < tiles; tile += block_count()) {
        Stretch row = args.long_rows.at[tile / tiles_per_row];
        uint first_column = tile % tiles_per_row * args.columns_per_tile;
        uint columns = min(all_columns - first_column, args.columns_per_tile);
        Band band = sum_tile(args.cell_cursors, row.first * all_columns + first_column, all_columns, row.count, columns,
                             args.columns_per_tile);
        if (warp_index() == 0u) claim_cells(args, columns);
        barrier();
        write_cursors(args.cell_cursors, band);
        uint x = thread_index();
        if (x < columns)
            args.job.cells.at[row.row * all_columns + first_column + x] = Cell(column_starts[x], column_totals[x]);
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
