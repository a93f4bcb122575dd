// The quick way to join a group's items. In each batch they lie together, as a *segment*, and a warp moves the segments
// of its few batches straight to their places. That serves where one window has all batches, and no segment is long.
#ifndef FROXEL_ROW_SPANS_JOIN_SEGMENTS_H
#define FROXEL_ROW_SPANS_JOIN_SEGMENTS_H

#include "builder/row_spans/scatter/windows.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint warp_segments = 8u;
FROXEL_CONST uint segment_step = 4u;   // The loops take so many at a time, of which some may be empty.
FROXEL_CONST uint patient_words = 6u;  // Copying so many takes as long as starting the other way does.

// These are one warp's segments. Their places count among the items of all batches.
struct Segments {
    uint place[warp_segments];  // The lane's next item lies here.
    uint end[warp_segments];
    uint item[warp_segments];
    uint shift[warp_segments];  // From the places of the lane's member to where its items go.
    uint longest;
    uint all_longest;  // This is the longest segment of any warp.
    uint warp_first;   // Where the warp's items go on among those of the lane's member.
    Layout shares;
};

// An item must tell its member, and one for visible cells has no room for that.
FROXEL_DEVICE bool has_segments(Window window) { return !has_depths && window.batches <= warp_segments * block_warps; }

FROXEL_DEVICE bool has_step(Pieces pieces, uint step) { return step == 0u || step < pieces.batches; }

// Where the piece of the lane's member starts among the items of all batches.
FROXEL_DEVICE uint piece_first(Pieces pieces, uint i) {
    return warp_read(pieces.batch.first_item, i) + loaded_half(pieces.loaded[i], pieces.key);
}

// Sums a value over the warps for each lane. Returns the sum before this warp in x, and the total in y. Holds barriers.
FROXEL_DEVICE uvec2 sum_for_lane(Args args, uint value) {
    const uint stride = block_warps + 1u;  // It is odd, which spreads a warp over the banks.
    uint sums = args.joining.borrowed;
    pool_word(sums, lane_index() * stride + warp_index()) = value;
    barrier();
    if (warp_size == block_warps || warp_index() < warp_size) {
        uint total = 0u;
        FROXEL_UNROLL
        for (uint first = 0u; first < block_warps; first += warp_size) {
            uint place = warp_index() * stride + first + lane_index();
            uint own = pool_word(sums, place);
            uint through = total + warp_running_sum(own);
            pool_word(sums, place) = through - own;
            total = warp_last(through);
        }
        if (lane_index() == 0u) pool_word(sums, warp_index() * stride + block_warps) = total;
    }
    barrier();
    return uvec2(pool_word(sums, lane_index() * stride + warp_index()),
                 pool_word(sums, lane_index() * stride + block_warps));
}

// A member's starts, summed over the batches, are its offset among the page's items. The first items are loaded while
// these sums are made. Holds barriers.
FROXEL_DEVICE Segments measure_segments(Args args, Pieces pieces) {
    Segments segments;
    segments.longest = segments.all_longest = 0u;
    FROXEL_UNROLL
    for (uint i = 0u; i < warp_segments; ++i)
        segments.place[i] = segments.end[i] = segments.item[i] = segments.shift[i] = 0u;
    uint starts = 0u;
    FROXEL_UNROLL
    for (uint step = 0u; step < warp_segments; step += segment_step) {
        if (has_step(pieces, step)) {
            FROXEL_UNROLL
            for (uint i = step; i < step + segment_step; ++i) {
                starts += loaded_half(pieces.loaded[i], pieces.key);
                uint own = piece_first(pieces, i);
                uint first = warp_read(own, 0u);
                segments.place[i] = first + lane_index();
                segments.end[i] = warp_last(own);
                if (segments.place[i] < segments.end[i]) segments.item[i] = args.items.at[segments.place[i]];
                segments.longest = max(segments.longest, segments.end[i] - first);
            }
        }
    }
    if (lane_index() == 0u) warp_words[warp_index()] = segments.longest;
    uvec2 sums = sum_for_lane(args, starts);
    segments.warp_first = warp_read(sums.x, lane_index() + 1u) - sums.x;
    uint before = warp_read(sums.y, 0u);
    segments.shares = Layout(sums.y - before, warp_last(sums.y) - before, before);
    FROXEL_UNROLL
    for (uint first = 0u; first < block_warps; first += warp_size)
        segments.all_longest = max(segments.all_longest, warp_max(warp_words[first + lane_index()]));
    return segments;
}

// Whether the slowest warp would be done sooner than join_pieces.h, which shares the work evenly.
FROXEL_DEVICE bool are_even(Segments segments) {
    return segments.all_longest <= patient_words * warp_size + segments.shares.total / (2u * block_warps);
}

// Moves a word of one segment to its places, and loads the next.
FROXEL_DEVICE void move_word(Args args, Group group, FROXEL_INOUT(Segments) segments, uint i, uint first_light,
                             bool is_held) {
    uint member = (segments.item[i] >> item_key_shift) - group.number * args.paging.members;
    uint place = segments.place[i] + warp_read(segments.shift[i], member);
    bool exists = segments.place[i] < segments.end[i];
    uint spare = args.joining.pool_words - threads + thread_index();  // Storing there costs less than a branch.
    if (exists || is_held)
        put_item(args, is_held, exists ? place : spare, segments.item[i], first_light + i * args.sorting.chunk_lights);
    segments.place[i] += warp_size;
    if (segments.place[i] < segments.end[i]) segments.item[i] = args.items.at[segments.place[i]];
}

// The loop over the segments is the inner one, so that a load is in flight for each.
FROXEL_DEVICE void copy_segments(Args args, Group group, Pieces pieces, Segments segments, bool is_held) {
    uint first_light = warp_read(pieces.batch.first_light, 0u);
    FROXEL_KEEP_LOOP
    for (uint done = 0u; done < warp_uniform(segments.longest); done += warp_size) {
        FROXEL_UNROLL
        for (uint step = 0u; step < warp_segments; step += segment_step) {
            if (has_step(pieces, step)) {
                FROXEL_UNROLL
                for (uint i = step; i < step + segment_step; ++i)
                    move_word(args, group, segments, i, first_light, is_held);
            }
        }
    }
}

FROXEL_DEVICE void join_segments(Args args, Group group, Pieces pieces, Segments segments, Joined joined) {
    uint cursor = joined.first + segments.shares.member_first + segments.warp_first;
    FROXEL_UNROLL
    for (uint step = 0u; step < warp_segments; step += segment_step) {
        if (has_step(pieces, step)) {
            FROXEL_UNROLL
            for (uint i = step; i < step + segment_step; ++i) {
                uint own = piece_first(pieces, i);
                segments.shift[i] = cursor - own;
                cursor = segments.shift[i] + warp_read(own, lane_index() + 1u);
            }
        }
    }
    // Each is compiled on its own.
    if (agreed(joined.is_held)) {
        copy_segments(args, group, pieces, segments, true);
    } else {
        copy_segments(args, group, pieces, segments, false);
    }
}

FROXEL_METHOD_END
#endif
