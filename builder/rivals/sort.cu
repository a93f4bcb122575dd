// As Gaussian-splat tilers do: emit a (cell, light) pair for each cell of a light's extent, in light order, and sort
// them by cell.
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

#include "builder/rivals/pair_walk.h"

// One kernel both counts a block's pairs and, once `ends` is the running sum of those counts, writes them.
// Two kernels might round a grazing contact differently.
__global__ void __launch_bounds__(threads)
    visit_pairs(BinJob job, uint block_lights, uint* ends, Pairs pairs, bool writes) {
    if (writes && !entries_fit(job, ends[block_count() - 1])) return;
    const uint count = stage_pairs(job, block_index() * block_lights, block_lights);
    if (!writes) {
        if (thread_index() == 0) ends[block_index()] = count;
        return;
    }
    const uint first = ends[block_index()] - count;
    for (uint number = thread_index(); number < count; number += threads) {
        const BlockPair pair = pair_at(number, block_lights);
        pairs.keys[first + number] = cell_index(job.grid, pair.cell);
        pairs.values[first + number] = block_index() * block_lights + pair.light;
    }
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
    const uint block_lights = lights_per_block(job);
    const uint blocks = divide_up(job.light_count, block_lights);
    const uint cells = cell_count(job.grid);
    uint* ends = plan.scratch<uint>(blocks).at;
    const Pairs pairs = scratch_pairs(plan, job.entry_capacity);
    const Pairs sorted{plan.scratch<uint>(job.entry_capacity).at, job.indices.at};

    add_kernel(plan, visit_pairs, uint64_t{blocks} * threads, threads, job, block_lights, ends, pairs, false);
    add_cub_step(plan, [=](void* storage, std::size_t& bytes, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveScan(storage, bytes, ends, ends, SaturatingSum{}, blocks, stream);
    });
    add_kernel(plan, visit_pairs, uint64_t{blocks} * threads, threads, job, block_lights, ends, pairs, true);
    add_kernel(plan, pad_and_clear, max(cells, 65536U), threads, job, blocks > 0 ? ends + blocks - 1 : nullptr,
               pairs.keys);
    add_sort(plan, pairs, sorted, job.entry_capacity, std::bit_width(cells));
    add_kernel(plan, find_lists, job.entry_capacity, threads, job, sorted.keys);
}

FROXEL_METHOD_END
