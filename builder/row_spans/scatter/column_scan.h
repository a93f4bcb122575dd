// Turns a table of counts into cursors: each column's entries are laid end to end, down the table.
//
// A block takes a *tile* of neighbouring columns and cuts its lines into *bands*, a thread for each
// column of each band. It goes sum_tile, a claim by the caller that sets column_starts, a barrier, write_cursors.

FROXEL_CONST uint threads = place_threads;
FROXEL_CONST uint most_tile_columns = 64u;

FROXEL_SHARED uint band_sums[threads];
FROXEL_SHARED uint column_totals[most_tile_columns];
FROXEL_SHARED uint column_starts[most_tile_columns];

// One thread's part of a tile.
struct Band {
    uint column;  // Within the tile.
    uint number;
    uint first;  // Its first element in the table.
    uint stride;
    uint lines;
    uint above;  // The sum of the bands above it.
};

// The tile has room for `width` columns (a power of two) and holds `columns`. Ends with a barrier.
FROXEL_DEVICE Band sum_tile(Uints table, uint first, uint stride, uint lines, uint columns, uint width) {
    uint bands = threads >> lowest_bit(width);
    uint band_lines = (lines + bands - 1u) >> lowest_bit(bands);
    Band band;
    band.column = thread_index() & (width - 1u);
    band.number = thread_index() >> lowest_bit(width);
    uint first_line = min(band.number * band_lines, lines);
    band.first = first + first_line * stride + band.column;
    band.stride = stride;
    band.lines = band.column < columns ? min(band_lines, lines - first_line) : 0u;

    uint sum = 0u;
    FROXEL_UNROLL_BY(8)
    for (uint line = 0u; line < band.lines; ++line) sum += table.at[band.first + line * stride];
    band_sums[thread_index()] = sum;
    barrier();
    band.above = 0u;
    FROXEL_UNROLL_BY(8)
    for (uint number = 0u; number < band.number; ++number) band.above += band_sums[number * width + band.column];
    if (band.number == bands - 1u) column_totals[band.column] = band.above + sum;
    barrier();
    return band;
}

FROXEL_DEVICE void write_cursors(Uints table, Band band) {
    if (band.lines == 0u || column_totals[band.column] == 0u) return;
    const uint batch = 8u;  // Loads in flight; the compiler cannot move them past the stores itself.
    uint cursor = column_starts[band.column] + band.above;
    for (uint line = 0u; line < band.lines; line += batch) {
        uint counts[batch];
        FROXEL_UNROLL
        for (uint i = 0u; i < batch; ++i)
            counts[i] = line + i < band.lines ? table.at[band.first + (line + i) * band.stride] : 0u;
        FROXEL_UNROLL
        for (uint i = 0u; i < batch; ++i) {
            if (line + i < band.lines) table.at[band.first + (line + i) * band.stride] = cursor;
            cursor += counts[i];
        }
    }
}
