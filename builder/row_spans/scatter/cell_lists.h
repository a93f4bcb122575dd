// The steps of make_lists where bins are cells, so that the joined items are the lists.
//
// The groups' lists follow each other, each from a whole sector on, so no block waits for its claim.
#ifndef FROXEL_ROW_SPANS_CELL_LISTS_H
#define FROXEL_ROW_SPANS_CELL_LISTS_H

#include "builder/row_spans/scatter/join_segments.h"
#include "builder/row_spans/scatter/portions.h"

FROXEL_METHOD_BEGIN

FROXEL_DEVICE uint indices_before(Group group, Layout shares) {
    return round_up(shares.before + group.number * sector_words, sector_words);
}

FROXEL_DEVICE bool lists_fit(Args args, Group group, Layout shares) {
    return agreed(
        indices_fit(args.job, group.earlier + indices_before(group, shares) + round_up(shares.total, sector_words)));
}

FROXEL_DEVICE uint first_index(Group group, Layout shares) {
    return uint(group.earlier) + indices_before(group, shares);
}

FROXEL_DEVICE void write_cells(Args args, Group group, Layout shares) {
    uint count = lane_share(shares.member_first, shares.total);
    if (warp_index() != block_warps - 1u) return;
    BinCells cell = cells_of(args, group.page, group.number, lane_index());
    if (cell.count > 0u) args.job.cells.at[cell.first] = Cell(first_index(group, shares) + shares.member_first, count);
}

struct Claim {
    uint room;
    uint64_t ticket;
};

// The last group claims for all.
FROXEL_DEVICE Claim claim_lists(Args args, Group group, Layout shares) {
    uint end = indices_before(group, shares) + round_up(shares.total, sector_words);
    uint room = block_index() + 1u == block_count() ? end : 0u;
    return Claim(room, is_clerk() ? claim_indices(args, room) : uint64_t(0));
}

FROXEL_DEVICE void finish_lists(Args args, Claim claim) {
    if (!is_clerk()) return;
    any_portions = sees_portions(args);
    settle_claim(args, claim.ticket, claim.room);
}

// Short pieces meet in the pool, so as to leave in whole sectors. Those that it cannot hold are long anyway.
FROXEL_DEVICE Claim list_segments(Args args, Group group, Pieces pieces, Segments segments) {
    Layout shares = segments.shares;
    Claim claim = claim_lists(args, group, shares);
    if (lists_fit(args, group, shares)) {
        bool is_held = shares.total <= args.joining.most_held_segments;
        write_cells(args, group, shares);
        join_segments(args, group, pieces, segments, Joined(is_held ? 0u : first_index(group, shares), is_held));
        if (is_held) {
            if (thread_index() < sector_words) pool_word(shares.total, thread_index()) = 0u;
            barrier();
            Quads quads = FROXEL_CAST(Quads, args.job.indices);
            FROXEL_UNROLL_BY(2)
            for (uint i = thread_index(); i < round_up(shares.total, sector_words) / 4u; i += threads)
                quads.at[first_index(group, shares) / 4u + i] = Quad(pool_quad(0u, i));
        }
    }
    return claim;
}

// Returns the members that stay with the group.
FROXEL_DEVICE uint offer_heavy_bins(Args args, Group group, Layout shares) {
    return lists_fit(args, group, shares) ? offer_portions(args, group, shares, first_index(group, shares)) : ~0u;
}

// `shares` include the heavy cells, whose lists keep their places among the others.
FROXEL_DEVICE Claim list_pieces(Args args, Group group, Join join, Layout shares) {
    join.shares = shares;
    Claim claim = claim_lists(args, group, shares);
    if (lists_fit(args, group, shares)) {
        write_cells(args, group, shares);
        finish_join(args, group, join, Joined(first_index(group, shares), false));
    }
    return claim;
}

FROXEL_METHOD_END
#endif
