#include "builder/cuda/stream_binner.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "base/error.hpp"
#include "builder/cell_depths.hpp"
#include "builder/light_check.hpp"

namespace froxel::cuda {
namespace {

const Card& card_at(int ordinal) {
    if (cards().found.empty()) throw Error("cannot use CUDA: " + cards().why_none);
    const auto card = std::ranges::find(cards().found, ordinal, &Card::ordinal);
    if (card == cards().found.end()) throw Error(std::format("there is no CUDA device {} to bin on", ordinal));
    return *card;
}

}  // namespace

StreamBinner::StreamBinner(int ordinal)
    : ordinal_(ordinal), scratch_(froxel_method(), target_of(card_at(ordinal)), [this](std::size_t bytes) {
          return at_least(scratch_memory_, bytes);
      }) {
    const DeviceScope scope(ordinal_);
    host_report_ = allocate_pinned(sizeof(Report));
}

Address StreamBinner::at_least(Buffer& buffer, std::size_t bytes) {
    if (bytes > buffer.bytes) {
        bytes = std::max({bytes, buffer.bytes + buffer.bytes / 2, Plan::counter_bytes});
        DeviceMemory memory = allocate(bytes);
        check(cudaMemset(memory.get(), 0, Plan::counter_bytes), "clearing memory");
        check(cudaStreamSynchronize(nullptr), "clearing memory");
        outgrown_.push_back(std::exchange(buffer, {std::move(memory), bytes}).memory);
    }
    return address_of(buffer.memory.get());
}

std::vector<Plan> StreamBinner::prepare(std::span<const FroxelGrid* const> grids, const StreamJob& job) {
    check_light_count(job.light_count);
    check_cameras(grids);
    const FroxelGrid& grid = *grids.front();
    if (job.cells.value == 0 || (job.light_count > 0 && job.spheres.value == 0) ||
        (job.index_capacity > 0 && job.indices.value == 0))
        throw Error("a device pointer is null");
    if ((job.cells.value | job.depths.value) % sizeof(gpu::Cell) != 0 || job.indices.value % 16 != 0 ||
        (!job.checks_lights && (job.spheres.value | job.cones.value) % 16 != 0))
        throw Error("lights and indices must be aligned to 16 bytes, and cells and depths to 8");
    capacity_.expect(grid.cell_count(), job.light_count);
    capacity_.indices = job.index_capacity;
    const Address report = at_least(report_, sizeof(Report));
    std::vector<Plan> plans;
    CheckedArrays arrays{job.spheres, job.cones, job.spheres, job.cones, report + offsetof(Report, bad_light)};
    if (job.checks_lights && job.light_count > 0) {
        const std::size_t bytes = job.light_count * sizeof(gpu::LightSphere);
        arrays.spheres = at_least(checked_, job.cones.value == 0 ? bytes : 2 * bytes);
        if (job.cones.value != 0) arrays.cones = arrays.spheres + bytes;
        plans.push_back(plan_check(arrays, job.light_count, grid.origin()));
    }
    const gpu::BinJob binning{.spheres = arrays.spheres,
                              .cones = arrays.cones,
                              .depths = job.depths,
                              .cells = job.cells,
                              .indices = job.indices,
                              .shortfall = report,
                              .grid = grid.device(),
                              .light_count = job.light_count,
                              .index_capacity = job.index_capacity,
                              .entry_capacity = capacity_.entries};
    std::vector<gpu::Grid> cameras;
    if (grids.size() > 1) std::ranges::transform(grids, std::back_inserter(cameras), &FroxelGrid::device);
    plans.push_back(scratch_.plan(binning, {cameras}));
    for (const Plan& plan : plans) runner_.load(plan);
    return plans;
}

void StreamBinner::reserve(std::span<const FroxelGrid* const> grids, const StreamJob& job) {
    const DeviceScope scope(ordinal_);
    prepare(grids, job);
}

void StreamBinner::enqueue(std::span<const FroxelGrid* const> grids, const StreamJob& job, cudaStream_t stream) {
    const DeviceScope scope(ordinal_);
    for (const Plan& plan : prepare(grids, job)) runner_.enqueue(plan, stream);
}

void StreamBinner::find_depths(const FroxelGrid& grid, Address pictures, std::uint32_t count, Address depths,
                               cudaStream_t stream) {
    if (depths.value == 0 || (count > 0 && pictures.value == 0)) throw Error("a device pointer is null");
    if (depths.value % sizeof(gpu::DepthRange) != 0) throw Error("depths must be aligned to 8 bytes");
    const DeviceScope scope(ordinal_);
    runner_.enqueue(plan_depths(grid, pictures, count, depths, scratch_.target()), stream);
}

gpu::Shortfall StreamBinner::take_shortfall(cudaStream_t stream) {
    const DeviceScope scope(ordinal_);
    void* const on_device = at_least(report_, sizeof(Report)).pointer();
    check(cudaMemcpyAsync(host_report_.get(), on_device, sizeof(Report), cudaMemcpyDeviceToHost, stream), "binning");
    check(cudaStreamSynchronize(stream), "binning");
    const Report report = *static_cast<const Report*>(host_report_.get());
    if (!fell_short(report.shortfall) && report.bad_light == 0) return {};
    check(cudaMemsetAsync(on_device, 0, sizeof(Report), stream), "binning");
    check(cudaStreamSynchronize(stream), "binning");
    if (report.bad_light != 0) refuse_light(~report.bad_light);
    return report.shortfall;
}

std::uint32_t StreamBinner::wait(cudaStream_t stream) {
    return capacity_.settle(take_shortfall(stream)) ? 0 : capacity_.indices;
}

void StreamBinner::bin(std::span<const FroxelGrid* const> grids, std::uint32_t light_count,
                       const std::function<StreamJob(std::uint32_t)>& job_for, cudaStream_t stream) {
    capacity_.expect(grids.front()->cell_count(), light_count);
    capacity_.bin_until_complete([&] {
        enqueue(grids, job_for(capacity_.indices), stream);
        return take_shortfall(stream);
    });
}

}  // namespace froxel::cuda
