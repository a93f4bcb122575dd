// 3 of 6. A block a chunk: sorts its lights by slice and then by y, which groups them by row, and writes
// each light's run in each of its rows to where place_rows made room.
#define FROXEL_RESIDENT_BLOCKS 4
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

#include "builder/row_spans/scatter/placed.h"

FROXEL_CONST uint threads = sort_threads;
FROXEL_CONST uint items_per_thread = 6u;  // Small lights reach about 1.3 slices each.
FROXEL_CONST uint slice_stage_size = threads * items_per_thread;
FROXEL_CONST uint row_stage_size = 2944u;  // Two blocks then fit the 48 KiB that NVIDIA's Vulkan driver allows.
FROXEL_CONST uint stage_size = slice_stage_size + row_stage_size;
FROXEL_CONST uint light_bits =
    16u;  // Sorting by y, a payload is a light of the chunk and above it a slice of the window.

#include "builder/row_spans/scatter/run_sort.h"

FROXEL_DEVICE Items lights_by_index(Args args, uint first_light) {
    uint count = min(args.chunk_lights, args.job.light_count - first_light);
    Items lights;
    lights.words = min(words_per_warp(count), most_chunk_lights / threads);
    FROXEL_UNROLL
    for (uint word = 0u; word < most_chunk_lights / threads; ++word) {
        uint i = item_index(lights.words, word);
        lights.payload[word] = i;
        lights.run[word] = word < lights.words && i < count ? args.boxes.at[first_light + i].slices : 0u;
    }
    return lights;
}

FROXEL_DEVICE Items lights_by_slice(Args args, uint first_light, uint count) {
    Items lights;
    lights.words = words_per_warp(count);
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        uint i = item_index(lights.words, word);
        bool present = word < lights.words && i < count;
        uint staged = present ? stage[i] : 0u;
        lights.payload[word] = staged_payload(staged) | (staged_bin(staged) << light_bits);
        lights.run[word] = present ? args.boxes.at[first_light + staged_payload(staged)].y : 0u;
    }
    return lights;
}

FROXEL_DEVICE bool starts_row(uint i) {
    return i == 0u || (stage[slice_stage_size + i] ^ stage[slice_stage_size + i - 1u]) >> light_bits != 0u;
}

// Where the row of the staged entry `i` starts. The whole warp looks back together.
FROXEL_DEVICE uint find_row_start(uint i) {
    uint starts = warp_ballot(i >= lane_index() && starts_row(i - lane_index()));
    while (starts == 0u) {
        i -= warp_size;
        starts = warp_ballot(i >= lane_index() && starts_row(i - lane_index()));
    }
    return i - lowest_bit(starts);
}

// What an entry needs from device memory, which is loaded a round ahead.
struct Fetched {
    uint staged;
    uint cursor;
    LightSphere sphere;
};

FROXEL_DEVICE Fetched fetch(Args args, uint first_light, uint first_y, uint first_slice, uint i) {
    uint staged = stage[slice_stage_size + i];
    uint row = (first_slice + (staged_payload(staged) >> light_bits)) * uint(args.job.grid.y.count) + first_y +
               staged_bin(staged);
    return Fetched(staged, args.row_cursors.at[block_index() * row_count(args.job.grid) + row],
                   args.job.spheres.at[first_light + (staged & low_bits(light_bits))]);
}

FROXEL_DEVICE void write_entries(Args args, Grid grid, uint first_light, uint first_y, uint first_slice, uint count) {
    uint share = words_per_warp(count) * warp_size;
    uint first = warp_index() * share;
    uint end = min(first + share, count);
    if (first >= end) return;
    uint row_start = find_row_start(first);
    Fetched next = fetch(args, first_light, first_y, first_slice, min(first + lane_index(), end - 1u));
    FROXEL_KEEP_LOOP
    for (; first < end; first += warp_size) {
        uint i = first + lane_index();
        Fetched own = next;
        next = fetch(args, first_light, first_y, first_slice, min(i + warp_size, end - 1u));
        uint starts = warp_ballot(starts_row(min(i, end - 1u))) & low_bits(lane_index() + 1u);
        if (starts != 0u) row_start = first + highest_bit(starts);
        uint light = first_light + (own.staged & low_bits(light_bits));
        Row row = row_at(grid, int(first_y + staged_bin(own.staged)),
                         int(first_slice + (staged_payload(own.staged) >> light_bits)));
        Run cells = light_run(grid, light_volume(grid, own.sphere, cone_of(args.job, light)), row);
        if (i < end) args.entries.at[own.cursor + i - row_start] = Entry(light, pack_run(cells));
        row_start = warp_last(row_start);
    }
}

FROXEL_DEVICE void run(Args args) {
    if (!rows_are_placed(args)) return;
    uint first_light = block_index() * args.chunk_lights;
    uint all_slices = uint(args.job.grid.slices);
    uint all_ys = uint(args.job.grid.y.count);
    // Each round loads its items anew, which keeps them out of registers while the runs are computed.
    for (uint first_slice = 0u; first_slice < all_slices;) {
        Items by_index = lights_by_index(args, first_light);
        Window slices = count_window(by_index, first_slice, all_slices, slice_stage_size);
        stage_window(by_index, slices, 0u);
        barrier();
        for (uint first_y = 0u; first_y < all_ys && slices.size > 0u;) {
            Items by_slice = lights_by_slice(args, first_light, slices.size);
            Window ys = count_window(by_slice, first_y, all_ys, row_stage_size);
            stage_window(by_slice, ys, slice_stage_size);
            barrier();
            if (args.job.grid.perspective != 0u) {
                write_entries(args, with_perspective(args.job.grid, 1u), first_light, first_y, first_slice, ys.size);
            } else {
                write_entries(args, with_perspective(args.job.grid, 0u), first_light, first_y, first_slice, ys.size);
            }
            first_y += ys.bins;
        }
        first_slice += slices.bins;
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
