// Finds a group's pieces, a *window* of batches at a time, in the order of their lights.
//
// A lane is a member of the group, and a warp takes a few batches of the window.
#ifndef FROXEL_ROW_SPANS_WINDOWS_H
#define FROXEL_ROW_SPANS_WINDOWS_H

#include "builder/row_spans/scatter/group.h"

FROXEL_METHOD_BEGIN

// A part of a chunk of the page.
struct Cursor {
    uint chunk;
    uint part;
};

struct Window {
    uint first_chunk;
    uint batches;
    Cursor next;
};

// A thread's pieces, one for each of its warp's batches.
struct Pieces {
    uint batches;
    Batch batch;  // The first lanes have one each.
    uint key;
    uint loaded[most_warp_batches];  // Where each starts, from load_half.
};

FROXEL_SHARED uint window_batches[block_warps * most_warp_batches];  // It is used only where there are extras.
FROXEL_SHARED Cursor window_end;

FROXEL_DEVICE bool is_last(Args args, Group group, Window window) {
    return group.is_simple || window.next.chunk == args.sorting.chunks;
}

// Holds barriers if there are extras.
FROXEL_DEVICE Window window_at(Args args, Group group, Cursor from) {
    uint size = block_warps * args.joining.warp_batches;
    uint chunks_left = args.sorting.chunks - from.chunk;
    if (group.extras == 0u)
        return Window(from.chunk, min(chunks_left, size), Cursor(from.chunk + min(chunks_left, size), 0u));

    // A thread a chunk. One more than can fit tells where the next window starts.
    uint chunk = from.chunk + thread_index();
    uint first_batch = group.page * args.sorting.chunks + chunk;
    Chunk own = thread_index() < min(chunks_left, size + 1u) ? args.chunks.at[first_batch] : Chunk(0u, 0u);
    uint part = thread_index() == 0u ? from.part : 0u;
    barrier();
    uvec2 sums = sum_threads(own.parts - part);
    uint before_extras = all_chunks(args) + own.first_extra - 1u;
    FROXEL_KEEP_LOOP
    for (uint place = sums.x; part < own.parts && place <= size; ++place, ++part) {
        if (place < size) window_batches[place] = part == 0u ? first_batch : before_extras + part;
        if (place == size) window_end = Cursor(chunk, part);
    }
    barrier();
    if (sums.y > size) return Window(from.chunk, size, window_end);
    return Window(from.chunk, sums.y, Cursor(args.sorting.chunks, 0u));
}

FROXEL_DEVICE Pieces pieces_in(Args args, Group group, Window window) {
    uint share = divide_up(window.batches, block_warps);
    uint first = min(warp_uniform(warp_index()) * share, window.batches);
    Pieces pieces;
    pieces.batches = min(share, window.batches - first);
    pieces.batch = Batch(0u, 0u);
    uint number = group.page * args.sorting.chunks + window.first_chunk + first + lane_index();
    if (lane_index() < pieces.batches) {
        if (group.extras > 0u) number = window_batches[first + lane_index()];
        pieces.batch = args.batches.at[number];
    }
    uint table = table_of(args, number);
    pieces.key = key_of_lane(args, group);
    FROXEL_UNROLL
    for (uint i = 0u; i < most_warp_batches; ++i) pieces.loaded[i] = 0u;
    FROXEL_UNROLL
    for (uint i = 0u; i < most_warp_batches; ++i) {
        if (i < pieces.batches) pieces.loaded[i] = load_half(args.tables, warp_read(table, i) + pieces.key);
    }
    return pieces;
}

// Returns the length of a piece, given its start.
FROXEL_DEVICE uint length_from(Group group, uint start) {
    bool is_joined = group.is_simple || (group.members & bit_at(lane_index())) != 0u;
    return warp_read(start, min(lane_index() + (is_joined ? 1u : 0u), warp_size - 1u)) - start;
}

// Returns the sum of the starts of a thread's pieces, and how many of them have items.
FROXEL_DEVICE uvec2 sum_up(Group group, Pieces pieces) {
    uvec2 sums = uvec2(0u);
    FROXEL_UNROLL
    for (uint i = 0u; i < most_warp_batches; ++i) {
        if (i < pieces.batches) {
            uint start = loaded_half(pieces.loaded[i], pieces.key);
            sums += uvec2(start, min(length_from(group, start), 1u));
        }
    }
    return sums;
}

FROXEL_METHOD_END
#endif
