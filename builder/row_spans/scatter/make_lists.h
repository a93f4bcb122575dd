// This follows sort_chunks. A block joins the items of one group's bins, and makes their cells' lists. It then helps
// with any heavy bins of other groups.
#ifdef KERNEL_cells
#include "builder/row_spans/scatter/cell_lists.h"
#define Unfinished Claim
#else
#include "builder/row_spans/scatter/run_lists.h"
#define Unfinished Fill
#endif

FROXEL_METHOD_BEGIN

FROXEL_DEVICE Group as_simple(Group group) {
    return Group(group.page, group.number, ~0u, group.job_items, 0u, true, group.earlier);
}

// `shares` are known if the group's segments were measured, and else empty. Holds barriers.
FROXEL_DEVICE Unfinished join_by_pieces(Args args, Group group, bool is_simple, Window first, Pieces pieces,
                                        Layout shares) {
    Join join;
    if (!is_simple) {
        if (group.extras > 0u) {
            first = window_at(args, group, Cursor(0u, 0u));
            pieces = pieces_in(args, group, first);
        }
        join = start_join(args, group, first, pieces);
        shares = join.shares;
    } else if (!is_heavy(args, group, shares)) {
        join = start_join(args, as_simple(group), first, pieces);
        shares = join.shares;
    }
    Unfinished lists;
    if (is_simple && !is_heavy(args, group, shares)) {
        lists = list_pieces(args, as_simple(group), join, shares);
    } else {
        if (is_heavy(args, group, shares)) {
            group.members = offer_heavy_bins(args, group, shares);
            barrier();
            join = start_join(args, group);
        }
        lists = list_pieces(args, group, join, shares);
    }
    return lists;
}

// Joins the group's items in the quickest way that suits them. `pieces` are those of the `first` window if there are
// no extras. Holds barriers.
FROXEL_DEVICE Unfinished join_group(Args args, Group group, Window first, Pieces pieces) {
    bool is_simple = agreed(group.extras == 0u && is_last(args, group, first));
    Segments segments;
    segments.shares = Layout(0u, 0u, 0u);
    bool takes_segments = is_simple && has_segments(first);
    if (takes_segments) {
        segments = measure_segments(args, pieces);
        takes_segments = agreed(are_even(segments) && !is_heavy(args, group, segments.shares));
        if (!takes_segments) barrier();
    }
    return takes_segments ? list_segments(args, as_simple(group), pieces, segments)
                          : join_by_pieces(args, group, is_simple, first, pieces, segments.shares);
}

FROXEL_DEVICE void run(Args args) {
    Group group =
        group_of_block(args, Group(0u, 0u, ~0u, 0u, 0u, false, args.counters.at[earlier_counter]), block_index());
    // Most jobs have no extras, so the tables are read as if there were none while the counters are on their way.
    uint64_t items = args.counters.at[items_counter];
    uint64_t extras = args.counters.at[extras_counter];
    uint chunks = was_sifted(args) ? args.kept_counts.at[args.sifting.stretches] : args.sorting.chunks;
    if (was_sifted(args)) args.sorting.chunks = args.sifting.least_chunks;
    Window first = window_at(args, group, Cursor(0u, 0u));
    Pieces pieces = pieces_in(args, group, first);
    if (chunks != args.sorting.chunks) {
        args.sorting.chunks = chunks;
        first = window_at(args, group, Cursor(0u, 0u));
        pieces = pieces_in(args, group, first);
    }
#ifndef KERNEL_cells
    find_member_cells(args, group);
#endif
    // The room beyond the job's own is for the chunks' plain lights, and does not count.
    uint64_t plain_room = uint64_t(args.item_capacity - args.job.entry_capacity);
    if (items > plain_room && !entries_fit(args.job, items - plain_room)) {
        barrier();
        if (is_clerk()) claim_and_settle(args, 0u);
    } else {
        group.job_items = uint(items);
        group.extras = uint(extras);
        finish_lists(args, join_group(args, group, first, pieces));
        if (splits_bins(args)) take_portions(args, group);
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
