// Finds the items of a surveyed chunk, leaves them in the threads' registers in no order, and marks their bins.
//
// The tests of all the chunk's lights are numbered through and shared evenly by the warps, so a huge light is simply
// spread over the block.
#ifndef FROXEL_ROW_SPANS_FIND_ITEMS_H
#define FROXEL_ROW_SPANS_FIND_ITEMS_H

#include "builder/row_spans/depth_keys.h"
#include "builder/row_spans/scatter/survey_lights.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint plain_pairs = has_plain_lights ? thread_lights : 0u;
FROXEL_CONST uint thread_pairs = plain_pairs + thread_tests / 2u;
FROXEL_CONST uint key_bits = 13u;
FROXEL_CONST uint reciprocal_bits = 20u;  // Exact for the 4,096 bins of a page.
// A listed light is its number in the chunk, and above that its first test. Tests count from so far before the batch's
// first that no light can reach it from there, and stop as far behind its last.
FROXEL_CONST uint test_shift = 16u;
FROXEL_CONST uint test_lead = 1u << key_bits;
FROXEL_CONST uint last_test = 1u << 15;

// The lookups are the borders of the page's cells along each axis, and then the reciprocals of 1 and up.
FROXEL_DEVICE void set_borders(Args args, uint axis, uint cell, float low, float high) {
    set_pool_pair(args.sorting.lookups, axis * most_page_side + cell,
                  uvec2(floatBitsToUint(low), floatBitsToUint(high)));
}

FROXEL_DEVICE Span borders_of(Args args, uint axis, int cell) {
    uvec2 borders = pool_pair(args.sorting.lookups, axis * most_page_side + uint(cell));
    return Span(uintBitsToFloat(borders.x), uintBitsToFloat(borders.y));
}

FROXEL_DEVICE int quotient(Args args, int number, int side) {
    return int(uint(number) * pool_word(args.sorting.lookups, border_words + uint(side) - 1u) >> reciprocal_bits);
}

// A barrier must follow.
FROXEL_DEVICE void prepare_lookups(Args args, Grid grid, Source source) {
    uint i = threads - 1u - thread_index();  // The last warps have the fewest lights.
    if (i >= most_page_side) return;
    ivec3 cell = source.origin + int(i);
    if (bins_are_cells) set_borders(args, 0u, i, tile_lateral(grid.x, cell.x), tile_lateral(grid.x, cell.x + 1));
    set_borders(args, 1u, i, tile_lateral(grid.y, cell.y), tile_lateral(grid.y, cell.y + 1));
    set_borders(args, 2u, i, slice_edge(grid, cell.z), slice_edge(grid, cell.z + 1));
    pool_word(args.sorting.lookups, border_words + i) = uint(float(1u << reciprocal_bits) / float(i + 1u)) + 2u;
}

// A thread's items: a pair for each of its lights, and then a pair for every two words of its warp's tests. The loads
// of a pair overlap. An item that does not exist has the key after the last, and goes through the same steps as the
// others, which saves branches.
struct Items {
    uvec2 item[thread_pairs];
    uvec2 place[thread_pairs];  // First its bin's mask, then its slot, and last its rank.
    uvec2 in_use;               // The warp's rounds of lights, and its words of tests.
};

FROXEL_DEVICE bool is_in_use(uvec2 in_use, uint pair) {
    return pair + 1u <= plain_pairs ? pair < in_use.x : 2u * (pair - plain_pairs) < in_use.y;
}

FROXEL_DEVICE uint planes_of(Args args) { return thread_lights == 1u ? 1u : args.sorting.planes; }

// Returns which mask it is that has the bit of the light's 32 in the bin.
FROXEL_DEVICE uint mark_bin(Args args, uint key, uint light) {
    uint mask = thread_lights == 1u ? key : key * args.sorting.planes + light / plane_lights;
    set_bits_if(key < args.paging.keys, 0u, mask, bit_at(light / 32u));
    return mask;
}

FROXEL_DEVICE uvec2 with_keys(uvec2 items, uvec2 keys) {
    return has_depths ? items : items | ((keys << item_key_shift) & item_key_mask);
}

// Lists the lights that have tests, and keeps the items of the plain ones that come among `tests`. A barrier must
// follow.
FROXEL_DEVICE Items list_lights(Args args, Survey survey, Range tests) {
    Items items;
    FROXEL_UNROLL
    for (uint pair = 0u; pair < thread_pairs; ++pair) {
        items.item[pair] = uvec2(0u);
        items.place[pair] = uvec2(0u);
    }
    items.in_use = uvec2(survey.rounds, 0u);
    end_starts(args.sorting.first_tests, survey.chunk.total.y);
    // A plain light behind the last test goes with the last part.
    uint span = tests.end - tests.first + (tests.end == survey.chunk.total.x ? 1u : 0u);
    FROXEL_UNROLL
    for (uint round = 0u; round < thread_lights; ++round) {
        if (round >= survey.rounds) continue;
        uint light = survey.first_light + round * warp_size;
        uint before = survey.before[round];
        uint first_test = survey.chunk.before.x + ((before & ~unlisted) >> listed_bits) - tests.first;
        if (before < unlisted) {
            pool_word(args.sorting.first_tests, survey.chunk.before.y + (before & low_bits(listed_bits))) =
                (uint(clamp(int(first_test + test_lead), 0, int(last_test))) << test_shift) + light;
        }
        if (!has_plain_lights) continue;
        uvec2 keys = first_test < span ? survey.plain_keys[round] : uvec2(args.paging.keys);
        items.item[round] = with_keys(uvec2(light), keys);
        items.place[round] = uvec2(mark_bin(args, keys.x, light), mark_bin(args, keys.y, light));
    }
    return items;
}

// The slices of a tile, among those given, from the first to the last whose geometry the light reaches. It is convex,
// so it reaches all that lies between them.
FROXEL_DEVICE Run visible_slices(Args args, Grid grid, Cone light, ivec2 tile, Run slices) {
    uvec2 own = uvec2(tile) >> args.sifting.patch_shift;
    Span depths = overlap(light_depths(light), unpack_depths(args.patches.at[own.y * patch_columns + own.x]));
    slices = overlap(slices, slices_in(grid, args.rulers, depths));
    Run found = Run(slices.end, slices.first);
    int end = depths.low <= depths.high ? slices.end : slices.first;
    FROXEL_KEEP_LOOP
    for (int slice = slices.first; slice < end; ++slice) {
        DepthRange range = args.job.depths.at[cell_index(grid, ivec3(tile, slice))];
        if (reaches_geometry(grid, light, row_at(grid, tile.y, slice), tile.x, range))
            found = Run(min(found.first, slice), slice + 1);
    }
    return slices.first < end ? found : Run(0, 0);
}

// The light's run in a bin, counted from the bin's first column.
FROXEL_DEVICE Run run_in_bin(Args args, Grid grid, Source source, uint light, ivec3 bin) {
    Span y = borders_of(args, 1u, bin.y);
    Row row = Row(edge_at(grid, grid.y, y.low), edge_at(grid, grid.y, y.high), borders_of(args, 2u, bin.z));
#ifdef KERNEL_cones
    Cone volume = volume_of(grid, args.job, light_at(args, source, light));
    Run columns = unpack_run(pool_word(args.sorting.shapes, light));
#else
    uvec4 shape = pool_quad(args.sorting.shapes, light);
    Ball ball = Ball(vec3(uintBitsToFloat(shape.x), uintBitsToFloat(shape.y), uintBitsToFloat(shape.z)),
                     uintBitsToFloat(shape.w));
    if (has_plain_lights && grid.perspective != 0u)
        return Run(0, touches_cell(ball, row, borders_of(args, 0u, bin.x)) ? 1 : 0);
    Cone volume = point_volume(grid, ball);
    Run columns = turned(all_cells(grid)).x;
#endif
    if (has_depths && bins_are_cells)
        return Run(0, reaches_geometry(grid, volume, row, bin.x, args.job.depths.at[cell_index(grid, bin)]) ? 1 : 0);
    int first = (source.origin.x + bin.x) << bin_shift_of(args);
    int width = 1 << bin_shift_of(args);
    Run run = rows_are_tiles
                  ? visible_slices(args, grid, volume, ivec2(source.origin.y + bin.y, source.origin.z + bin.z),
                                   overlap(columns, Run(first, first + width)))
                  : light_run(grid, args.rulers, volume, row, columns);
    return Run(max(run.first - first, 0), min(run.end - first, width));
}

// The bins of a box are counted along x, then y, then depth.
FROXEL_DEVICE ivec3 bin_in_box(Args args, BinBox box, int number) {
    int x = 0;
    if (bins_are_cells || args.paging.size.x > 1u) {
        int line = quotient(args, number, box.width);
        x = box.first.x + number - line * box.width;
        number = line;
    }
    int slice = quotient(args, number, box.height);
    return ivec3(x, box.first.y + number - slice * box.height, box.first.z + slice);
}

// Adds the items of the first `count` tests. The long loop cannot index registers, so its results wait in the pool. A
// result is a key, then how far the lane has moved on among the listed lights, and a run.
FROXEL_DEVICE void run_tests(Args args, Grid grid, Source source, uint listed, uint count, FROXEL_INOUT(Items) items) {
    Range share = warp_share(Range(test_lead, test_lead + count));
    if (share.first == share.end) return;
    Walk walk = walk_from(args.sorting.first_tests, test_shift, listed, share.first);
    uint results = args.sorting.bin_starts + thread_index();
    uint owner = walk.passed - 1u;
    uint previous = owner;
    uint words = 0u;
    FROXEL_KEEP_LOOP
    for (; walk.place < share.end; ++words) {
        uint test = walk.place + lane_index();
        uint next = next_owner(walk);
        uint note = pool_word(walk.starts, next);
        uint light = note & low_bits(test_shift);
        ivec3 bin = bin_in_box(args, unpack_box(pool_word(args.sorting.boxes, light)),
                               test < share.end ? int(test - (note >> test_shift)) : 0);
        Run run = run_in_bin(args, grid, source, light, bin);
        uint found = key_of(args.paging, bin.x, bin.y, bin.z) +
                     (bins_are_cells ? 0u : uint(run.first + ((run.end - 1) << column_bits)) << run_shift);
        pool_word(results, words * threads) =
            (test < share.end && run.first < run.end ? found : args.paging.keys) + ((next - previous) << key_bits);
        previous = next;
    }
    items.in_use.y = words;
    FROXEL_UNROLL
    for (uint pair = plain_pairs; pair < thread_pairs; ++pair) {
        if (!is_in_use(items.in_use, pair)) continue;
        uint word = 2u * (pair - plain_pairs);
        uvec2 result = uvec2(pool_word(results, word * threads), args.paging.keys);
        if (word + 1u < words) result.y = pool_word(results, (word + 1u) * threads);
        uvec2 moves = (result & low_bits(run_shift)) >> key_bits;
        uvec2 light = uvec2(pool_half(walk.starts, 2u * (owner + moves.x)),
                            pool_half(walk.starts, 2u * (owner + moves.x + moves.y)));
        owner += moves.x + moves.y;
        uvec2 keys = result & low_bits(key_bits);
        items.item[pair] = with_keys(light | (result & ~low_bits(run_shift)), keys);
        items.place[pair] = uvec2(mark_bin(args, keys.x, light.x), mark_bin(args, keys.y, light.y));
    }
}

FROXEL_METHOD_END
#endif
