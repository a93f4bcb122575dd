// What both ways of joining a group's items share. They lay them end to end, by member and then by light. These are the
// lists if bins are cells, and else the group's entries.
#ifndef FROXEL_ROW_SPANS_GROUP_H
#define FROXEL_ROW_SPANS_GROUP_H

#include "builder/row_spans/scatter/pages.h"
#include "builder/row_spans/scatter/sharing.h"

FROXEL_METHOD_BEGIN

FROXEL_SHARED uint warp_words[block_warps];  // For a sum or a maximum over the warps.

struct Group {
    uint page;
    uint number;
    uint members;      // A bit for each that is to be joined.
    uint job_items;    // All groups together have no more items than this.
    uint extras;       // The whole job has so many extra batches.
    bool is_simple;    // It is known to have all members, no extras and one window, so the compiler drops the rest.
    uint64_t earlier;  // See earlier_counter.
};

FROXEL_DEVICE Group group_of_block(Args args, Group group, uint block) {
    group.page = bins_are_cells ? 0u : block >> args.paging.group_shift;
    group.number = block & low_bits(args.paging.group_shift);
    return group;
}

FROXEL_DEVICE uint table_of(Args args, uint batch) { return 2u * batch * args.sorting.table_words; }

// A lane is a member. Those past the last get the end of its pieces.
FROXEL_DEVICE uint key_of_lane(Args args, Group group) {
    return group.number * args.paging.members + min(lane_index(), args.paging.members);
}

// How the items are shared among the members.
struct Layout {
    uint member_first;  // The lane's member starts here.
    uint total;
    uint before;  // The items of the page's earlier groups.
};

// Where the joined items go: into the pool, or into device memory.
struct Joined {
    uint first;
    bool is_held;
};

FROXEL_DEVICE void put_item(Args args, bool is_held, uint place, uint item, uint first_light) {
    if (!has_depths) item &= ~item_key_mask;
    if (is_held) {
        pool_word(0u, place) = first_light + item;
    } else if (bins_are_cells) {
        args.job.indices.at[place] = first_light + item;
    } else {
        uint light = first_light + (item & low_bits(run_shift));
        if (rows_are_tiles && !FROXEL_IS_NULL(args.light_numbers)) light = args.light_numbers.at[light];
        args.spilled.at[place] = select_bits(low_bits(run_shift), light, item);
        if (!FROXEL_IS_NULL(args.whole_lights)) args.whole_lights.at[place] = light;
    }
}

FROXEL_METHOD_END
#endif
