// Each light sets its bit in the cells of its projected extent; a warp a cell then lists the set bits in order.
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = 256u;

struct Args {
    BinJob job;
    Uints masks;  // [cell][word]
    uint words;
    uint sharers;  // So many threads share a light.
};

FROXEL_FN bool has_short_masks(Args args) { return args.words <= 16u; }  // Then a thread a cell is faster.

#if defined(FROXEL_HOST)

constexpr MethodTraits traits{.summary = "Lights set bits in the cells of their extent; the masks become lists",
                              .layout = ListLayout::strided,
                              .tests_every_pair = true,
                              .skips_cells = true,
                              .tunings = {1, 8, 32, 256, 2048}};

void add_steps(Plan& plan, const BinJob& job) {
    const uint cells = cell_count(job.grid);
    const uint words = divide_up(job.light_count, 32);
    const Args args{job, plan.zeroed_scratch(std::size_t{cells} * words), words, threads_per_light(job)};
    plan.launch(kernel_for(job, "mark"), divide_up(job.light_count * args.sharers, threads), threads, args);
    plan.launch(kernel_for(job, "compact"), divide_up(cells, has_short_masks(args) ? threads : threads / 32), threads,
                args);
}

#elif defined(KERNEL_mark)

FROXEL_DEVICE void run(Args args) {
    uint thread = block_index() * threads + thread_index();
    uint light = thread / args.sharers;
    if (light >= args.job.light_count) return;
    StoredBall ball = ball_of(args.job, light);
    Extent extent = extent_of(args.job.grid, ball);
    for (uint i = thread % args.sharers; i < extent.cells; i += args.sharers) {
        ivec3 place = cell_in(extent, i);
        int cell = cell_index(args.job.grid, place);
        if (has_depths(args.job) && !(is_wanted(args.job, cell) && touches(ball, wanted_box(args.job, place))))
            continue;
        Uints mask = advanced(args.masks, uint64_t(cell) * args.words);
        atomicOr(mask.at[light / 32u], 1u << (light % 32u));
    }
}

#else

// Lists one word's lights from `place` on, and returns the place after them.
FROXEL_DEVICE uint list_bits(BinJob job, uint cell, uint stride, uint place, uint word, uint bits) {
    for (; bits != 0u; bits &= bits - 1u, ++place) {
        if (place < stride) job.indices.at[cell * stride + place] = word * 32u + lowest_bit(bits);
    }
    return place;
}

FROXEL_DEVICE void compact_by_thread(Args args, uint cell) {
    uint stride = stride_of(args.job);
    uint count = 0u;
    uint words = is_wanted(args.job, int(cell)) ? args.words : 0u;
    for (uint word = 0u; word < words; ++word) {
        count = list_bits(args.job, cell, stride, count, word, args.masks.at[cell * args.words + word]);
    }
    finish_strided_cell(args.job, cell, count);
}

FROXEL_DEVICE void compact_by_warp(Args args, uint cell) {
    const uint batch = 4u;  // So many loads are in flight at once.
    Uints mask = advanced(args.masks, uint64_t(cell) * args.words);
    uint stride = stride_of(args.job);
    uint count = 0u;
    uint words = is_wanted(args.job, int(cell)) ? args.words : 0u;
    for (uint first = 0u; first < words; first += batch * warp_size) {
        uint word = first + lane_index() * batch;
        uint bits[batch];
        uint own = 0u;
        FROXEL_UNROLL
        for (uint k = 0u; k < batch; ++k) {
            bits[k] = word + k < args.words ? mask.at[word + k] : 0u;
            own += count_bits(bits[k]);
        }
        if (warp_ballot(own != 0u) == 0u) continue;
        uint place = count + warp_running_sum(own) - own;
        FROXEL_UNROLL
        for (uint k = 0u; k < batch; ++k) place = list_bits(args.job, cell, stride, place, word + k, bits[k]);
        count = warp_last(place);
    }
    if (lane_index() == 0u) finish_strided_cell(args.job, cell, count);
}

FROXEL_DEVICE void run(Args args) {
    uint cells = cell_count(args.job.grid);
    if (has_short_masks(args)) {
        uint cell = block_index() * threads + thread_index();
        if (cell < cells) compact_by_thread(args, cell);
    } else {
        uint cell = block_index() * (threads / 32u) + warp_index();
        if (warp_index() < threads / 32u && cell < cells) compact_by_warp(args, cell);
    }
}

#endif

FROXEL_METHOD_END
FROXEL_KERNEL
