// A block a chunk: finds its lights' items, sorts them by bin in shared memory, and writes them out in one
// stretch, with a table of where each bin's piece starts. Each step reuses the pool:
//
//     find_items.h   | bin masks | results | first tests | boxes | shapes | lookups |
//     rank_items.h   | bin masks | bin starts | slot masks | slot starts |
//     write_items    |           |            | items in order |
#include "builder/row_spans/scatter/chunk_parts.h"
#include "builder/row_spans/scatter/rank_items.h"

FROXEL_METHOD_BEGIN

FROXEL_SHARED uint first_item;
FROXEL_SHARED bool any_extras;

FROXEL_DEVICE Source source_of(Args args, Task task) {
    uint page = bins_are_cells || task.chunk < args.sorting.chunks ? 0u : task.chunk / args.sorting.chunks;
    uint first_light = min((task.chunk - page * args.sorting.chunks) * args.sorting.chunk_lights, args.sorting.lights);
    return Source(first_light, min(args.sorting.chunk_lights, args.sorting.lights - first_light),
                  origin_of(args.paging, page));
}

// A large frame's lists push its lights out of the cache, so this fetches those of a block that has yet to start.
FROXEL_DEVICE void prefetch_next_wave(Args args, Source source) {
    const uint line_lights = 8u;
    uint in_chunk = line_lights * thread_index();
    uint light = source.first_light + args.sorting.wave_lights + in_chunk;
    if (thread_lights > 1u && !has_depths && in_chunk < args.sorting.chunk_lights && light < args.job.light_count)
        prefetch(args.job.spheres, light);
}

FROXEL_DEVICE void write_table(Args args, uint batch) {
    Pairs table = FROXEL_CAST(Pairs, args.tables);
    uint pairs = args.sorting.table_words / 2u;
    FROXEL_KEEP_LOOP
    for (uint i = thread_index(); i < pairs; i += threads)
        table.at[batch * pairs + i] = Pair(uvec2(first_ranks(args, 4u * i), first_ranks(args, 4u * i + 2u)));
}

// Holds barriers.
FROXEL_DEVICE void write_items(Args args, Items items, uint count) {
    uint stage = args.sorting.slot_masks;
    barrier();
    FROXEL_UNROLL
    for (uint pair = 0u; pair < thread_pairs; ++pair) {
        if (!is_in_use(items.in_use, pair)) continue;
        if (items.place[pair].x < count) pool_word(stage, items.place[pair].x) = stored_item(args, items.item[pair].x);
        if (items.place[pair].y < count) pool_word(stage, items.place[pair].y) = stored_item(args, items.item[pair].y);
    }
    barrier();
    if (first_item == no_room) return;
    Quads quads = FROXEL_CAST(Quads, args.items);
    FROXEL_KEEP_LOOP
    for (uint i = thread_index(); i < round_up(count, sector_words) / 4u; i += threads)
        quads.at[first_item / 4u + i] = Quad(pool_quad(stage, i));
}

FROXEL_DEVICE void sort_batch(Args args, Grid grid, Task task) {
    Source source = source_of(args, task);
    Loaded loaded = load_lights(args, source);
    prepare_lookups(args, grid, source);
    if (trims_boxes(args)) load_pyramid(args);
    Survey survey = survey_lights(args, grid, source, loaded);
    Range tests = Range(0u, survey.chunk.total.x);
    if (tests.end > args.sorting.whole_tests) {
        uint size = args.sorting.part_tests;
        if (task.part == 0u) offer_parts(args, task.chunk, divide_up(tests.end, size), size + args.sorting.plain_room);
        tests = Range(task.part * size, min((task.part + 1u) * size, tests.end));
    }
    // Nothing waits for this, or for the count of extras below, until the items are ranked.
    uint room = round_up(tests.end - tests.first, sector_words) + args.sorting.plain_room;
    uint64_t claimed = is_clerk() ? add_to_counter(args, items_counter, uint64_t(room)) : uint64_t(0);

    prefetch_next_wave(args, source);

    Items items = list_lights(args, survey, tests);
    barrier();
    run_tests(args, grid, source, survey.chunk.total.y, tests.end - tests.first, items);
    barrier();
    uint slots = find_slots(args, items);
    uint64_t extras = is_clerk() ? atomic_read(args.counters.at[extras_counter]) : uint64_t(0);
    barrier();
    uint count = find_ranks(args, slots, items);
    write_table(args, task.batch);
    if (is_clerk()) {
        any_extras = extras != uint64_t(0) || own_chunk.parts > 1u;
        first_item = claimed + room <= uint64_t(args.item_capacity) ? uint(claimed) : no_room;
        args.batches.at[task.batch] = Batch(first_item, stored_first_light(args, source));
        if (task.part == 0u) args.chunks.at[task.chunk] = own_chunk;
    }
    write_items(args, items, count);
}

FROXEL_DEVICE void sort_batches(Args args, Grid grid, uint chunk) {
    if (is_clerk()) own_chunk = Chunk(1u, 0u);
    Task task = Task(chunk, 0u, chunk);
    uint own_part = 0u;
    FROXEL_KEEP_LOOP
    do {
        sort_batch(args, grid, task);
        task.batch = no_batch;
        if (any_extras) task = next_task(args, chunk, own_part);
    } while (task.batch != no_batch);
}

// A block has one chunk, unless their number was unknown to the host.
FROXEL_DEVICE void sort_chunks(Args args, Grid grid) {
    uint chunk = block_index();
    bool has_chunk = true;
    FROXEL_KEEP_LOOP
    while (has_chunk) {
        sort_batches(args, grid, chunk);
        chunk += block_count();
        has_chunk = has_depths && chunk < all_chunks(args);
        if (has_chunk) barrier();
    }
}

FROXEL_DEVICE void run(Args args) {
    if (block_index() == 0u && is_clerk()) args.portion_count.at[0] = uint64_t(0);
    args.sorting = sorting_of(args);
    if (args.job.grid.perspective != 0u) {
        sort_chunks(args, with_perspective(args.job.grid, 1u));
    } else {
        sort_chunks(args, with_perspective(args.job.grid, 0u));
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
