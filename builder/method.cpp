#include "builder/method.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"

namespace froxel {
namespace {

constexpr std::size_t scratch_alignment = 256;
constexpr double most_pair_tests = 3e11;  // gather-view does about 9e11 a second on an H100.

}  // namespace

Address Plan::reserve(std::size_t bytes) {
    const Address start = target_.scratch + used_bytes_;
    used_bytes_ += (bytes + scratch_alignment - 1) / scratch_alignment * scratch_alignment;
    scratch_bytes_ = std::max(scratch_bytes_, used_bytes_);
    return start;
}

Address Plan::zeroed_scratch(std::size_t words) {
    const std::size_t bytes = words * sizeof(std::uint32_t);
    if (bytes > 0) steps_.emplace_back(Clear{.scratch_offset = used_bytes_, .bytes = bytes});
    return reserve(bytes);
}

void Plan::add_launch(std::string_view name, std::uint32_t blocks, std::uint32_t threads, std::uint32_t pool_bytes,
                      std::span<const std::byte> args) {
    const auto kernel = std::ranges::find(kernels_, name, &Kernel::name);
    if (kernel == kernels_.end()) throw Error(std::format("the kernel '{}' is not registered with its method", name));
    if (blocks > 0) steps_.emplace_back(Launch{&*kernel, blocks, threads, pool_bytes, {args.begin(), args.end()}});
}

Plan Method::plan(const gpu::BinJob& job, const Target& target, const Cameras& cameras) const {
    if (traits.tests_every_pair && double(cell_count(job.grid)) * job.light_count > most_pair_tests) {
        throw Error(
            std::format("{} would hold the GPU for seconds: it tests each of {} lights against each of {} cells", name,
                        job.light_count, cell_count(job.grid)));
    }
    Plan plan(kernels, target);
    if (cameras.grids.empty()) {
        add_steps(plan, job);
    } else {
        traits.add_camera_steps(plan, job, cameras);
    }
    return plan;
}

}  // namespace froxel
