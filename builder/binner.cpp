#include "builder/binner.hpp"

#include <format>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "builder/limits.hpp"

namespace froxel {

void check_pair_count(std::uint64_t pairs) {
    if (pairs <= max_pairs) return;
    throw Error(
        std::format("the lists would be past the limit of {} (cell, light) pairs; use a coarser grid", max_pairs));
}

LightLists concatenate(std::span<const std::vector<std::uint32_t>> cells) {
    LightLists lists{.offsets = {0}};
    for (const std::vector<std::uint32_t>& cell : cells) {
        check_pair_count(lists.indices.size() + cell.size());
        lists.indices.insert(lists.indices.end(), cell.begin(), cell.end());
        lists.offsets.push_back(static_cast<std::uint32_t>(lists.indices.size()));
    }
    return lists;
}

std::vector<LightLists> Binner::bin_cameras(std::span<const FroxelGrid> grids, const LightGeometry& lights) {
    std::vector<LightLists> lists;
    lists.reserve(grids.size());
    for (const FroxelGrid& grid : grids) lists.push_back(bin(grid, lights));
    return lists;
}

std::vector<gpu::Aabb> Binner::aabbs(const FroxelGrid& grid, AabbFrame frame) {
    const gpu::AabbSpace space = grid.aabb_space(frame);
    std::vector<gpu::Aabb> boxes(grid.cell_count());
    parallel_for(boxes.size(), 4096,
                 [&](std::size_t i) { boxes[i] = cell_aabb(grid.device(), space, static_cast<int>(i)); });
    return boxes;
}

std::string Binner::device_name() const { return std::format("CPU, {} threads", thread_count()); }

}  // namespace froxel
