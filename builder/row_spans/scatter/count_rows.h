// 1 of 6. A block a chunk: finds each light's box of rows, and counts the chunk's lights in every row.
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = sort_threads;
FROXEL_CONST uint lights_per_thread = most_chunk_lights / threads;
FROXEL_CONST uint page_rows = 2304u;

// A box adds 1 where it starts in a slice and takes 1 away where it ends, so the counts are a running sum.
FROXEL_SHARED uint steps[page_rows + 1u];
FROXEL_SHARED uint warp_sums[threads / warp_size];

FROXEL_DEVICE PackedBox box_of(Grid grid, Cone light) {
    RowBox box = light_rows(grid, light);
    return PackedBox(pack_run(box.y), pack_run(box.slices));
}

FROXEL_DEVICE void add_steps(Grid grid, PackedBox box, int first_row, int rows) {
    Run y = unpack_run(box.y);
    Run slices = unpack_run(box.slices);
    int end_start = slices.end * grid.y.count - first_row;
    FROXEL_KEEP_LOOP
    for (int start = slices.first * grid.y.count - first_row; start < end_start; start += grid.y.count) {
        atomicAdd(steps[clamp(start + y.first, 0, rows)], 1u);
        atomicAdd(steps[clamp(start + y.end, 0, rows)], ~0u);
    }
}

// Each thread sums a stretch of its own. An odd length keeps a warp's stretches in different banks.
FROXEL_DEVICE void sum_steps(uint rows) {
    uint stretch = divide_up(rows, threads) | 1u;
    uint first = thread_index() * stretch;
    uint end = min(first + stretch, rows);
    uint own = 0u;
    for (uint row = first; row < end; ++row) own += steps[row];
    uint through = warp_running_sum(own);
    if (lane_index() == warp_size - 1u) warp_sums[warp_index()] = through;
    barrier();
    uint sum = through - own;
    for (uint warp = 0u; warp < warp_index(); ++warp) sum += warp_sums[warp];
    for (uint row = first; row < end; ++row) {
        sum += steps[row];
        steps[row] = sum;
    }
}

FROXEL_DEVICE void run(Args args) {
    if (block_index() == 0u && thread_index() == 0u) args.totals.at[0] = Totals(uint64_t(0), uint64_t(0), uint64_t(0));
    Grid grid = args.job.grid;
    uint first_light = block_index() * args.chunk_lights;
    uint end_light = min(first_light + args.chunk_lights, args.job.light_count);

    LightSphere spheres[lights_per_thread];
    FROXEL_UNROLL
    for (uint i = 0u; i < lights_per_thread; ++i)
        spheres[i] = args.job.spheres.at[min(first_light + i * threads + thread_index(), end_light - 1u)];
    PackedBox boxes[lights_per_thread];
    FROXEL_UNROLL
    for (uint i = 0u; i < lights_per_thread; ++i) {
        uint light = first_light + i * threads + thread_index();
        boxes[i] = PackedBox(0u, 0u);
        if (light >= end_light) continue;
        Cone volume = light_volume(grid, spheres[i], cone_of(args.job, light));
        boxes[i] = grid.perspective != 0u ? box_of(with_perspective(grid, 1u), volume)
                                          : box_of(with_perspective(grid, 0u), volume);
        args.boxes.at[light] = boxes[i];
    }

    uint all_rows = row_count(grid);
    for (uint first_row = 0u; first_row < all_rows; first_row += page_rows) {
        uint rows = min(all_rows - first_row, page_rows);
        for (uint row = thread_index(); row < rows; row += threads) steps[row] = 0u;
        barrier();
        FROXEL_UNROLL
        for (uint i = 0u; i < lights_per_thread; ++i) add_steps(grid, boxes[i], int(first_row), int(rows));
        barrier();
        sum_steps(rows);
        barrier();
        for (uint row = thread_index(); row < rows; row += threads) {
            args.row_cursors.at[block_index() * all_rows + first_row + row] = steps[row];
        }
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
