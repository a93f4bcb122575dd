// Lays a group's pieces end to end, by member and then by light. These are the lists if bins are cells, and else the
// group's entries.
//
// The warps share the places that are to be filled, and each place looks up its piece. So the work is even, and the
// writes are in order, however the items are spread over the pieces.
#ifndef FROXEL_ROW_SPANS_JOIN_PIECES_H
#define FROXEL_ROW_SPANS_JOIN_PIECES_H

#include "builder/row_spans/scatter/pages.h"
#include "builder/row_spans/scatter/windows.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint member_bits = 5u;
FROXEL_CONST uint words_in_flight = 4u;  // That a warp loads before it uses the first.

FROXEL_SHARED uint warp_starts[block_warps];

// Where the joined items go. Only entries are ever held in the pool.
struct Joined {
    uint first;
    bool is_held;
};

// The sums of a window's items, and of its pieces that have any. Holds barriers.
FROXEL_DEVICE LaneSums sum_window(Args args, uvec2 own) {
    return sum_by_lane(uvec2(length_from(own.x), own.y), args.joining.pieces);
}

// The pieces that have items are listed in the pool: for each a shift from places to items and a tag of its first light
// and its member, and behind those their first places.
FROXEL_DEVICE uint first_places(Args args, LaneSums sums) { return args.joining.pieces + 2u * sums.total.y; }

// Holds barriers.
FROXEL_DEVICE void list_pieces(Args args, Pieces pieces, LaneSums sums) {
    barrier();
    end_starts(first_places(args, sums), sums.total.y);
    uvec2 before = sums.before;
    FROXEL_UNROLL
    for (uint i = 0u; i < most_warp_batches; ++i) {
        if (i < pieces.batches) {
            uint start = loaded_half(pieces.loaded[i], pieces.key);
            uint count = length_from(start);
            uint shift = warp_read(pieces.batch.first_item, i) + start - before.x;
            uint tag = (warp_read(pieces.batch.first_light, i) << member_bits) + lane_index();
            if (count > 0u) {
                set_pool_pair(args.joining.pieces, before.y, uvec2(shift, tag));
                pool_word(first_places(args, sums), before.y) = before.x;
            }
            before += uvec2(count, min(count, 1u));
        }
    }
    barrier();
}

FROXEL_DEVICE void put_item(Args args, FROXEL_UNUSED bool is_held, uint place, uint item, uint first_light) {
#ifdef KERNEL_cells
    args.job.indices.at[place] = first_light + item;
#else
    if (is_held) {
        pool_word(0u, place) = first_light + item;
        return;
    }
    uint light = first_light + (item & low_bits(run_shift));
    if (rows_are_tiles && !FROXEL_IS_NULL(args.light_numbers)) light = args.light_numbers.at[light];
    args.spilled.at[place] = select_bits(low_bits(run_shift), light, item);
    if (!FROXEL_IS_NULL(args.whole_lights)) args.whole_lights.at[place] = light;
#endif
}

// Copies the items of the listed pieces. The lane's member goes on from `cursor`. Where all members follow on each
// other, the places need no shift of their own.
FROXEL_DEVICE void copy_pieces(Args args, LaneSums sums, uint cursor, bool is_held, bool is_unbroken) {
    Range share = warp_share(Range(0u, sums.total.x));
    if (share.first == share.end) return;
    uint member_shift = cursor - sums.before_lane.x;
    Walk walk = walk_from(first_places(args, sums), 0u, sums.total.y, share.first);
    FROXEL_KEEP_LOOP
    while (walk.place < share.end) {
        uint first = walk.place;
        uint items[words_in_flight];
        uint tags[words_in_flight];
        FROXEL_UNROLL
        for (uint i = 0u; i < words_in_flight; ++i) items[i] = tags[i] = 0u;
        FROXEL_UNROLL
        for (uint i = 0u; i < words_in_flight; ++i) {
            if (first + (i - i % 2u) * warp_size < share.end) {
                uvec2 piece = pool_pair(args.joining.pieces, next_owner(walk));
                uint place = first + i * warp_size + lane_index();
                if (place < share.end) items[i] = args.items.at[place + piece.x];
                tags[i] = piece.y;
            }
        }
        FROXEL_UNROLL
        for (uint i = 0u; i < words_in_flight; ++i) {
            if (first + (i - i % 2u) * warp_size < share.end) {
                uint place = first + i * warp_size + lane_index();
                uint shift = is_unbroken ? member_shift : warp_read(member_shift, tags[i]);
                if (place < share.end) put_item(args, is_held, place + shift, items[i], tags[i] >> member_bits);
            }
        }
    }
}

// A join that has listed its first window's pieces, and how the whole group is shared among the members.
struct Join {
    Window window;
    LaneSums sums;
    uint member_first;  // Of the lane's member.
    uint total;
    uint before;  // The items of the page's earlier groups.
};

// The sum of the starts of the thread's share of the member's pieces in all windows. It has `own` in the first.
FROXEL_DEVICE uint all_starts(Args args, Group group, Window window, uint own) {
    if (is_last(args, group, window)) return own;
    if (args.paging.pages == 1u) {
        // Every batch is the page's, and their order does not matter, so many loads can be in flight.
        uint sum = 0u;
        uint key = key_of_lane(args, group);
        uint end = args.sorting.chunks + group.extras;
        FROXEL_KEEP_LOOP
        for (uint first = warp_index(); first < end; first += most_warp_batches * block_warps) {
            FROXEL_UNROLL
            for (uint i = 0u; i < most_warp_batches; ++i) {
                uint batch = first + i * block_warps;
                uint loaded = load_half(args.tables, table_of(args, min(batch, end - 1u)) + key);
                sum += batch < end ? loaded_half(loaded, key) : 0u;
            }
        }
        return sum;
    }
    FROXEL_KEEP_LOOP
    while (!is_last(args, group, window)) {
        window = window_at(args, group, window.next);
        own += sum_up(pieces_in(args, group, window)).x;
    }
    return own;
}

// `pieces` are those of the first window if there are no extras. Holds barriers.
FROXEL_DEVICE Join start_join(Args args, Group group, Pieces pieces) {
    Join join;
    join.window = window_at(args, group, Cursor(0u, 0u));
    if (group.extras > 0u) pieces = pieces_in(args, group, join.window);
    uvec2 own = sum_up(pieces);
    uint starts = all_starts(args, group, join.window, own.x);
    if (lane_index() == 0u) warp_starts[warp_index()] = starts;
    join.sums = sum_window(args, own);
    LaneSums whole = join.sums;
    if (!is_last(args, group, join.window)) {
        barrier();
        whole = sum_window(args, uvec2(starts, 0u));
    }
    join.member_first = whole.before_lane.x;
    join.total = whole.total.x;
    join.before = 0u;
    FROXEL_UNROLL
    for (uint first = 0u; first < block_warps; first += warp_size)
        join.before += warp_sum(warp_starts[first + lane_index()]);
    list_pieces(args, pieces, join.sums);
    return join;
}

FROXEL_DEVICE void finish_join(Args args, Group group, Join join, Joined joined) {
    uint cursor = joined.first + join.member_first;
    FROXEL_KEEP_LOOP
    while (!is_last(args, group, join.window)) {
        join.window = window_at(args, group, join.window.next);
        Pieces pieces = pieces_in(args, group, join.window);  // They arrive during the copy.
        copy_pieces(args, join.sums, cursor, joined.is_held, false);
        cursor += lane_share(join.sums.before_lane.x, join.sums.total.x);
        barrier();
        join.sums = sum_window(args, sum_up(pieces));
        list_pieces(args, pieces, join.sums);
    }
    // Each is compiled on its own.
    if (joined.is_held) {
        copy_pieces(args, join.sums, cursor, true, group.is_simple);
    } else {
        copy_pieces(args, join.sums, cursor, false, group.is_simple);
    }
}

FROXEL_METHOD_END
#endif
