// Finds the boxes of a chunk's lights in a page, and counts their *tests*: one for each bin of a box.
//
// Where bins are cells, a plain light has no tests. Its one or two items stay with its thread.
#ifndef FROXEL_ROW_SPANS_SURVEY_LIGHTS_H
#define FROXEL_ROW_SPANS_SURVEY_LIGHTS_H

#include "builder/row_spans/scatter/trim_box.h"

FROXEL_METHOD_BEGIN

#ifdef KERNEL_few
FROXEL_CONST uint thread_lights = 1u;
FROXEL_CONST uint thread_tests = few_thread_tests;
#elif defined(KERNEL_visible)
FROXEL_CONST uint thread_lights = visible_thread_lights;
FROXEL_CONST uint thread_tests = visible_thread_tests;
#else
FROXEL_CONST uint thread_lights = most_thread_lights;
FROXEL_CONST uint thread_tests = bins_are_cells ? many_thread_cell_tests : many_thread_run_tests;
#endif

FROXEL_CONST uint side_bits = 6u;    // A place or a size in a page takes so many.
FROXEL_CONST uint listed_bits = 8u;  // One sum over a warp counts its lights that have tests, and above them the tests.

// A box of bins, counted from the page's origin.
struct BinBox {
    ivec3 first;
    int width;
    int height;
};

// A thread's lights. A warp's follow each other, a word a round.
struct Loaded {
    uint first_light;
    uint rounds;
    LightSphere spheres[thread_lights];
    LightCone cones[thread_lights];
};

struct Survey {
    uint first_light;
    uint rounds;
    uint before[thread_lights];  // In the warp; see listed_bits. A light with no tests adds `unlisted`.
    uvec2 plain_keys[thread_lights];
    Sums chunk;  // These count the tests, and the lights that have any.
};

FROXEL_CONST uint unlisted = 1u << 31;

// The width and the height are stored less 1.
FROXEL_DEVICE uint pack_box(BinBox box) {
    const int side = 1 << side_bits;
    return uint(box.first.y +
                side * (box.height - 1 + side * (box.first.x + side * (box.width - 1 + side * box.first.z))));
}

FROXEL_DEVICE int side_at(uint box, uint number) { return int((box >> (number * side_bits)) & low_bits(side_bits)); }

FROXEL_DEVICE BinBox unpack_box(uint box) {
    return BinBox(ivec3(side_at(box, 2u), side_at(box, 0u), box >> (4u * side_bits)), side_at(box, 3u) + 1,
                  side_at(box, 1u) + 1);
}

// What a test needs of its light. A cone is too large to keep, and is loaded again.
FROXEL_DEVICE void keep_shape(Args args, uint light, FROXEL_UNUSED Ball ball, FROXEL_UNUSED Run columns) {
#ifdef KERNEL_cones
    pool_word(args.sorting.shapes, light) = pack_run(columns);
#else
    set_pool_quad(args.sorting.shapes, light,
                  uvec4(floatBitsToUint(ball.centre.x), floatBitsToUint(ball.centre.y), floatBitsToUint(ball.centre.z),
                        floatBitsToUint(ball.radius)));
#endif
}

FROXEL_DEVICE LightBox cells_of_page(Args args, Source source) {
    ivec3 end = source.origin + ivec3(args.paging.size);
    return overlap(turned(all_cells(args.job.grid)),
                   LightBox(Run(source.origin.x << bin_shift_of(args), end.x << bin_shift_of(args)),
                            Run(source.origin.y, end.y), Run(source.origin.z, end.z)));
}

// Returns the light's number of tests. The keys of items that it lacks are one past the last.
FROXEL_DEVICE uint survey_light(Args args, Grid grid, Source source, uint light, Cone volume,
                                FROXEL_INOUT(uvec2) plain_keys) {
    LightBox uncut = light_box(grid, args.rulers, volume);
    if (trims_boxes(args)) uncut = trimmed(args, uncut, light_depths(volume));
    uncut = turned(uncut);
    LightBox cells = overlap(uncut, cells_of_page(args, source));
    int first_x = cells.x.first >> bin_shift_of(args);
    BinBox box = BinBox(ivec3(first_x, cells.y.first, cells.slices.first) - source.origin,
                        ((cells.x.end - 1) >> bin_shift_of(args)) + 1 - first_x, size_of(cells.y));
    uint bins =
        is_empty(cells) || light >= source.light_count ? 0u : uint(box.width * box.height * size_of(cells.slices));
    uint tests = has_plain_lights && is_plain(uncut) ? 0u : bins;
    uvec2 keys = uvec2(key_of(args.paging, cells.x.first, cells.y.first, cells.slices.first),
                       key_of(args.paging, cells.x.end - 1, cells.y.end - 1, cells.slices.end - 1));
    plain_keys = uvec2(bins > tests ? keys.x : args.paging.keys, bins > tests + 1u ? keys.y : args.paging.keys);
    if (tests > 0u) {
        pool_word(args.sorting.boxes, light) = pack_box(box);
        keep_shape(args, light, volume.ball, cells.x);
    }
    return tests;
}

FROXEL_DEVICE uint mask_words(Args args) {
    return has_depths ? 2u * args.sorting.table_words * args.sorting.planes : args.sorting.bin_starts;
}

// Clears the bins' masks behind the first round's load, as the clearing would queue behind all of them.
FROXEL_DEVICE Loaded load_lights(Args args, Source source) {
    uint most_rounds = thread_lights == 1u ? 1u : divide_up(args.sorting.chunk_lights, threads);
    uint first = warp_uniform(warp_index()) * most_rounds * warp_size;
    Loaded loaded;
    loaded.first_light = first + lane_index();
    loaded.rounds = min(most_rounds, divide_up(max(source.light_count, first) - first, warp_size));
    FROXEL_UNROLL
    for (uint round = 0u; round < thread_lights; ++round) {
        uint light = has_depths && round >= loaded.rounds
                         ? 0u
                         : find_light(args, source, loaded.first_light + round * warp_size);
        loaded.spheres[round] = args.job.spheres.at[light];
        loaded.cones[round] = cone_of(args.job, light);
        if (round == 0u) clear_pool(0u, mask_words(args));
    }
    return loaded;
}

// Holds a barrier.
FROXEL_DEVICE Survey survey_lights(Args args, Grid grid, Source source, Loaded loaded) {
    Survey survey;
    survey.first_light = loaded.first_light;
    survey.rounds = loaded.rounds;
    uint sum = 0u;
    FROXEL_UNROLL
    for (uint round = 0u; round < thread_lights; ++round) {
        survey.before[round] = unlisted;
        survey.plain_keys[round] = uvec2(0u);
        if (round < survey.rounds) {
            uint tests =
                survey_light(args, grid, source, survey.first_light + round * warp_size,
                             light_volume(grid, loaded.spheres[round], loaded.cones[round]), survey.plain_keys[round]);
            uint own = (tests << listed_bits) + min(tests, 1u);
            uint through = sum + warp_running_sum(own);
            survey.before[round] = through + (tests > 0u ? 0u - own : unlisted);
            sum = thread_lights == 1u ? through : warp_last(through);
        }
    }
    survey.chunk = sum_warps(uvec2(sum >> listed_bits, sum & low_bits(listed_bits)));
    return survey;
}

FROXEL_METHOD_END
#endif
