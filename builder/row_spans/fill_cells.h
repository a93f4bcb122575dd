// 6 of 6. A block a segment or a short row: sorts its entries into cells and writes the lists.
#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = sort_threads;
FROXEL_CONST uint items_per_thread = segment_entries / threads;
FROXEL_CONST uint stage_size = 4096u;

#include "builder/row_spans/run_sort.h"

FROXEL_DEVICE uint64_t claim_indices(Args args, uint count, FROXEL_UNUSED bool ends_row) {
    return atomicAdd(args.totals.at[0].indices, uint64_t(count));
}

#include "builder/row_spans/fill_row.h"

FROXEL_SHARED uint bin_offsets[64];  // From a place on the stage to a place among the indices.

FROXEL_DEVICE Items load_entries(Args args, Stretch stretch) {
    Items entries;
    entries.words = words_per_warp(stretch.count);
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        uint i = item_index(entries.words, word);
        bool present = word < entries.words && i < stretch.count;
        entries.payload[word] = present ? args.entry_lights.at[stretch.first + i] : 0u;
        entries.run[word] = present ? args.entry_runs.at[stretch.first + i] : 0u;
    }
    return entries;
}

FROXEL_DEVICE void fill_segment(Args args, uint segment, Items entries) {
    uint columns = uint(args.job.grid.x.count);
    for (uint first = 0u; first < columns;) {
        uint bin = thread_index();
        uint cursor =
            bin < min(columns - first, window_bins) ? args.cell_cursors.at[segment * columns + first + bin] : 0u;
        Window window = count_window(entries, first, columns, stage_size);
        if (bin < window.bins) bin_offsets[bin] = cursor - (bin < warp_size ? window.start.x : window.start.y);
        stage_window(entries, window, 0u);
        barrier();
        for (uint i = thread_index(); i < window.size; i += threads) {
            uint place = bin_offsets[staged_bin(stage[i])] + i;
            if (place < args.job.index_capacity) args.job.indices.at[place] = staged_payload(stage[i]);
        }
        first += window.bins;
    }
}

FROXEL_DEVICE void run(Args args) {
    if (!rows_are_placed(args)) return;
    uint segments = segment_count(args);
    uint rows = row_count(args.job.grid);
    uint columns = uint(args.job.grid.x.count);
    for (uint task = block_index(); task < segments + rows; task += block_count()) {
        if (task < segments) {
            fill_segment(args, task, load_entries(args, args.segments.at[task]));
            continue;
        }
        Stretch row = args.rows.at[segments + rows - 1u - task];  // Far rows tend to be the fullest.
        if (row.count == 0u) {
            for (uint x = thread_index(); x < columns; x += threads)
                args.job.cells.at[row.row * columns + x] = Cell(0u, 0u);
        } else if (row.count <= segment_entries) {
            fill_row(args, row.row, load_entries(args, row));
        }
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
