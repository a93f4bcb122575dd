// Count, scan and fill, with an atomic for each (cell, light) pair. The order within a cell varies from run to run.
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = 512u;

struct Args {
    BinJob job;
    Counters total;
    Uints counts;
    uint block_lights;
    uint parts;    // Blocks that share those lights' pairs.
    uint spacing;  // Counters lie this far apart, as atomics on one cache line queue behind each other.
};

#if defined(FROXEL_HOST)

constexpr MethodTraits traits{.summary = "Count, scan and fill, with an atomic for each pair",
                              .ascending = false,
                              .skips_cells = true,
                              .tunings = {1, 8, 32, 256, 2048}};

void add_steps(Plan& plan, const BinJob& job) {
    const uint cells = cell_count(job.grid);
    const uint spacing = clamp(int((1U << 17) / cells), 1, 32);
    const Address zeros = plan.zeroed_scratch(2 + std::size_t{cells} * spacing);
    const Args args{
        job, zeros, zeros + sizeof(uint64_t), lights_per_block(job), divide_up(threads_per_light(job), 512), spacing};
    plan.launch(kernel_for(job, "count"), divide_up(job.light_count, args.block_lights) * args.parts, threads, args);
    plan.launch("place", divide_up(cells, threads), threads, args);
    plan.launch(kernel_for(job, "fill"), divide_up(job.light_count, args.block_lights) * args.parts, threads, args);
}

#elif defined(KERNEL_place)

FROXEL_SHARED uint warp_sums[threads / warp_size];
FROXEL_SHARED uint block_start;

// A block scans its own cells and claims their room at once, which saves a scan across blocks.
FROXEL_DEVICE void run(Args args) {
    uint cell = block_index() * threads + thread_index();
    bool has_cell = cell < cell_count(args.job.grid);
    uint count = has_cell ? args.counts.at[cell * args.spacing] : 0u;
    uint through = warp_running_sum(count);
    if (lane_index() == warp_size - 1u) warp_sums[warp_index()] = through;
    barrier();
    uint64_t end = through;
    for (uint warp = 0u; warp < warp_index(); ++warp) end += warp_sums[warp];
    if (thread_index() == threads - 1u) {
        uint64_t start = atomicAdd(args.total.at[0], end);
        block_start = indices_fit(args.job, start + end) ? uint(start) : ~0u;
    }
    barrier();
    if (!has_cell) return;
    uint offset = block_start == ~0u ? args.job.index_capacity : block_start + uint(end) - count;
    args.job.cells.at[cell] = Cell(offset, count);
    args.counts.at[cell * args.spacing] = offset;
}

#else

#include "builder/rivals/pair_walk.h"

FROXEL_DEVICE void run(Args args) {
    BinJob job = args.job;
    uint first_light = block_index() / args.parts * args.block_lights;
    uint pairs = stage_pairs(job, first_light, args.block_lights);
    const uint batch = 4u;  // So many atomics are in flight at once.
    for (uint first = block_index() % args.parts * batch * threads + thread_index(); first < pairs;
         first += args.parts * batch * threads) {
        FROXEL_UNUSED uint lights[batch];
        FROXEL_UNUSED uint places[batch];
        FROXEL_UNROLL
        for (uint k = 0u; k < batch; ++k) {
            places[k] = ~0u;
            if (first + k * threads >= pairs) continue;
            BlockPair pair = pair_at(first + k * threads, args.block_lights);
            lights[k] = first_light + pair.light;
            if (!is_wanted(job, cell_index(job.grid, pair.cell)) ||
                !touches(block_balls[pair.light], wanted_box(job, pair.cell)))
                continue;
            places[k] = atomicAdd(args.counts.at[uint(cell_index(job.grid, pair.cell)) * args.spacing], 1u);
        }
#ifdef KERNEL_fill
        FROXEL_UNROLL
        for (uint k = 0u; k < batch; ++k) {
            if (places[k] < job.index_capacity) job.indices.at[places[k]] = lights[k];
        }
#endif
    }
}

#endif

FROXEL_METHOD_END
FROXEL_KERNEL
