// Where a chunk's lights come from. For visible cells they are an even share of those that sift_lights kept, so only
// the device knows how many chunks there are.
#ifndef FROXEL_ROW_SPANS_KEPT_LIGHTS_H
#define FROXEL_ROW_SPANS_KEPT_LIGHTS_H

#include "builder/row_spans/scatter/pages.h"
#include "builder/row_spans/scatter/sharing.h"

FROXEL_METHOD_BEGIN

// A chunk in a page.
struct Source {
    uint first_light;
    uint light_count;
    ivec3 origin;
};

#ifdef KERNEL_visible

FROXEL_CONST uint stretch_places = most_stretch_warps * warp_size;

FROXEL_SHARED uint stretch_starts[stretch_places];  // Among all kept lights.

// Shares the kept lights evenly among as few chunks as hold them. Holds barriers.
FROXEL_DEVICE Sorting sorting_of(Args args) {
    Sorting sorting = args.sorting;
    if (!was_sifted(args)) return sorting;
    uvec2 sums = sum_threads(thread_index() < args.sifting.stretches ? args.kept_counts.at[thread_index()] : 0u);
    if (thread_index() < stretch_places) stretch_starts[thread_index()] = sums.x;
    sorting.lights = sums.y;
    sorting.chunks = args.sifting.least_chunks;
    if (sorting.lights > sorting.chunks * sorting.chunk_lights)
        sorting.chunks = round_up(divide_up(sorting.lights, sorting.chunk_lights), sorting.chunks);
    sorting.chunk_lights = max(divide_up(sorting.lights, sorting.chunks), 1u);
    sorting.planes = planes_for(sorting.chunk_lights);
    if (block_index() == 0u && is_clerk()) args.kept_counts.at[args.sifting.stretches] = sorting.chunks;
    barrier();
    return sorting;
}

// The index of one of the chunk's lights. This also notes it, for light_at to find after a barrier.
FROXEL_DEVICE uint find_light(Args args, Source source, uint number) {
    if (number >= source.light_count) return 0u;
    uint place = source.first_light + number;
    uint light = place;
    if (was_sifted(args)) {
        uint stretch = 0u;
        FROXEL_UNROLL
        for (uint step = stretch_places / 2u; step > 0u; step /= 2u) {
            if (stretch_starts[stretch + step] <= place) stretch += step;
        }
        light = args.kept_lights.at[stretch * args.sifting.stretch_lights + place - stretch_starts[stretch]];
    }
    pool_word(args.sorting.kept, number) = light;
    if (!FROXEL_IS_NULL(args.light_numbers)) args.light_numbers.at[place] = light;
    return light;
}

FROXEL_DEVICE uint light_at(Args args, FROXEL_UNUSED Source source, uint number) {
    return pool_word(args.sorting.kept, number);
}

// An item takes its light's own index where that fits, and else make_lists looks it up.
FROXEL_DEVICE uint stored_item(Args args, uint item) {
    if (!FROXEL_IS_NULL(args.light_numbers)) return item;
    return pool_word(args.sorting.kept, item & low_bits(run_shift)) + (item & ~low_bits(run_shift));
}

FROXEL_DEVICE uint stored_first_light(Args args, Source source) {
    return FROXEL_IS_NULL(args.light_numbers) ? 0u : source.first_light;
}

#else

FROXEL_DEVICE Sorting sorting_of(Args args) { return args.sorting; }
FROXEL_DEVICE uint find_light(FROXEL_UNUSED Args args, Source source, uint number) {
    return source.first_light + min(number, source.light_count - 1u);
}
FROXEL_DEVICE uint light_at(FROXEL_UNUSED Args args, Source source, uint number) { return source.first_light + number; }
FROXEL_DEVICE uint stored_item(FROXEL_UNUSED Args args, uint item) { return item; }
FROXEL_DEVICE uint stored_first_light(FROXEL_UNUSED Args args, Source source) { return source.first_light; }

#endif

FROXEL_METHOD_END
#endif
