// 1 of 2. A warp a word of lights: marks the slices, the lines of tiles and the windows that each may touch.
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = mark_threads;

FROXEL_SHARED uint masks[most_planes][block_words + 1u];

FROXEL_DEVICE void mark_word(Args args, Grid grid, uint light) {
    Cone volume = volume_of(grid, args.job, min(light, args.job.light_count - 1u));
    RowBox rows = light_rows(grid, volume);
    Run slices = light < args.job.light_count ? rows.slices : Run(0, 0);
    Run columns = light_columns(grid, volume);
    Run windows = Run(columns.first >> args.window_shift, ((columns.end - 1) >> args.window_shift) + 1);
    FROXEL_KEEP_LOOP
    for (int first = 0; first < int(plane_count(args)); first += int(warp_size)) {
        uint bits = bits_of(slices, first) | bits_of(rows.y, first - grid.slices) |
                    bits_of(windows, first - grid.slices - grid.y.count);
        masks[uint(first) + lane_index()][warp_index()] = transpose_bits(bits);
    }
}

FROXEL_DEVICE void run(Args args) {
    if (block_index() == 0u && thread_index() == 0u) args.totals.at[0] = Totals(uint64_t(0), uint64_t(0), uint64_t(0));
    Grid grid = args.job.grid;
    uint light = block_index() * block_words * warp_size + thread_index();
    if (warp_index() < block_words) {
        if (grid.perspective != 0u) {
            mark_word(args, with_perspective(grid, 1u), light);
        } else {
            mark_word(args, with_perspective(grid, 0u), light);
        }
    }
    barrier();
    for (uint i = thread_index(); i < plane_count(args) * block_words; i += threads) {
        args.planes.at[i / block_words * args.plane_words + block_index() * block_words + i % block_words] =
            masks[i / block_words][i % block_words];
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
