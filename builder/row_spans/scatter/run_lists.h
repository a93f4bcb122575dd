// The steps of make_lists where bins are wider than a cell, so that the joined entries must be sorted by column.
#ifndef FROXEL_ROW_SPANS_RUN_LISTS_H
#define FROXEL_ROW_SPANS_RUN_LISTS_H

#include "builder/row_spans/scatter/join_segments.h"
#include "builder/row_spans/scatter/portions.h"
#include "shaders/shared/visible_cells.h"

FROXEL_METHOD_BEGIN

FROXEL_SHARED uint first_spilled;
FROXEL_SHARED uint group_offset;
FROXEL_SHARED BinCells member_cells[warp_size];

// A barrier must follow.
FROXEL_DEVICE void find_member_cells(Args args, Group group) {
    if (warp_index() == block_warps - 1u)
        member_cells[lane_index()] = cells_of(args, group.page, group.number, lane_index());
}

// It holds a barrier if the entries must be spilled.
FROXEL_DEVICE Fill place_entries(Args args, Layout shares, uint most_held) {
    Joined joined = Joined(args.joining.entries, shares.total <= most_held);
    if (joined.is_held) {
        if (thread_index() < warp_size) pool_word(joined.first, shares.total + thread_index()) = empty_entry;
    } else {
        // There is room, as no item is in two groups.
        if (is_clerk())
            first_spilled = uint(add_to_counter(args, spilled_counter, uint64_t(round_up(shares.total, sector_words))));
        barrier();
        joined.first = first_spilled;
    }
    return Fill(joined, shares.total, shares.member_first);
}

// A warp writes the cells of one member.
FROXEL_DEVICE void write_cells(Args args) {
    uint member = warp_index();
    if (member >= args.paging.members) return;
    BinCells cells = member_cells[member];
    FROXEL_UNROLL
    for (uint side = 0u; side < 2u; ++side) {
        uint column = side * warp_size + lane_index();
        uint first = pool_word(member * most_columns, column);
        uint end = pool_word((member + 1u) * most_columns, column);
        uint cell = cells.first + column * (rows_are_tiles ? uint(args.job.grid.x.count * args.job.grid.y.count) : 1u);
        // A run of slices may cross cells with no geometry. Those stay as find_patches left them.
        if (column < cells.count && (!rows_are_tiles || (first < end && holds_geometry(args.job.depths.at[cell]))))
            args.job.cells.at[cell] = Cell(group_offset + first, end - first);
    }
}

// The entries must have been put in their places. Holds barriers.
FROXEL_DEVICE void finish_lists(Args args, Fill fill) {
    memory_barrier();
    Round whole = round_of(args, fill, Range(0u, fill.entry_count));
    Counts all = count_columns(args, fill, whole);
    uint room = round_up(all.total, sector_words);
    uint64_t claim = is_clerk() ? claim_indices(args, room) : uint64_t(0);
    bool has_portions = is_clerk() && sees_portions(args);
    // Members that start after the last entry keep these.
    if (warp_index() <= args.paging.members) set_bounds(warp_index(), all.first + all.count);
    barrier();
    bool is_one_round = fits_stage(args, whole, all) && FROXEL_IS_NULL(args.whole_lights);
    if (is_one_round) {
        if (thread_index() < sector_words) set_pool_short(whole.stage, all.total + thread_index(), 0u);
        stage_round(fill, whole, all, all.first);
    }
    if (is_clerk()) {
        uint64_t offset = settle_claim(args, claim, room);
        any_portions = has_portions;
        group_offset = indices_fit(args.job, offset + room) ? uint(offset) : no_room;
    }
    barrier();
    if (group_offset == no_room) return;
    if (is_one_round) {
        write_stage(args, whole, room, group_offset);
    } else if (room > 0u) {
        fill_in_rounds(args, fill, float(all.total) / float(fill.entry_count), all.first, group_offset);
    }
    write_cells(args);
}

FROXEL_DEVICE Fill list_segments(Args args, Group group, Pieces pieces, Segments segments) {
    Fill fill = place_entries(args, segments.shares, args.joining.most_held_segments);
    join_segments(args, group, pieces, segments, fill.joined);
    return fill;
}

// Returns the members that stay with the group.
FROXEL_DEVICE uint offer_heavy_bins(Args args, Group group, Layout shares) {
    return offer_portions(args, group, shares, 0u);
}

// Heavy bins count as empty here, and fill_portions writes their cells again.
FROXEL_DEVICE Fill list_pieces(Args args, Group group, Join join, FROXEL_UNUSED Layout shares) {
    Fill fill = place_entries(args, join.shares, args.joining.most_held_pieces);
    finish_join(args, group, join, fill.joined);
    return fill;
}

FROXEL_METHOD_END
#endif
