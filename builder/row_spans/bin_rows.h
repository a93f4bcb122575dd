// The whole job in one launch, for few lights: a block a row, which tests every light against it.
#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

#if defined(KERNEL_64)
FROXEL_CONST uint threads = 64u;
FROXEL_CONST uint stage_size = 1024u;
#elif defined(KERNEL_256)
FROXEL_CONST uint threads = 256u;
FROXEL_CONST uint stage_size = 4096u;
#else
FROXEL_CONST uint threads = 1024u;
FROXEL_CONST uint stage_size = 4096u;
#endif
FROXEL_CONST uint items_per_thread = 4u;

#include "builder/row_spans/run_sort.h"

// One counter holds the indices claimed and, in its low bits, the rows finished. Whoever finishes the
// last row clears it, which saves the next frame a launch.
FROXEL_DEVICE uint64_t claim_indices(Args args, uint count, bool ends_row) {
    const uint row_bits = 20u;
    uint64_t before = atomicAdd(args.counters.at[0], (uint64_t(count) << row_bits) + uint64_t(ends_row));
    if (ends_row && (uint(before) & low_bits(row_bits)) + 1u == row_count(args.job.grid))
        args.counters.at[0] = uint64_t(0);
    return before >> row_bits;
}

#include "builder/row_spans/fill_row.h"

FROXEL_SHARED uint warp_members[warps];

// Leaves the lights whose balls touch the row on the stage, ascending, and returns how many there are.
FROXEL_DEVICE uint stage_members(BinJob job, Row row) {
    uint words = words_per_warp(job.light_count);
    uint members[items_per_thread];
    uint own = 0u;
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        uint light = item_index(words, word);
        bool touches = false;
        if (word < words && light < job.light_count) {
            Ball ball = bounding_ball(volume_of(job, light));
            touches = ball.radius > 0.0f && touches_row(ball, row);
        }
        members[word] = warp_ballot(touches);
        own += count_bits(members[word]);
    }
    if (lane_index() == 0u) warp_members[warp_index()] = own;
    barrier();

    uint place = 0u;
    uint total = 0u;
    FROXEL_UNROLL
    for (uint warp = 0u; warp < warps; ++warp) {
        if (warp == warp_index()) place = total;
        total += warp_members[warp];
    }
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        if (((members[word] >> lane_index()) & 1u) != 0u) {
            stage[place + count_bits_below_lane(members[word])] = item_index(words, word);
        }
        place += count_bits(members[word]);
    }
    barrier();
    return total;
}

FROXEL_DEVICE void run(Args args) {
    Grid grid = args.job.grid;
    Row row = row_at(grid, int(block_index()) % grid.y.count, int(block_index()) / grid.y.count);
    uint count = stage_members(args.job, row);

    Items entries;
    entries.words = words_per_warp(count);
    FROXEL_UNROLL
    for (uint word = 0u; word < items_per_thread; ++word) {
        uint i = item_index(entries.words, word);
        entries.payload[word] = 0u;
        entries.run[word] = 0u;
        if (word < entries.words && i < count) {
            entries.payload[word] = stage[i];
            entries.run[word] = pack_run(light_run(grid, volume_of(args.job, stage[i]), row));
        }
    }
    fill_row(args, block_index(), entries);
}

FROXEL_METHOD_END
FROXEL_KERNEL
