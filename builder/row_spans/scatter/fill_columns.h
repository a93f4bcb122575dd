// Turns a group's entries into its lists, by a stable counting sort on the column.
//
// The entries come by member and then by light, so they leave by column, member and light, which keeps each cell's list
// together. Their numbers are put in order on a *stage*, as many entries a *round* as it has room for, so that lights
// reach device memory in whole sectors. In a uvec2, x is for the column 2 * lane and y for the next.
//
//     pool   | bounds | entries | stage, whose end the join's pieces and the tallies borrow |
#ifndef FROXEL_ROW_SPANS_FILL_COLUMNS_H
#define FROXEL_ROW_SPANS_FILL_COLUMNS_H

#include "builder/row_spans/scatter/join_pieces.h"
// This needs Args, so it must come second.
#include "builder/row_spans/place_runs.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint most_columns = 2u * warp_size;
FROXEL_CONST float stage_filling = 0.9f;  // What a round aims at. One that overflows is counted again.

struct Fill {
    Joined joined;
    uint entry_count;
    uint member_first;  // The first entry of the lane's member.
};

// Some of the entries, and where they and their stage lie in the pool.
struct Round {
    Range entries;
    uint array;  // Entry number n of the group is its word n - entries.first.
    uint stage;
    Range share;  // This is the warp's share, counted from the first entry.
};

// The bounds are [member][column], with one member more: where each list starts among the group's indices.
FROXEL_DEVICE void set_bounds(uint member, uvec2 bounds) {
    set_pool_pair(0u, member * warp_size + lane_index(), bounds);
}

// The first entries are the nearest, which have the longest runs. So the shares grow over the first warps.
FROXEL_DEVICE uint weight_before(uint warp) {
    const uint growing = 8u;
    uint early = min(warp, growing);
    return early * (early + 1u) / 2u + (warp - early) * growing;
}

FROXEL_DEVICE Range share_of(uint count) {
    float words_each = float(divide_up(count, warp_size)) * (1.0f / float(weight_before(block_warps)));
    uint warp = warp_index();
    uint first = uint(words_each * float(weight_before(warp))) * warp_size;
    uint end = warp == block_warps - 1u ? count : uint(words_each * float(weight_before(warp + 1u))) * warp_size;
    return Range(warp_uniform(first), warp_uniform(end));
}

FROXEL_DEVICE Round round_of(Args args, Fill fill, Range entries) {
    uint words = fill.joined.is_held ? fill.entry_count : entries.end - entries.first;
    return Round(entries, args.joining.entries + (fill.joined.is_held ? entries.first : 0u),
                 args.joining.entries + round_up(words, 32u), share_of(entries.end - entries.first));
}

FROXEL_DEVICE uint stage_size(Args args, Round round) {
    return (max(args.joining.pool_words, round.stage) - round.stage) * shorts_per_word;
}

// The lights that some entries put into each column.
struct Counts {
    uvec2 first;  // Each column starts here when they are laid end to end.
    uvec2 count;
    uvec2 warp_first;  // Where this warp's share goes on.
    uint total;        // It saturates.
};

// Tallies where runs start and end, since adding 1 is the atomic that the hardware does best.
FROXEL_DEVICE void tally(uint tallies, uint entry) {
    Columns run = columns_of(entry);
    atomicAdd(pool_word(tallies, run.first), 1u);
    atomicAdd(pool_word(tallies + most_columns, run.last), 1u);
}

// Brings spilled entries into the pool on the way, if they fit. It holds barriers, and another must come before the
// stage is written.
FROXEL_DEVICE Counts count_columns(Args args, Fill fill, Round round) {
    uint tallies = args.joining.borrowed + 2u * most_columns * warp_index();
    set_pool_quad(tallies, lane_index(), uvec4(0u));
    warp_barrier();
    Range share = round.share;
    if (fill.joined.is_held) {
        FROXEL_UNROLL_BY(2)
        for (uint first = share.first; first < share.end; first += warp_size)
            tally(tallies, pool_word(round.array, first + lane_index()));
    } else {
        FROXEL_KEEP_LOOP
        for (uint first = share.first + lane_index(); first - lane_index() < share.end;
             first += words_in_flight * warp_size) {
            uint entries[words_in_flight];
            FROXEL_UNROLL
            for (uint i = 0u; i < words_in_flight; ++i) {
                uint number = first + i * warp_size;
                entries[i] = number < share.end ? args.spilled.at[fill.joined.first + round.entries.first + number]
                                                : empty_entry;
            }
            FROXEL_UNROLL
            for (uint i = 0u; i < words_in_flight; ++i) {
                if (first - lane_index() + i * warp_size < share.end) {
                    if (round.stage <= args.joining.borrowed)
                        pool_word(round.array, first + i * warp_size) = entries[i];
                    tally(tallies, entries[i]);
                }
            }
        }
    }
    warp_barrier();
    uvec2 starts = pool_pair(tallies, lane_index());
    uvec2 ends = pool_pair(tallies + most_columns, lane_index());
    uint open = warp_running_sum(starts.x + starts.y - ends.x - ends.y);
    LaneSums sums =
        sum_by_lane(uvec2(open + ends.y - starts.y + ends.x, open + ends.y), args.joining.borrowed + 4u * threads);

    Counts counts;
    counts.count = uvec2(lane_share(sums.before_lane.x, sums.total.x), lane_share(sums.before_lane.y, sums.total.y));
    counts.first = uvec2(sums.before_lane.x + sums.before_lane.y) + uvec2(0u, counts.count.x);
    counts.warp_first = counts.first + sums.before - sums.before_lane;
    counts.total = sums.total.x + sums.total.y;
    if (!fill.joined.is_held &&
        warp_sum(counts.count.x / most_columns + counts.count.y / most_columns) > (1u << 31) / most_columns)
        counts.total = 0u - sector_words;
    return counts;
}

FROXEL_DEVICE bool fits_stage(Args args, Round round, Counts counts) {
    return round.stage <= args.joining.borrowed && counts.total < stage_size(args, round) - sector_words;
}

// Stages a round's entries, and notes the bounds of the members that start in it. Its lists go on from `cursors`.
FROXEL_DEVICE void stage_round(Fill fill, Round round, Counts counts, uvec2 cursors) {
    Range share = round.share;
    uvec2 places = counts.warp_first + round.stage * shorts_per_word;
    uvec2 to_lists = cursors - counts.first - round.stage * shorts_per_word;
    uint member_first = fill.member_first - round.entries.first;
    uint member_word = member_first < share.end ? member_first - member_first % warp_size : ~0u;
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end; first += warp_size) {
        Columns run = columns_of(pool_word(round.array, first + lane_index()));
        uvec2 holders = holders_of(run);
        FROXEL_KEEP_LOOP
        for (uint members = warp_ballot(member_word == first); members != 0u; members &= members - 1u) {
            uint member = lowest_bit(members);
            uint earlier = low_bits(warp_read(member_first, member) - first);
            set_bounds(member,
                       places + to_lists + uvec2(count_bits(holders.x & earlier), count_bits(holders.y & earlier)));
        }
        places = place_runs(run, first, holders, places);
    }
}

FROXEL_DEVICE uint light_of(Round round, uint number) { return pool_word(round.array, number) & low_bits(run_shift); }

// Copies the only round to the lists. The stage must be padded to a whole sector.
FROXEL_DEVICE void write_stage(Args args, Round round, uint count, uint offset) {
    Quads quads = FROXEL_CAST(Quads, args.job.indices);
    FROXEL_UNROLL_BY(2)
    for (uint i = thread_index(); i < count / 4u; i += threads) {
        uvec4 numbers = four_pool_shorts(round.stage, i);
        quads.at[offset / 4u + i] = Quad(uvec4(light_of(round, numbers.x), light_of(round, numbers.y),
                                               light_of(round, numbers.z), light_of(round, numbers.w)));
    }
}

// Copies one of several rounds to the lists, which go on from `cursors`. A warp takes the columns that meet its share
// of the stage.
FROXEL_DEVICE void write_round(Args args, Fill fill, Round round, Counts counts, uvec2 cursors) {
    Range share = warp_share(Range(0u, counts.total));
    FROXEL_UNROLL
    for (int side = 0; side < 2; ++side) {
        Range own =
            Range(max(counts.first[side], share.first), min(counts.first[side] + counts.count[side], share.end));
        uint own_shift = cursors[side] - counts.first[side];
        FROXEL_KEEP_LOOP
        for (uint lanes = warp_ballot(own.first < own.end); lanes != 0u; lanes &= lanes - 1u) {
            uint lane = lowest_bit(lanes);
            uint shift = warp_read(own_shift, lane);
            uint first = warp_read(own.first, lane) + shift;
            uint end = warp_read(own.end, lane) + shift;
            uint place = first - first % sector_words + lane_index();
            while (place < first) place += warp_size;
            FROXEL_UNROLL_BY(2)
            for (; place < end; place += warp_size) {
                uint number = pool_short(round.stage, place - shift);
                args.job.indices.at[place] =
                    FROXEL_IS_NULL(args.whole_lights)
                        ? light_of(round, number)
                        : args.whole_lights.at[fill.joined.first + round.entries.first + number];
            }
        }
    }
}

// How many entries a round should take, in whole words, if each has so many pairs. A single word is sure to fit.
FROXEL_DEVICE uint round_size(Args args, Fill fill, float pairs_each) {
    float words_each = pairs_each / float(shorts_per_word) + (fill.joined.is_held ? 0.0f : 1.0f);
    uint room = args.joining.pool_words - round_of(args, fill, Range(0u, 0u)).stage;
    uint size = min(uint(stage_filling * float(room) / words_each), args.joining.borrowed - args.joining.entries - 32u);
    return max(size - size % warp_size, warp_size);
}

// Fills lists that are too long for the stage. They go on from `cursors`, which count from `offset`.
FROXEL_DEVICE void fill_in_rounds(Args args, Fill fill, float pairs_each, uvec2 cursors, uint offset) {
    uint size = round_size(args, fill, pairs_each);
    FROXEL_KEEP_LOOP
    for (uint first = 0u; first < fill.entry_count;) {
        Round round = round_of(args, fill, Range(first, min(first + size, fill.entry_count)));
        Counts counts = count_columns(args, fill, round);
        size = round_size(args, fill, float(counts.total) / float(round.entries.end - first));
        barrier();
        if (fits_stage(args, round, counts)) {
            stage_round(fill, round, counts, cursors);
            barrier();
            write_round(args, fill, round, counts, cursors + offset);
            barrier();
            cursors += counts.count;
            first = round.entries.end;
        }
    }
}

FROXEL_METHOD_END
#endif
