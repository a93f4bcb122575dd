// As Gaussian-splat tilers do: emit a (cell, light) pair for each contact, in light order, and sort them by cell.
#include <cub/device/device_scan.cuh>

#include "builder/rivals/cub_steps.cuh"
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

constexpr MethodTraits traits{.summary = "Emit (cell, light) pairs and radix-sort them by cell",
                              .tunings = {1, 8, 32, 256}};
constexpr uint threads = 256;

struct SaturatingSum {
    __device__ uint operator()(uint a, uint b) const { return saturate_to_uint(uint64_t{a} + b); }
};

// Counts this thread's pairs or, once `ends` is their running sum, writes them.
template <bool write>
__global__ void visit_pairs(BinJob job, uint sharers, uint* ends, Pairs pairs) {
    const uint thread = grid_thread();
    const uint light = thread / sharers;
    if (light >= job.light_count) return;
    if (write && !entries_fit(job, ends[job.light_count * sharers - 1])) return;
    const StoredBall ball = ball_of(job, light);
    const Extent extent = extent_of(job.grid, ball);
    uint place = write && thread > 0 ? ends[thread - 1] : 0;
    for (uint i = thread % sharers; i < extent.cells; i += sharers) {
        const ivec3 cell = cell_in(extent, i);
        if (!touches(ball, view_box(job.grid, cell))) continue;
        if (write) {
            pairs.keys[place] = cell_index(job.grid, cell);
            pairs.values[place] = light;
        }
        ++place;
    }
    if (!write) ends[thread] = place;
}

// The sort's length must be known to the host, so the unused room gets keys that sort last.
__global__ void pad_and_clear(BinJob job, const uint* total, uint* keys) {
    const uint cells = cell_count(job.grid);
    if (grid_thread() < cells) job.cells.at[grid_thread()] = {0, 0};
    const uint used = total == nullptr ? 0 : *total;
    for (uint i = (used <= job.entry_capacity ? used : 0) + grid_thread(); i < job.entry_capacity;
         i += gridDim.x * threads)
        keys[i] = cells;
}

__global__ void find_lists(BinJob job, const uint* keys) {
    const uint i = grid_thread();
    if (i >= job.entry_capacity || keys[i] == cell_count(job.grid)) return;
    Cell& cell = job.cells.at[keys[i]];
    if (i == 0 || keys[i - 1] != keys[i]) {
        cell.offset = i;
        atomicAdd(cell.count, -i);
    }
    if (i + 1 == job.entry_capacity || keys[i + 1] != keys[i]) atomicAdd(cell.count, i + 1);
}

void add_steps(Plan& plan, const BinJob& job) {
    const uint sharers = threads_per_light(job);
    const uint visitors = job.light_count * sharers;
    const uint cells = cell_count(job.grid);
    uint* ends = plan.scratch<uint>(visitors).at;
    const Pairs pairs = scratch_pairs(plan, job.entry_capacity);
    const Pairs sorted{plan.scratch<uint>(job.entry_capacity).at, job.indices.at};

    add_kernel(plan, visit_pairs<false>, visitors, threads, job, sharers, ends, pairs);
    add_cub_step(plan, [=](void* storage, std::size_t& bytes, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveScan(storage, bytes, ends, ends, SaturatingSum{}, visitors, stream);
    });
    add_kernel(plan, visit_pairs<true>, visitors, threads, job, sharers, ends, pairs);
    add_kernel(plan, pad_and_clear, max(cells, 65536U), threads, job, visitors > 0 ? ends + visitors - 1 : nullptr,
               pairs.keys);
    add_sort(plan, pairs, sorted, job.entry_capacity, static_cast<int>(std::bit_width(cells)));
    add_kernel(plan, find_lists, job.entry_capacity, threads, job, sorted.keys);
}

FROXEL_METHOD_END
