// Count, scan and fill, with an atomic for each (cell, light) pair. The order within a cell varies from run to run.
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = 256u;

struct Args {
    BinJob job;
    Counters total;
    Uints counts;
    uint sharers;  // Threads a light.
};

#if defined(FROXEL_HOST)

constexpr MethodTraits traits{
    .summary = "Count, scan and fill, with an atomic for each pair", .ascending = false, .tunings = {1, 8, 32, 256}};

void add_steps(Plan& plan, const BinJob& job) {
    const Address zeros = plan.zeroed_scratch(2 + cell_count(job.grid));
    const Args args{job, zeros, zeros + sizeof(uint64_t), threads_per_light(job)};
    plan.launch("count", divide_up(job.light_count * args.sharers, threads), threads, args);
    plan.launch("place", divide_up(cell_count(job.grid), threads), threads, args);
    plan.launch("fill", divide_up(job.light_count * args.sharers, threads), threads, args);
}

#elif defined(KERNEL_place)

FROXEL_SHARED uint warp_sums[threads / warp_size];
FROXEL_SHARED uint block_start;

// A block scans its own cells and claims their room at once, which saves a scan across blocks.
FROXEL_DEVICE void run(Args args) {
    uint cell = block_index() * threads + thread_index();
    bool has_cell = cell < cell_count(args.job.grid);
    uint count = has_cell ? args.counts.at[cell] : 0u;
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
    args.counts.at[cell] = offset;
}

#else

FROXEL_DEVICE void run(Args args) {
    BinJob job = args.job;
    uint thread = block_index() * threads + thread_index();
    uint light = thread / args.sharers;
    if (light >= job.light_count) return;
    StoredBall ball = ball_of(job, light);
    Extent extent = extent_of(job.grid, ball);
    for (uint i = thread % args.sharers; i < extent.cells; i += args.sharers) {
        ivec3 cell = cell_in(extent, i);
        if (!touches(ball, view_box(job.grid, cell))) continue;
        FROXEL_UNUSED uint place = atomicAdd(args.counts.at[cell_index(job.grid, cell)], 1u);
#ifdef KERNEL_fill
        if (place < job.index_capacity) job.indices.at[place] = light;
#endif
    }
}

#endif

FROXEL_METHOD_END
FROXEL_KERNEL
