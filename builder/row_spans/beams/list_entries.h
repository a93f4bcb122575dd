// Sorts a window's candidates into the beam's slices, which gives the *entries*: by slice, and then by light.
//
// It is the same transpose that later sorts runs into columns, with slices for columns. In a uvec2, x is for the slice
// 2 * lane and y for the next.
#ifndef FROXEL_ROW_SPANS_BEAMS_LIST_ENTRIES_H
#define FROXEL_ROW_SPANS_BEAMS_LIST_ENTRIES_H

#include "builder/row_spans/beams/find_candidates.h"
// These two need Args, so they must come second.
#include "builder/row_spans/depth_keys.h"
#include "builder/row_spans/place_runs.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint most_slices = 2u * warp_size;

FROXEL_SHARED uint lane_tallies[threads];
FROXEL_SHARED uint slice_starts[most_slices + 1u];  // Each slice's entries start here.

// Where a candidate may touch the beam: its slices as a run on top, and its first and its end column a byte each.
FROXEL_DEVICE uint pack_box(Beam beam, LightBox box) {
    box = overlap(box, beam.cells);
    int slices =
        box.slices.first - beam.cells.slices.first + ((box.slices.end - 1 - beam.cells.slices.first) << column_bits);
    int columns = box.x.first - beam.cells.x.first + ((box.x.end - beam.cells.x.first) << 8);
    return is_empty(box) ? empty_entry : (uint(slices) << run_shift) + uint(columns);
}

FROXEL_DEVICE Run columns_in(Beam beam, uint box) {
    return Run(beam.cells.x.first + int(box & 0xffu), beam.cells.x.first + int((box >> 8) & 0xffu));
}

// A point's runs are exact, so only its slices matter. `depths` hold all the geometry of the beam.
FROXEL_DEVICE uint box_in_beam(Args args, Grid grid, Beam beam, Span depths, Cone light) {
    LightBox box = beam.cells;
    if (is_point(light)) {
        box.slices = slices_in(grid, args.rulers, ball_depths(light.ball));
    } else {
        box = light_box(grid, args.rulers, light);
    }
    if (!FROXEL_IS_NULL(args.job.depths)) {
        box.slices = overlap(box.slices, slices_in(grid, args.rulers, depths));
        if (!meet(light_depths(light), depths)) box.slices.end = 0;
    }
    return light.ball.radius > 0.0f ? pack_box(beam, box) : empty_entry;
}

// Fills in the boxes of the warp's share of so many held candidates. Here and in find_own_box, spare lanes repeat the
// last candidate. If they skipped it, ptxas 13 could fail to bring the warp together again for the shuffles that
// follow.
FROXEL_DEVICE void find_boxes(Args args, Grid grid, Beam beam, Span depths, uint count) {
    Range share = warp_share(Range(0u, count));
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end; first += warp_size) {
        uint candidate = first + lane_index();
        Cone light = volume_of(grid, args.job, pool_word(args.pool.lights, min(candidate, share.end - 1u)));
        pool_word(args.pool.boxes, candidate) = box_in_beam(args, grid, beam, depths, light);
    }
}

// Fills in the thread's box where every light is a candidate, and has a thread.
FROXEL_DEVICE void find_own_box(Args args, Grid grid, Beam beam, Span depths) {
    uint light = min(thread_index(), args.job.light_count - 1u);
    LightSphere sphere = args.job.spheres.at[light];
    LightCone cone = cone_of(args.job, light);
    uint box = box_in_beam(args, grid, beam, depths, light_volume(grid, sphere, cone));
    pool_word(args.pool.boxes, thread_index()) =
        may_touch(grid, walls_of(grid, beam), sphere, cone) ? box : empty_entry;
}

// The candidate's slices within a slab.
FROXEL_DEVICE Columns slices_of(Args args, Range share, uint candidate, Range slab) {
    Columns all = columns_of(candidate < share.end ? pool_word(args.pool.boxes, candidate) : empty_entry);
    if (slab.first == 0u && slab.end == most_slices) return all;
    Columns within = Columns(max(all.first, slab.first), min(all.last, slab.end - 1u));
    return within.first <= within.last ? within : columns_of(empty_entry);
}

// Sums a value over the same lane of the warps that have a share of `count` things: those before this warp in x, and
// all in y. It holds a barrier, and another must come before the next call.
FROXEL_DEVICE uvec2 sum_lane(uint value, uint count) {
    lane_tallies[thread_index()] = value;
    barrier();
    uvec2 sums = uvec2(0u);
    uint share = divide_up(count, threads) * warp_size;
    FROXEL_KEEP_LOOP
    for (uint first = 0u; first * share < count; first += 4u) {
        FROXEL_UNROLL
        for (uint i = 0u; i < 4u; ++i) {
            uint other = lane_tallies[(first + i) * warp_size + lane_index()];
            if (first + i < warp_index()) sums.x += other;
            sums.y += other;
        }
    }
    return sums;
}

struct Entries {
    Range slab;
    uvec2 slice_firsts;
    uvec2 warp_firsts;  // Where this warp's share goes on.
    uint count;
};

// Counts the entries that so many candidates have from a slice on. It holds a barrier, and another must come before the
// next call.
FROXEL_DEVICE Entries count_entries(Args args, uint candidates, uint first_slice) {
    Range slab = Range(first_slice, most_slices);
    Range share = warp_share(Range(0u, candidates));
    uint own = 0u;
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end; first += warp_size) {
        uvec2 holders = holders_of(slices_of(args, share, first + lane_index(), slab));
        own += count_bits(holders.x) + (count_bits(holders.y) << 16);
    }
    uvec2 sums = sum_lane(own, candidates);
    uvec2 counts = uvec2(sums.y & 0xffffu, sums.y >> 16);
    uint through = warp_running_sum(counts.x + counts.y);
    uvec2 firsts = uvec2(through - counts.x - counts.y, through - counts.y);
    return Entries(slab, firsts, firsts + uvec2(sums.x & 0xffffu, sums.x >> 16), warp_last(through));
}

// Keeps the entries of as many slices as fit the pool. That is at least one, since the pool has no less room for
// entries than for candidates.
FROXEL_DEVICE Entries first_slab(Args args, Entries entries) {
    uint most = args.pool.most_entries;
    if (entries.count <= most) return entries;
    uvec2 firsts = entries.slice_firsts;
    entries.slab.end = count_bits(warp_ballot(firsts.x <= most)) + count_bits(warp_ballot(firsts.y <= most)) - 1u;
    entries.count = warp_max(firsts.y <= most ? firsts.y : firsts.x <= most ? firsts.x : 0u);
    entries.slice_firsts = uvec2(min(firsts.x, entries.count), min(firsts.y, entries.count));
    return entries;
}

// Writes the number of each entry's candidate into the pool's first shorts. A barrier must follow.
FROXEL_DEVICE void place_entries(Args args, uint candidates, Entries entries) {
    Range share = warp_share(Range(0u, candidates));
    uvec2 cursors = entries.warp_firsts;
    FROXEL_KEEP_LOOP
    for (uint first = share.first; first < share.end; first += warp_size) {
        Columns slices = slices_of(args, share, first + lane_index(), entries.slab);
        uvec2 holders = holders_of(slices);
        uvec2 ends = cursors + uvec2(count_bits(holders.x), count_bits(holders.y));
        // Most lights reach few slices. The rest are placed one at a time, with a lane for two slices.
        place_step(slices, first + lane_index(), holders, ends, 0u);
        place_step(slices, first + lane_index(), holders, ends, 1u);
        FROXEL_KEEP_LOOP
        for (uint deep = warp_ballot(slices.last >= slices.first + 4u); deep != 0u;) {
            uint lane = highest_bit(deep);
            deep ^= 1u << lane;
            uvec2 from_here = holders >> lane;
            if (from_here.x % 2u != 0u) set_pool_short(0u, ends.x - count_bits(from_here.x), first + lane);
            if (from_here.y % 2u != 0u) set_pool_short(0u, ends.y - count_bits(from_here.y), first + lane);
        }
        cursors = ends;
    }
    if (warp_index() == block_warps - 1u) {
        slice_starts[2u * lane_index()] = entries.slice_firsts.x;
        slice_starts[2u * lane_index() + 1u] = entries.slice_firsts.y;
    }
    if (is_clerk()) slice_starts[most_slices] = entries.count;
}

// Finds the slice by a binary search among the lanes, which must all call this.
FROXEL_DEVICE uint slice_of_entry(Entries entries, uint entry) {
    uint lane = 0u;
    FROXEL_UNROLL
    for (uint step = warp_size / 2u; step > 0u; step /= 2u) {
        if (warp_read(entries.slice_firsts.x, lane + step) <= entry) lane += step;
    }
    return 2u * lane + (warp_read(entries.slice_firsts.y, lane) <= entry ? 1u : 0u);
}

FROXEL_METHOD_END
#endif
