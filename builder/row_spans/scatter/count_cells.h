// 4 of 6. A block a segment: counts its lights in each cell of its row.
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

#include "builder/row_spans/scatter/placed.h"

FROXEL_CONST uint threads = sort_threads;

FROXEL_CONST uint runs_per_thread = segment_entries / threads;

// How many runs start and end at each of a page of columns. Counting up by ones is what the hardware does fastest.
FROXEL_SHARED uint starts[threads];
FROXEL_SHARED uint ends[threads + 1u];

FROXEL_DEVICE void count_page(Args args, uint segment, uint runs[runs_per_thread], uint first_column) {
    uint all_columns = uint(args.job.grid.x.count);
    uint columns = min(all_columns - first_column, threads);
    starts[thread_index()] = ends[thread_index()] = 0u;
    barrier();
    FROXEL_UNROLL
    for (uint k = 0u; k < runs_per_thread; ++k) {
        int first = max(unpack_run(runs[k]).first - int(first_column), 0);
        int end = min(unpack_run(runs[k]).end - int(first_column), int(threads));
        if (first >= end) continue;
        atomicAdd(starts[first], 1u);
        atomicAdd(ends[end], 1u);
    }
    barrier();
    uint sum = 0u;
    for (uint x = lane_index(); warp_index() == 0u && x - lane_index() < columns; x += warp_size) {
        sum += warp_running_sum(starts[x] - ends[x]);
        if (x < columns) args.cell_cursors.at[segment * all_columns + first_column + x] = sum;
        sum = warp_last(sum);
    }
    barrier();
}

FROXEL_DEVICE void run(Args args) {
    if (!rows_are_placed(args)) return;
    uint columns = uint(args.job.grid.x.count);
    uint segments = segment_count(args);
    for (uint number = block_index(); number < segments; number += block_count()) {
        Stretch segment = args.segments.at[number];
        uint runs[runs_per_thread];
        FROXEL_UNROLL
        for (uint k = 0u; k < runs_per_thread; ++k) {
            uint i = k * threads + thread_index();
            runs[k] = i < segment.count ? args.entries.at[segment.first + i].run : 0u;
        }
        for (uint first = 0u; first < columns; first += threads) count_page(args, number, runs, first);
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
