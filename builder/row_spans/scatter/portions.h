// Spreads a heavy bin over many blocks. Lamps on flat ground put most of their items into a few rows at the horizon.
//
// A heavy group leaves out its heavy bins, and offers each in *portions*. Whoever takes one joins that stretch of the
// bin's items. If bins are cells, that is all. Otherwise it also counts the columns, and fill_portions makes the lists.
#ifndef FROXEL_ROW_SPANS_PORTIONS_H
#define FROXEL_ROW_SPANS_PORTIONS_H

#include "builder/row_spans/scatter/fill_columns.h"
#include "builder/row_spans/scatter/offers.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint least_portion_items = 4u * threads;
// On an H100, splitting a bin takes as long as so many more items for each thread.
FROXEL_CONST uint patience = bins_are_cells ? 48u : 12u;
FROXEL_CONST uint portion_bits = 8u;  // An offer has the portion's number in its bin, and above that the bin's.

FROXEL_SHARED bool any_portions;

FROXEL_DEVICE bool splits_bins(Args args) { return !has_depths && args.joining.splits_bins != 0u; }

// A heavy bin has more than half as many, so all portions of a job find a place among the offers.
FROXEL_DEVICE uint most_portion_items(Group group) {
    return max(group.job_items / (offer_places / 2u) + 1u, least_portion_items);
}

FROXEL_DEVICE bool is_heavy(Args args, Group group, Layout shares) {
    return splits_bins(args) && shares.total > most_portion_items(group) / 2u * 3u + patience * threads;
}

// Returns the members that stay with the group. If bins are cells, their lists start at `offset`.
FROXEL_DEVICE uint offer_portions(Args args, Group group, Layout shares, uint offset) {
    uint items = lane_share(shares.member_first, shares.total);
    bool is_offered = items > most_portion_items(group) / 2u;
    if (is_offered && warp_index() == 0u) {
        uint portions = divide_up(items, most_portion_items(group));
        uint first = uint(atomicAdd(args.portion_count.at[0], uint64_t(portions)));
        uint joined = bins_are_cells
                          ? offset + shares.member_first
                          : uint(atomicAdd(args.counters.at[spilled_counter], uint64_t(round_up(items, sector_words))));
        uint bin = (block_index() << member_bits) + lane_index() + 1u;
        FROXEL_KEEP_LOOP
        for (uint i = 0u; i < portions; ++i)
            make_offer(args, Offer(first + i, uvec2((bin << portion_bits) + i, joined)));
    }
    return ~warp_ballot(is_offered);
}

// The clerk calls this, late enough that other blocks have made their offers. A barrier must follow.
FROXEL_DEVICE bool sees_portions(Args args) {
    return splits_bins(args) && atomic_read(args.portion_count.at[0]) != uint64_t(0);
}

// Holds barriers.
FROXEL_DEVICE void join_portion(Args args, Group group, Offer offer) {
    uint number = offer.words.x & low_bits(portion_bits);
    uint bin = (offer.words.x >> portion_bits) - 1u;
    uint member = bin & low_bits(member_bits);
    group = group_of_block(args, group, bin >> member_bits);
    group.members = 1u << member;
    Join join = start_join(args, group);
    uint portions = divide_up(join.shares.total, most_portion_items(group));
    uint size = divide_up(join.shares.total, portions);
    Range wanted = Range(offer.words.y + number * size, offer.words.y + min((number + 1u) * size, join.shares.total));
    join_stretch(args, group, join, offer.words.y, wanted);
    if (bins_are_cells) return;

    memory_barrier();
    Fill fill = Fill(Joined(wanted.first, false), wanted.end - wanted.first, 0u);
    Counts counts = count_columns(args, fill, round_of(args, fill, Range(0u, fill.entry_count)));
    if (warp_index() == 0u) args.portion_columns.at[offer.place * warp_size + lane_index()] = Pair(counts.count);
    if (is_clerk()) {
        BinCells cells = cells_of(args, group.page, group.number, member);
        args.portions.at[offer.place] = Portion(wanted.first, fill.entry_count, counts.total, offer.place - number,
                                                portions, cells.first, cells.count);
    }
}

// Holds barriers.
FROXEL_DEVICE void take_portions(Args args, Group group) {
    barrier();
    bool is_looking = any_portions;
    FROXEL_KEEP_LOOP
    while (is_looking) {
        Offer offer = take_offer(args);
        is_looking = offer.place != no_offer;
        if (is_looking) join_portion(args, group, offer);
    }
}

FROXEL_METHOD_END
#endif
