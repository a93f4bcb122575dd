// 2 of 2. A block a group: joins the pieces of its bins, and makes the lists of their cells.
#include "builder/row_spans/scatter/fill_columns.h"
#include "shaders/shared/visible_cells.h"

FROXEL_METHOD_BEGIN

#ifdef KERNEL_cells

// The groups' lists follow each other, each from a whole sector on, so no block waits for its claim. The last group
// claims for all.
FROXEL_DEVICE void make_lists(Args args, Group group, Join join) {
    uint before = round_up(join.before + group.number * sector_words, sector_words);
    bool fits = indices_fit(args.job, group.earlier + before + join.total);
    uint offset = uint(group.earlier) + before;
    uint count = lane_share(join.member_first, join.total);
    if (warp_index() == block_warps - 1u) {
        BinCells cell = cells_of(args, group.page, group.number, lane_index());
        if (fits && cell.count > 0u) args.job.cells.at[cell.first] = Cell(offset + join.member_first, count);
    }
    uint room = block_index() + 1u == block_count() ? round_up(before + join.total, sector_words) : 0u;
    uint64_t claim = is_clerk() ? claim_indices(args, room) : uint64_t(0);
    if (fits) finish_join(args, group, join, Joined(offset, false));
    if (is_clerk()) settle_claim(args, claim, room);
}

#else

FROXEL_SHARED uint first_spilled;
FROXEL_SHARED uint group_offset;
FROXEL_SHARED BinCells member_cells[warp_size];

// Holds barriers.
FROXEL_DEVICE Fill join_entries(Args args, Group group, Join join) {
    Joined joined = Joined(args.joining.entries, join.total <= args.joining.most_held);
    if (joined.is_held) {
        if (thread_index() < warp_size) pool_word(joined.first, join.total + thread_index()) = empty_entry;
    } else {
        // There is room, as no item is in two groups.
        if (is_clerk())
            first_spilled = uint(add_to_counter(args, spilled_counter, uint64_t(round_up(join.total, sector_words))));
        barrier();
        joined.first = first_spilled;
    }
    finish_join(args, group, join, joined);
    memory_barrier();
    return Fill(joined, join.total, join.member_first);
}

// A warp a member.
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

FROXEL_DEVICE void make_lists(Args args, Group group, Join join) {
    Fill fill = join_entries(args, group, join);
    Round whole = round_of(args, fill, Range(0u, fill.entry_count));
    Counts all = count_columns(args, fill, whole);
    uint room = round_up(all.total, sector_words);
    uint64_t claim = is_clerk() ? claim_indices(args, room) : uint64_t(0);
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
        group_offset = indices_fit(args.job, offset + room) ? uint(offset) : no_room;
    }
    barrier();
    if (group_offset == no_room) return;
    if (is_one_round) {
        write_stage(args, whole, room, group_offset);
    } else if (room > 0u) {
        fill_in_rounds(args, fill, whole, all, group_offset);
    }
    write_cells(args);
}

#endif

FROXEL_DEVICE void run(Args args) {
    Group group =
        Group(bins_are_cells ? 0u : block_index() >> args.paging.group_shift,
              block_index() & low_bits(args.paging.group_shift), 0u, false, args.counters.at[earlier_counter]);
    // Most jobs have no extras, so the tables are read as if there were none while the counters are on their way.
    uint64_t items = args.counters.at[items_counter];
    uint64_t extras = args.counters.at[extras_counter];
    bool was_sifted = has_depths && !FROXEL_IS_NULL(args.kept_counts);
    uint chunks = was_sifted ? args.kept_counts.at[args.sifting.stretches] : args.sorting.chunks;
    if (was_sifted) args.sorting.chunks = args.sifting.least_chunks;
    Window first = window_at(args, group, Cursor(0u, 0u));
    Pieces pieces = pieces_in(args, group, first);
    if (chunks != args.sorting.chunks) {
        args.sorting.chunks = chunks;
        first = window_at(args, group, Cursor(0u, 0u));
        pieces = pieces_in(args, group, first);
    }
#ifndef KERNEL_cells
    if (warp_index() == block_warps - 1u)
        member_cells[lane_index()] = cells_of(args, group.page, group.number, lane_index());
#endif
    // The room beyond the job's own is for the chunks' plain lights, and does not count.
    uint64_t plain_room = uint64_t(args.item_capacity - args.job.entry_capacity);
    if (items > plain_room && !entries_fit(args.job, items - plain_room)) {
        barrier();
        if (is_clerk()) claim_and_settle(args, 0u);
    } else if (extras == uint64_t(0) && is_last(args, group, first)) {
        group.is_simple = true;
        make_lists(args, group, start_join(args, group, pieces));
    } else {
        group.extras = uint(extras);
        make_lists(args, group, start_join(args, group, pieces));
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
