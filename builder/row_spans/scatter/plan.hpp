// Sizes the scatter form's launches for the grid, the lights and the device. The constants were tuned on an H100.
#pragma once

#include <algorithm>
#include <bit>
#include <format>

#include "base/error.hpp"
#include "builder/method.hpp"
#include "builder/row_spans/scatter/sifting_plan.hpp"

FROXEL_METHOD_BEGIN

constexpr uint fixed_shared_bytes = 2048;            // What the kernels declare beside the pool, at most.
constexpr uint few_lights_shared_bytes = 99 * 1024;  // More makes a small job 0.7 us slower on an H100.
constexpr uint most_shared_bytes = 256 * 1024;       // A short can number the words of so many.
constexpr uint most_cell_bins = 31 * 128;            // The most members, in a group for each processor of an H100.
constexpr uint most_run_bins = 20 * 128;             // Their items are more, and need the room.
constexpr uint least_chunk_lights = 32;              // One bit of a bin's mask.
constexpr uint least_round_entries = 256;            // Only the smallest pool comes near it.
// Tests for each light that a batch should have room for. These cover the benchmark's million lights on its grids.
constexpr double cell_tests_per_light = 1.5;
constexpr double run_tests_per_light = 3.25;
constexpr double visible_cell_tests_per_light = 3.25;
constexpr double tile_tests_per_light = 7;
// A chunk is cut into parts when it has so many times the usual tests. Handing a part to another block costs about as
// much as four tests of a point for each thread, or two of a cone.
constexpr uint point_patience = 5;
constexpr uint cone_patience = 3;
constexpr uint part_tests_per_light = 4;          // A part then takes about as long as a usual chunk.
constexpr uint least_sifted_lights = 350'000;     // Where bins are cells, fewer are quicker to test than to sift.
constexpr uint most_splitting_groups = 1U << 19;  // An offer has room for their numbers.
// Up to so many, items get twice the room of the indices, so that a small job whose lists fit seldom falls short.
constexpr uint generous_items = 1U << 21;

static_assert((first_offer + most_offers) * sizeof(uint64_t) <= Plan::counter_bytes);

// What the kernels have to work with.
struct Block {
    uint warp_size;
    uint threads;
    uint pool_words;
    uint wave;  // Blocks that run at once, rounded down to a power of two.
};

// A job with at most a light for each thread leaves the rest of a large shared memory to the cache.
Block block_for(const BinJob& job, const Target& target) {
    const uint threads = block_warps * target.warp_size;
    const uint wave = std::bit_floor(target.processors);
    const uint wanted = job.light_count <= wave * threads ? few_lights_shared_bytes : most_shared_bytes;
    return {.warp_size = target.warp_size,
            .threads = threads,
            .pool_words = (std::min(target.shared_bytes, wanted) - fixed_shared_bytes) / 32 * 8,
            .wave = wave};
}

// The fewest pages of at most `most` bins, as even as they can be.
void cut_into_pages(Paging& paging, uvec3 bins, uint most) {
    paging.pages = 1;
    for (int axis = 0; axis < 3; ++axis) {
        paging.counts[axis] = divide_up(bins[axis], std::min(most, most_page_side));
        paging.size[axis] = divide_up(bins[axis], paging.counts[axis]);
        paging.pages *= paging.counts[axis];
        most /= paging.size[axis];
    }
}

// What sum_by_lane borrows of the pool, and with it the tallies of count_columns.
uint sum_words(const Block& block) { return 2 * (block.threads + block.warp_size); }
uint counting_words(const Block& block) { return 4 * block.threads + sum_words(block); }

// Each takes a lane, and the lane after the last marks its end. With runs, their bounds must leave room for entries.
uint most_members(const Args& args, const Block& block) {
    const uint bounds = (block.pool_words - counting_words(block) - least_round_entries) / (2 * block.warp_size);
    return (args.bin_shift == 0 ? block.warp_size : std::min(block.warp_size, bounds)) - 1;
}

bool is_for_visible(const Args& args) { return !FROXEL_IS_NULL(args.job.depths); }

bool sifts(const Args& args) {
    return is_for_visible(args) && (args.bin_shift > 0 || args.job.light_count >= least_sifted_lights);
}

// A lane is two columns.
uint widest_bin_shift(uint columns, const Block& block) {
    return static_cast<uint>(std::bit_width(std::clamp(columns, 2U, 2 * block.warp_size) - 1));
}

// A cone's run costs as much for one cell as for several, so unless cones are many and small, some cells share it.
uint least_bin_shift(const Args& args, const Block& block) {
    const uint wave_threads = block.wave * block.threads;
    if (FROXEL_IS_NULL(args.job.cones) || is_for_visible(args) || args.job.light_count > wave_threads) return 0;
    return std::min(args.job.light_count <= wave_threads / 4 ? 3U : 2U, widest_bin_shift(args.job.grid.x.count, block));
}

// Takes the narrowest bins that one page holds, since narrow bins share a grid's lights more evenly among the groups.
void choose_bins(Args& args, const Block& block) {
    const Grid& grid = args.job.grid;
    const uint fitting = block.pool_words * 3 / 10;  // Their masks and starts then take nearly half of the pool.
    uvec3 cells(grid.x.count, grid.y.count, grid.slices);
    args.bin_shift = least_bin_shift(args, block);
    cut_into_pages(args.paging, cells, std::min(fitting, most_cell_bins));
    if (args.paging.pages > 1 || args.bin_shift > 0) {
        if (is_for_visible(args)) cells = {cells.z, cells.x, cells.y};
        const uint widest = widest_bin_shift(cells.x, block);
        for (args.bin_shift = is_for_visible(args) ? widest : std::max(args.bin_shift, 1U);; ++args.bin_shift) {
            cut_into_pages(args.paging, {divide_up(cells.x, 1U << args.bin_shift), cells.y, cells.z},
                           std::min(fitting, most_run_bins));
            if (args.paging.pages == 1 || args.bin_shift >= widest) break;
        }
    }
    Paging& paging = args.paging;
    const uint bins = paging.size.x * paging.size.y * paging.size.z;
    const uint busy_groups = std::min(divide_up(block.wave, paging.pages), bins);
    const uint groups = std::bit_ceil(std::max(divide_up(bins, most_members(args, block)), busy_groups));
    paging.group_shift = static_cast<uint>(std::countr_zero(groups));
    paging.members = divide_up(bins, groups);
    paging.keys = groups * paging.members;
}

bool has_few_lights(const Args& args, const Block& block, uint chunk_lights) {
    return chunk_lights <= block.threads && !is_for_visible(args);
}

// Lays out the pool for chunks of so many lights, with room for as many tests as fit. That may be none.
Sorting lay_out_pool(const Args& args, const Block& block, uint chunk_lights) {
    const bool has_plain_lights = args.bin_shift == 0 && !is_for_visible(args);
    Sorting sorting{.lights = args.job.light_count,
                    .chunk_lights = chunk_lights,
                    .plain_room = has_plain_lights ? round_up(2 * chunk_lights, sector_words) : 0,
                    .table_words = std::max(round_up(args.paging.keys / 2 + 1, sector_words), block.warp_size / 2),
                    .planes = planes_for(chunk_lights),
                    .kept = block.pool_words - (is_for_visible(args) ? chunk_lights : 0)};
    sorting.bin_starts = 2 * sorting.table_words * sorting.planes;
    sorting.slot_masks = sorting.bin_starts * 3 / 2;
    const uint shape_words = FROXEL_IS_NULL(args.job.cones) ? 4 : 1;
    const uint thread_tests = has_few_lights(args, block, chunk_lights) ? few_thread_tests
                              : has_plain_lights                        ? many_thread_cell_tests
                                                                        : many_thread_run_tests;
    for (uint tests = thread_tests * block.threads; tests > 0; tests -= block.threads) {
        const uint slots = tests + sorting.plain_room + sector_words;
        sorting.whole_tests = tests;
        sorting.first_tests = sorting.bin_starts + tests;
        sorting.boxes = sorting.first_tests + chunk_lights + block.warp_size;
        sorting.shapes = round_up(sorting.boxes + chunk_lights, 4);
        sorting.lookups = round_up(sorting.shapes + shape_words * chunk_lights, 2);
        sorting.slot_starts = sorting.slot_masks + slots;
        if (std::max(sorting.lookups + border_words + most_page_side, sorting.slot_starts + slots / 2) <= sorting.kept)
            return sorting;
    }
    return {};
}

double usual_tests_per_light(const Args& args) {
    if (is_for_visible(args)) return args.bin_shift == 0 ? visible_cell_tests_per_light : tile_tests_per_light;
    return args.bin_shift == 0 ? cell_tests_per_light : run_tests_per_light;
}

// Takes the largest chunks whose usual tests fit one batch, and then makes them even over whole waves.
void choose_chunks(Args& args, const Block& block) {
    const double tests_per_light = usual_tests_per_light(args);
    uint most = (is_for_visible(args) ? visible_thread_lights : most_thread_lights) * block.threads;
    while (most > least_chunk_lights && lay_out_pool(args, block, most).whole_tests < tests_per_light * most)
        most -= least_chunk_lights;
    const uint lights = args.job.light_count;
    const uint chunks = round_up(divide_up(std::max(lights, 1U), most), divide_up(block.wave, args.paging.pages));
    Sorting& sorting = args.sorting;
    sorting = lay_out_pool(args, block, std::max(divide_up(lights, chunks), least_chunk_lights));
    sorting.chunks = divide_up(lights, sorting.chunk_lights);
    if (sifts(args)) sorting.chunks = chunks;
    sorting.wave_lights = block.wave * sorting.chunk_lights;
    const auto usual_tests = static_cast<uint>(tests_per_light * sorting.chunk_lights);
    const uint patience = FROXEL_IS_NULL(args.job.cones) ? point_patience : cone_patience;
    sorting.whole_tests = std::min(sorting.whole_tests, patience * std::max(usual_tests, block.threads));
    sorting.part_tests =
        std::min(sorting.whole_tests,
                 round_up(std::max(part_tests_per_light * sorting.chunk_lights, usual_tests), block.threads));
    sorting.most_extras = args.job.entry_capacity / sorting.part_tests;
}

// Splitting gains nothing where one block is soon done with all items, as with fewer lights or with visible cells.
bool splits_bins(const Args& args, const Block& block) {
    const std::size_t groups = std::size_t{args.paging.pages} << args.paging.group_shift;
    return args.job.light_count > block.wave * block.threads && !is_for_visible(args) && groups < most_splitting_groups;
}

void choose_windows(Args& args, const Block& block) {
    const uint members = args.paging.members;
    const uint entries = args.bin_shift == 0 ? 0 : (members + 1) * 2 * block.warp_size;
    const uint batch_words = piece_words * block_warps * members;  // For one more batch in each warp.
    const uint fitting = (block.pool_words - entries - 2 * block.warp_size) / batch_words;
    const uint wanted = divide_up(2 * args.sorting.chunks + 1, block_warps);  // The rest is for extras.
    const uint warp_batches = std::min({most_warp_batches, fitting, wanted, block.warp_size - 1});
    const uint pieces = block.pool_words - std::max(batch_words * warp_batches + block.warp_size, sum_words(block));
    const uint borrowed = block.pool_words - counting_words(block);
    const bool can_hold = args.bin_shift == 0 || args.job.light_count <= 1U << run_shift;
    const auto held_before = [&](uint end) { return can_hold ? std::max(end, entries + 32) - entries - 32 : 0; };
    args.joining = {.warp_batches = warp_batches,
                    .entries = entries,
                    .pieces = pieces,
                    .borrowed = borrowed,
                    .pool_words = block.pool_words,
                    .most_held_segments = held_before(borrowed),
                    .most_held_pieces = held_before(std::min(pieces, borrowed)),
                    .splits_bins = splits_bins(args, block) ? 1U : 0U};
}

void add_scatter(Plan& plan, Args args) {
    BinJob& job = args.job;
    const Block block = block_for(job, plan.target());
    job.entry_capacity = std::max(job.entry_capacity, 2 * std::min(job.index_capacity, generous_items / 2));
    choose_bins(args, block);
    choose_chunks(args, block);
    choose_windows(args, block);
    args.item_capacity = job.entry_capacity + args.sorting.chunks * args.sorting.plain_room;

    const std::size_t chunks = std::size_t{args.paging.pages} * args.sorting.chunks;
    const std::size_t batches = chunks + args.sorting.most_extras;
    const std::size_t groups = std::size_t{args.paging.pages} << args.paging.group_shift;
    if (batches * args.sorting.table_words > 1U << 31) throw Error("this many lights need a coarser grid");
    args.chunks = plan.scratch<Chunk>(chunks);
    args.batches = plan.scratch<Batch>(batches);
    args.tables = plan.scratch<uint>(batches * args.sorting.table_words);
    args.items = plan.scratch<uint>(args.item_capacity);
    if (args.bin_shift > 0) {
        const std::size_t entries = job.entry_capacity + (groups + most_offers) * sector_words;
        args.spilled = plan.scratch<uint>(entries);
        if (job.light_count > 1U << run_shift) args.whole_lights = plan.scratch<uint>(entries);
    }

    const bool fills_portions = splits_bins(args, block) && args.bin_shift > 0;
    args.portion_count = plan.scratch<uint64_t>(1);
    if (fills_portions) {
        args.portions = plan.scratch<Portion>(most_offers);
        args.portion_columns = plan.scratch<Pair>(std::size_t{most_offers} * block.warp_size);
    }

    if (is_for_visible(args)) args.kept_counts = plan.scratch<uint>(most_stretch_warps * block.warp_size + 1);
    if (sifts(args)) add_sifting(plan, args, block.wave);
    const std::string_view bins = args.bin_shift == 0 ? "cells" : "runs";
    const uint pool_bytes = block.pool_words * sizeof(uint);
    plan.launch(std::format("sort_chunks.{}.{}{}", bins,
                            has_few_lights(args, block, args.sorting.chunk_lights) ? "few"
                            : is_for_visible(args)                                 ? "visible"
                                                                                   : "many",
                            shapes_of(args.job)),
                static_cast<uint>(sifts(args) ? args.paging.pages * args.sifting.least_chunks : chunks), block.threads,
                args, pool_bytes);
    Args listing = args;  // The lists of any portions come behind its own.
    if (fills_portions) listing.is_followed = 1;
    plan.launch(std::format("make_lists.{}{}", bins, is_for_visible(args) ? ".visible" : ""), static_cast<uint>(groups),
                block.threads, listing, pool_bytes);
    if (fills_portions) plan.launch("fill_portions", block.wave, block.threads, args, pool_bytes);
}

FROXEL_METHOD_END
