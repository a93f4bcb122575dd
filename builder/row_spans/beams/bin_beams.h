// The whole job in one launch, a block a beam. It finds the lights that may touch the beam, sorts them into slices and
// then into columns, and writes the lists.
//
//     pool   | entries | candidates' lights | their boxes | column words | cells |
//
// Most beams hold all their entries at once. One that cannot takes a *slab* of its slices at a time. A beam that cannot
// even hold its candidates takes a *window* of them at a time, and goes through its windows twice: first to count the
// lights of each cell, and then to write them.
#define FROXEL_RESIDENT_BLOCKS 2  // That is 64 registers a thread.
#include "builder/row_spans/beams/write_lists.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST float window_filling = 0.9f;  // What a window aims at, after one that had too many entries.

FROXEL_SHARED uint beam_offset;
FROXEL_SHARED uvec2 warp_keys[block_warps];

// The depths between which the beam holds geometry. Holds a barrier.
FROXEL_DEVICE Span find_depths(Args args, Grid grid, Beam beam) {
    Span depths = Span(no_span, -no_span);
    FROXEL_KEEP_LOOP
    for (uint number = thread_index(); number < cells_in_beam(args); number += threads) {
        BeamCell cell = cell_of_beam(args, beam, number);
        if (cell.exists)
            depths = with_cell(grid, depths, args.job.depths.at[cell.index], beam.cells.slices.first + int(cell.slice));
    }
    uvec2 keys = keys_of_depths(grid, depths);
    keys = uvec2(warp_max(keys.x), warp_max(keys.y));
    if (lane_index() == 0u) warp_keys[warp_index()] = keys;
    barrier();
    for (uint warp = lane_index(); warp < block_warps; warp += warp_size) keys = unite(keys, warp_keys[warp]);
    return depths_of_keys(uvec2(warp_max(keys.x), warp_max(keys.y)));
}

// Returns no_room if the lists do not fit. Holds a barrier.
FROXEL_DEVICE uint claim_room(Args args, uint pairs, bool is_last) {
    if (is_clerk()) {
        uint64_t offset = is_last ? claim_and_settle(args, pairs) : claim_ahead(args, pairs);
        beam_offset = indices_fit(args.job, offset + pairs) ? uint(offset) : no_room;
    }
    barrier();
    return beam_offset;
}

// Returns the number of pairs. It holds barriers, and another must follow.
FROXEL_DEVICE uint rank_pairs(Args args, Grid grid, Beam beam, uint candidates, Entries entries) {
    place_entries(args, candidates, entries);
    barrier();
    return finish_ranks(args, entries, test_entries(args, grid, beam, entries));
}

// Returns false, having written nothing, if the beam needs windows. Holds barriers.
FROXEL_DEVICE bool bin_in_slabs(Args args, Grid grid, Beam beam, Span depths) {
    uint count = args.job.light_count;
    if (count <= threads) {
        // A light for each thread is not worth sorting out.
        pool_word(args.pool.lights, thread_index()) = thread_index();
        if (thread_index() - lane_index() < count) find_own_box(args, grid, beam, depths);
    } else {
        Candidates found = find_candidates(args.job, grid, beam);
        count = found.total;
        if (count > args.pool.most_candidates) return false;
        hold_candidates(args, found, Range(0u, count));
        barrier();
        find_boxes(args, grid, beam, depths, count);
    }
    uint first_slice = 0u;
    FROXEL_KEEP_LOOP
    while (first_slice < most_slices) {
        Entries entries = first_slab(args, count_entries(args, count, first_slice));
        first_slice = entries.slab.end;
        uint offset = claim_room(args, rank_pairs(args, grid, beam, count, entries), first_slice == most_slices);
        if (offset != no_room) write_lights(args, entries, offset, false);
        write_cells(args, beam, entries.slab, offset);
    }
    return true;
}

// Both rounds rank their windows with the very same instructions, so they agree on every grazing contact.
FROXEL_DEVICE void bin_in_windows(Args args, Grid grid, Beam beam, Span depths) {
    barrier();
    Candidates found = find_candidates(args.job, grid, beam);
    uint first = 0u;
    uint size = args.pool.most_candidates;
    uint pairs = 0u;
    uint offset = no_room;  // Until all windows are counted.
    bool is_done = false;
    FROXEL_KEEP_LOOP
    while (!is_done) {
        uint count = min(found.total - first, size);
        hold_candidates(args, found, Range(first, first + count));
        barrier();
        find_boxes(args, grid, beam, depths, count);
        Entries entries = count_entries(args, count, 0u);
        float fitting = window_filling * float(args.pool.most_entries) / float(max(entries.count, 1u));
        size = max(uint(min(float(count) * fitting, float(args.pool.most_candidates))), 1u);
        if (entries.count <= args.pool.most_entries) {
            pairs += rank_pairs(args, grid, beam, count, entries);
            barrier();
            bool is_last = first + count == found.total;
            if (offset != no_room) {
                move_cursors(args, beam);
                barrier();
                write_lights(args, entries, offset, true);
                is_done = is_last;
            } else {
                count_window(args, beam, first == 0u);
                if (is_last) {
                    offset = claim_room(args, pairs, true);
                    write_counted_cells(args, beam, offset);
                    is_done = offset == no_room;
                }
            }
            first = is_last ? 0u : first + count;
        }
        barrier();
    }
}

FROXEL_DEVICE void bin_beam(Args args, uint camera, uint number) {
    Grid grid = args.job.grid;
    Beam beam = beam_at(args, camera, number);
    Span depths = FROXEL_IS_NULL(args.job.depths) ? Span(-no_span, no_span) : find_depths(args, grid, beam);
    bool is_done = grid.perspective != 0u ? bin_in_slabs(args, with_perspective(grid, 1u), beam, depths)
                                          : bin_in_slabs(args, with_perspective(grid, 0u), beam, depths);
    if (!is_done) bin_in_windows(args, grid, beam, depths);
}

#ifdef KERNEL_cameras

FROXEL_DEVICE uint own_row(Args args) { return block_index() / args.shape.beams; }

FROXEL_DEVICE void run(Args args, BeamCamera camera) {
    args.job.grid = camera.grid;
    args.rulers = camera.rulers;
    bin_beam(args, own_row(args), block_index() - own_row(args) * args.shape.beams);
}

FROXEL_METHOD_END
FROXEL_KERNEL_WITH_TABLE(BeamCamera, most_launch_cameras)

#else

FROXEL_DEVICE void run(Args args) { bin_beam(args, 0u, block_index()); }

FROXEL_METHOD_END
FROXEL_KERNEL

#endif
