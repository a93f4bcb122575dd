// 4 of 6. A block a segment: counts its lights in each cell of its row.
#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = sort_threads;

FROXEL_SHARED uint steps[4096 + 1];  // As in count_rows, for the widest row.

FROXEL_DEVICE void run(Args args) {
    if (!rows_are_placed(args)) return;
    uint columns = uint(args.job.grid.x.count);
    uint segments = segment_count(args);
    for (uint number = block_index(); number < segments; number += block_count()) {
        Stretch segment = args.segments.at[number];
        uint runs[segment_entries / threads];
        FROXEL_UNROLL
        for (uint k = 0u; k < segment_entries / threads; ++k) {
            uint i = k * threads + thread_index();
            runs[k] = i < segment.count ? args.entry_runs.at[segment.first + i] : 0u;
        }
        for (uint x = thread_index(); x <= columns; x += threads) steps[x] = 0u;
        barrier();
        FROXEL_UNROLL
        for (uint k = 0u; k < segment_entries / threads; ++k) {
            if (runs[k] == 0u) continue;
            atomicAdd(steps[unpack_run(runs[k]).first], 1u);
            atomicAdd(steps[unpack_run(runs[k]).end], ~0u);
        }
        barrier();
        if (warp_index() == 0u) {
            uint sum = 0u;
            for (uint first = 0u; first < columns; first += warp_size) {
                uint x = first + lane_index();
                sum += warp_running_sum(x < columns ? steps[x] : 0u);
                if (x < columns) args.cell_cursors.at[number * columns + x] = sum;
                sum = warp_last(sum);
            }
        }
        barrier();
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
