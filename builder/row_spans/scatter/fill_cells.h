// 6 of 6. A block a segment or a short row: sorts its entries into cells and writes the lists.
#define FROXEL_RESIDENT_BLOCKS 6
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

#include "builder/row_spans/scatter/placed.h"

FROXEL_CONST uint threads = sort_threads;
FROXEL_CONST uint items_per_thread = segment_entries / threads;
FROXEL_CONST uint stage_size = 2432u;  // Three blocks then fit the 48 KiB that NVIDIA's Vulkan driver allows.

#include "builder/row_spans/scatter/run_sort.h"

#include "builder/row_spans/scatter/fill_row.h"

FROXEL_SHARED uint bin_offsets[64];  // From a place on the stage to a place among the indices.

FROXEL_DEVICE Items load_entries(Args args, Stretch stretch) {
    Items entries;
    entries.words = words_per_warp(stretch.count);
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        uint i = item_index(entries.words, word);
        bool present = word < entries.words && i < stretch.count;
        Entry entry = present ? args.entries.at[stretch.first + i] : Entry(0u, 0u);
        entries.payload[word] = entry.light;
        entries.run[word] = entry.run;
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
