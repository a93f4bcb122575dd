// Puts a word of entries into the lists of their columns, in order. A lane is two neighbouring columns.
#ifndef FROXEL_ROW_SPANS_PLACE_RUNS_H
#define FROXEL_ROW_SPANS_PLACE_RUNS_H

#include "builder/row_spans/words.h"
#include "shaders/shared/pool.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint most_steps = 6u;  // Past so many steps, place_by_column is faster than place_by_entry on an H100.

// An entry's run.
struct Columns {
    uint first;
    uint last;
};

FROXEL_DEVICE Columns columns_of(uint entry) {
    return Columns((entry >> run_shift) & low_bits(column_bits), entry >> (run_shift + column_bits));
}

// It ends just before it starts, so it touches no column and cancels out of a count.
FROXEL_CONST uint empty_entry = (2u + (1u << column_bits)) << run_shift;

// The lanes whose runs hold each of this lane's two columns. One transpose does for both, since a run that touches a
// pair misses one of its columns only where it starts or ends.
FROXEL_DEVICE uvec2 holders_of(Columns run) {
    uint pair = transpose_bits((2u << (run.last / 2u)) - (1u << (run.first / 2u)));
    uint left = warp_read_below(pair, 1u);
    uint right = warp_read(pair, lane_index() + 1u);
    uint starts_even = warp_ballot(run.first % 2u == 0u);
    uint ends_odd = warp_ballot(run.last % 2u != 0u);
    return uvec2(pair & (starts_even | (lane_index() > 0u ? left : 0u)),
                 pair & (ends_odd | (lane_index() < warp_size - 1u ? right : 0u)));
}

// The lane `pair` has the column's holders, and where their numbers end among the pool's shorts.
FROXEL_DEVICE void place_in_column(uint number, bool is_in_run, uint pair, uint holders, uint end) {
    uint place = warp_read(end, pair) - count_bits(warp_read(holders, pair) >> lane_index());
    if (is_in_run) set_pool_short(0u, place, number);
}

// For short runs: a lane takes its own run, an even and an odd column a step.
FROXEL_DEVICE void place_step(Columns run, uint number, uvec2 holders, uvec2 ends, uint step) {
    uint even = (run.first + 1u) / 2u + step;
    uint odd = run.first / 2u + step;
    place_in_column(number, even <= run.last / 2u, even, holders.x, ends.x);
    place_in_column(number, odd < (run.last + 1u) / 2u, odd, holders.y, ends.y);
}

FROXEL_DEVICE void place_by_entry(Columns run, uint number, uvec2 holders, uvec2 ends, uint steps) {
    place_step(run, number, holders, ends, 0u);
    if (steps > 1u) place_step(run, number, holders, ends, 1u);
    FROXEL_KEEP_LOOP
    for (uint step = 2u; step < steps; ++step) place_step(run, number, holders, ends, step);
}

// For long runs: a lane looks at every entry for its own columns.
FROXEL_DEVICE void place_by_column(uint first_number, uvec2 holders, uvec2 cursors) {
    FROXEL_UNROLL
    for (uint lane = 0u; lane < warp_size; ++lane) {
        if ((holders.x & (1u << lane)) != 0u) set_pool_short(0u, cursors.x++, first_number + lane);
        if ((holders.y & (1u << lane)) != 0u) set_pool_short(0u, cursors.y++, first_number + lane);
    }
}

// Writes the entries' numbers into the pool's shorts from the lane's cursors on, and returns the cursors after them.
FROXEL_DEVICE uvec2 place_runs(Columns run, uint first_number, uvec2 holders, uvec2 cursors) {
    uvec2 ends = cursors + uvec2(count_bits(holders.x), count_bits(holders.y));
    uint steps = warp_max(run.last + 2u - run.first) / 2u;
    if (steps <= most_steps) {
        place_by_entry(run, first_number + lane_index(), holders, ends, steps);
    } else {
        place_by_column(first_number, holders, cursors);
    }
    return ends;
}

FROXEL_METHOD_END
#endif
