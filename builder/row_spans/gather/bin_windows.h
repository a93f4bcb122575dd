// 2 of 2. A block a window of a row: ANDs three planes to find the lights that may touch it, and fills its lists.
#include "builder/row_spans/words.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = KERNEL_THREADS;
// More is slower: it leaves less L1 cache for the planes and the lights.
FROXEL_CONST uint held_entries = threads <= 256u ? 5u * threads : 1920u;

FROXEL_DEVICE uint64_t claim_indices(Args args, uint count) {
    return atomicAdd(args.totals.at[0].indices, uint64_t(count));
}

#include "builder/row_spans/gather/fill_window.h"

FROXEL_SHARED uint spill_start;

// The quads that one warp scans.
struct Scan {
    uvec3 planes;  // Where each of the three starts.
    uint first;
    uint end;
};

FROXEL_DEVICE uvec4 candidates_at(Args args, Scan scan, uint quad) {
    if (quad >= scan.end) return uvec4(0u);
    Quads planes = FROXEL_CAST(Quads, args.planes);
    Quad slice = planes.at[scan.planes.x + quad];
    Quad line = planes.at[scan.planes.y + quad];
    Quad window = planes.at[scan.planes.z + quad];
    return slice.words & line.words & window.words;
}

FROXEL_DEVICE uint count_quad(uvec4 masks) {
    return count_bits(masks.x) + count_bits(masks.y) + count_bits(masks.z) + count_bits(masks.w);
}

// `masks` are the lane's first candidates, and `place` is the warp's first entry.
FROXEL_DEVICE void list_candidates(Args args, Scan scan, Window window, uvec4 masks, uint place) {
    FROXEL_KEEP_LOOP
    for (uint quad = scan.first + lane_index(); quad - lane_index() < scan.end; quad += warp_size) {
        uvec4 next = candidates_at(args, scan, quad + warp_size);
        uint end = place + warp_running_sum(count_quad(masks));
        place = warp_last(end);
        FROXEL_UNROLL
        for (int i = 3; i >= 0; --i) {
            uint first_light = (4u * quad + uint(i)) * warp_size;
            FROXEL_KEEP_LOOP
            for (uint bits = masks[i]; bits != 0u; bits &= low_bits(highest_bit(bits))) {
                set_entry(args, window, --end, Entry(first_light + highest_bit(bits), 0u));
            }
        }
        masks = next;
    }
}

FROXEL_DEVICE void bin_window(Args args, Scan scan, Window window, uvec4 masks, uint place, uint own) {
    if (own > 0u) list_candidates(args, scan, window, masks, place);
    memory_barrier();
    fill_window(args, window);
}

FROXEL_DEVICE void run(Args args) {
    Grid grid = args.job.grid;
    Window window = own_window(args);
    uint quads = args.plane_words / 4u;
    uint share = divide_up(quads, warps);
    uvec3 planes = uvec3(window.slice, grid.slices + window.y, uint(grid.slices + grid.y.count) + window.number);
    Scan scan = Scan(planes * quads, warp_index() * share, min((warp_index() + 1u) * share, quads));
    uvec4 masks = candidates_at(args, scan, scan.first + lane_index());
    uint own = 0u;
    FROXEL_UNROLL_BY(2)
    for (uint quad = scan.first + warp_size + lane_index(); quad < scan.end; quad += warp_size)
        own += count_quad(candidates_at(args, scan, quad));
    own = warp_sum(own + count_quad(masks));
    uvec2 sums = sum_over_warps(own);
    window.count = sums.y;

    if (window.count == 0u) {
        write_empty_cells(args, window);
    } else if (window.count <= held_entries) {
        bin_window(args, scan, window, masks, sums.x, own);
    } else {
        if (thread_index() == 0u) {
            uint64_t start = atomicAdd(args.totals.at[0].entries, uint64_t(window.count));
            spill_start = entries_fit(args.job, start + window.count) ? uint(start) : not_spilled;
        }
        barrier();
        window.spill = spill_start;
        if (window.spill != not_spilled) bin_window(args, scan, window, masks, sums.x, own);
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
