// The general way to join a group's items, for any number of batches and segments of any length.
//
// The warps share the places that are to be filled, and each place looks up its piece. So the work is even, and the
// writes are in order, however the items are spread over the pieces.
#ifndef FROXEL_ROW_SPANS_JOIN_PIECES_H
#define FROXEL_ROW_SPANS_JOIN_PIECES_H

#include "builder/row_spans/scatter/windows.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint member_bits = 5u;
FROXEL_CONST uint words_in_flight = 4u;  // A warp loads so many before it uses the first.

// The sums of a window's items, and of its pieces that have any. Holds barriers.
FROXEL_DEVICE LaneSums sum_window(Args args, Group group, uvec2 own) {
    return sum_by_lane(uvec2(length_from(group, own.x), own.y), args.joining.pieces);
}

// The pieces that have items are listed in the pool: for each a shift from places to items and a tag of its first light
// and its member, and behind those their first places.
FROXEL_DEVICE uint first_places(Args args, LaneSums sums) { return args.joining.pieces + 2u * sums.total.y; }

// Holds barriers.
FROXEL_DEVICE void note_pieces(Args args, Group group, Pieces pieces, LaneSums sums) {
    barrier();
    end_starts(first_places(args, sums), sums.total.y);
    uvec2 before = sums.before;
    FROXEL_UNROLL
    for (uint i = 0u; i < most_warp_batches; ++i) {
        if (i < pieces.batches) {
            uint start = loaded_half(pieces.loaded[i], pieces.key);
            uint count = length_from(group, start);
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

// Copies the items at some places of the listed pieces. The lane's member goes on from `cursor`. In a simple
// group all members follow on each other, so their shifts are the same.
FROXEL_DEVICE void copy_pieces(Args args, Group group, LaneSums sums, Range places, uint cursor, bool is_held) {
    Range share = warp_share(places);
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
                uint shift = group.is_simple ? member_shift : warp_read(member_shift, tags[i]);
                if (place < share.end) put_item(args, is_held, place + shift, items[i], tags[i] >> member_bits);
            }
        }
    }
}

// A join that has listed its first window's pieces.
struct Join {
    Window window;
    LaneSums sums;
    Layout shares;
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
        own += sum_up(group, pieces_in(args, group, window)).x;
    }
    return own;
}

// Starts a join from the first window and its pieces. Holds barriers.
FROXEL_DEVICE Join start_join(Args args, Group group, Window first, Pieces pieces) {
    Join join;
    join.window = first;
    uvec2 own = sum_up(group, pieces);
    uint starts = all_starts(args, group, join.window, own.x);
    if (lane_index() == 0u) warp_words[warp_index()] = starts;
    join.sums = sum_window(args, group, own);
    LaneSums whole = join.sums;
    if (!is_last(args, group, join.window)) {
        barrier();
        whole = sum_window(args, group, uvec2(starts, 0u));
    }
    join.shares = Layout(whole.before_lane.x, whole.total.x, 0u);
    FROXEL_UNROLL
    for (uint warp = 0u; warp < block_warps; warp += warp_size)
        join.shares.before += warp_sum(warp_words[warp + lane_index()]);
    note_pieces(args, group, pieces, join.sums);
    return join;
}

// Holds barriers.
FROXEL_DEVICE Join start_join(Args args, Group group) {
    Window first = window_at(args, group, Cursor(0u, 0u));
    return start_join(args, group, first, pieces_in(args, group, first));
}

// Lists the pieces of the join's window, once those of the one before are copied. Holds barriers.
FROXEL_DEVICE LaneSums list_window(Args args, Group group, Pieces pieces) {
    barrier();
    LaneSums sums = sum_window(args, group, sum_up(group, pieces));
    note_pieces(args, group, pieces, sums);
    return sums;
}

FROXEL_DEVICE void finish_join(Args args, Group group, Join join, Joined joined) {
    uint cursor = joined.first + join.shares.member_first;
    FROXEL_KEEP_LOOP
    while (!is_last(args, group, join.window)) {
        join.window = window_at(args, group, join.window.next);
        Pieces pieces = pieces_in(args, group, join.window);  // They arrive during the copy.
        copy_pieces(args, group, join.sums, Range(0u, join.sums.total.x), cursor, !bins_are_cells && joined.is_held);
        cursor += lane_share(join.sums.before_lane.x, join.sums.total.x);
        join.sums = list_window(args, group, pieces);
    }
    // Each is compiled on its own.
    if (!bins_are_cells && joined.is_held) {
        copy_pieces(args, group, join.sums, Range(0u, join.sums.total.x), cursor, true);
    } else {
        copy_pieces(args, group, join.sums, Range(0u, join.sums.total.x), cursor, false);
    }
}

// Joins a single member, whose items would go from `first` on. It copies only those for the `wanted` places.
FROXEL_DEVICE void join_stretch(Args args, Group group, Join join, uint first, Range wanted) {
    FROXEL_KEEP_LOOP
    while (first < wanted.end) {
        uint end = first + join.sums.total.x;
        if (wanted.first < end) {
            Range places = Range(max(wanted.first, first) - first, min(wanted.end, end) - first);
            copy_pieces(args, group, join.sums, places, first, false);
        }
        if (end < wanted.end) {
            join.window = window_at(args, group, join.window.next);
            join.sums = list_window(args, group, pieces_in(args, group, join.window));
        }
        first = end;
    }
}

FROXEL_METHOD_END
#endif
