// This follows make_lists, for heavy bins that are not cells. Each portion's columns have been counted, so
// a block knows where its entries go in the bin's lists. Most jobs have no portions, and this launch ends at once.
#define FROXEL_RESIDENT_BLOCKS 1  // That is 64 registers a thread.
#include "builder/row_spans/scatter/fill_columns.h"

FROXEL_METHOD_BEGIN

// For each column, the lights of the whole bin and of its earlier portions.
FROXEL_SHARED uint bin_lights[most_columns];
FROXEL_SHARED uint earlier_lights[most_columns];

// The room of the portions before one, and of all. It is in steps of most_columns, so that it cannot overflow. Holds a
// barrier.
FROXEL_DEVICE uvec2 room_before(Args args, uint count, uint portion) {
    uint room = thread_index() < count ? divide_up(args.portions.at[thread_index()].pairs, most_columns) : 0u;
    return sum_warps(uvec2(warp_sum(thread_index() < portion ? room : 0u), warp_sum(room))).total;
}

// Barriers must come before and after it.
FROXEL_DEVICE void add_up_columns(Args args, Portion portion, uint own) {
    FROXEL_KEEP_LOOP
    for (uint other = portion.bin_first + warp_index(); other < portion.bin_first + portion.bin_portions;
         other += block_warps) {
        Pair counts = args.portion_columns.at[other * warp_size + lane_index()];
        FROXEL_UNROLL
        for (int side = 0; side < 2; ++side) {
            atomicAdd(bin_lights[2u * lane_index() + uint(side)], counts.words[side]);
            if (other < own) atomicAdd(earlier_lights[2u * lane_index() + uint(side)], counts.words[side]);
        }
    }
}

// Returns the room of all portions. Holds barriers.
FROXEL_DEVICE uint64_t fill_portion(Args args, uint64_t offset, uint count, uint own) {
    Portion portion = args.portions.at[own];
    if (thread_index() < most_columns) bin_lights[thread_index()] = earlier_lights[thread_index()] = 0u;
    uvec2 room = room_before(args, count, portion.bin_first);
    add_up_columns(args, portion, own);
    barrier();
    uint64_t all_room = uint64_t(room.y) * most_columns;
    uint column = 2u * lane_index();
    uvec2 lights = uvec2(bin_lights[column], bin_lights[column + 1u]);
    uvec2 ends = uvec2(uint(offset) + room.x * most_columns + warp_running_sum(lights.x + lights.y));
    uvec2 firsts = ends - uvec2(lights.x + lights.y, lights.y);
    uvec2 cursors = firsts + uvec2(earlier_lights[column], earlier_lights[column + 1u]);
    if (indices_fit(args.job, offset + all_room)) {
        if (own == portion.bin_first && warp_index() == 0u) {
            if (column < portion.cells) args.job.cells.at[portion.first_cell + column] = Cell(firsts.x, lights.x);
            if (column + 1u < portion.cells)
                args.job.cells.at[portion.first_cell + column + 1u] = Cell(firsts.y, lights.y);
        }
        Fill fill = Fill(Joined(portion.first_entry, false), portion.entries, ~0u);
        fill_in_rounds(args, fill, float(portion.pairs) / float(portion.entries), cursors, 0u);
    }
    barrier();
    return all_room;
}

FROXEL_DEVICE void run(Args args) {
    uint count = uint(args.portion_count.at[0]);
    uint64_t offset = args.counters.at[earlier_counter];
    if (count == 0u) {
        if (block_index() == 0u && is_clerk()) end_job(args, offset);
        return;
    }
    uint64_t room = uint64_t(0);
    FROXEL_KEEP_LOOP
    for (uint own = block_index(); own < count; own += block_count()) room = fill_portion(args, offset, count, own);
    barrier();
    if (is_clerk()) claim_and_settle(args, block_index() == 0u ? saturate_to_uint(room) : 0u);
}

FROXEL_METHOD_END
FROXEL_KERNEL
