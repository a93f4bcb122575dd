#include "viewer/lighting/visible_cells.hpp"

namespace froxel {
namespace {

// From so many lights on, a whole frame is faster with visible cells on an H100; see docs/performance.md.
constexpr std::size_t least_lights = 500'000;

gpu::SeeThroughBox united(const gpu::SeeThroughBox& a, const gpu::SeeThroughBox& b) {
    return {{glm::min(a.cells.first, b.cells.first), glm::max(a.cells.last, b.cells.last)},
            {std::min(a.depths.nearest, b.depths.nearest), std::max(a.depths.farthest, b.depths.farthest)}};
}

gpu::SeeThroughBox box_of(const FroxelGrid& grid, const Bounds& bounds) {
    const gpu::Grid& cells = grid.device();
    const glm::dmat3 grid_from_world = grid.camera().grid_from_world();
    std::optional<gpu::SeeThroughBox> box;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 point = grid_from_world * (bounds.corner(corner) - grid.camera().eye());
        gpu::SeeThroughBox own{cells_about(cells, point), {point.z, point.z}};
        // The picture of a box that passes the near plane is not bounded by that of its corners.
        if (point.z < cells.near_depth) own.cells = {{0, 0, 0}, {cells.x.count - 1, cells.y.count - 1, 0}};
        box = united(box.value_or(own), own);
    }
    return *box;
}

}  // namespace

bool wants_visible_cells(const Look& look, std::size_t light_count) {
    if (is_unshaded(look)) return false;
    // Each sample would have to bin again.
    const bool has_one_sample = look.is_temporal || look.samples == 1;
    return look.has_visible_cells.value_or(has_one_sample && light_count >= least_lights);
}

void add_see_through_boxes(gpu::Frame& frame, const FroxelGrid& grid, const DeviceScene& scene, Draws draws) {
    std::vector<gpu::SeeThroughBox> boxes;
    for_each_run(
        draws, [](const Draw& draw) { return draw.instance; },
        [&](Draws instance) { boxes.push_back(box_of(grid, scene.instance_bounds()[instance.front()->instance])); });
    // If they are too many, those at similar depths share a box.
    const std::size_t each = gpu::divide_up(boxes.size(), gpu::most_see_through_boxes);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        gpu::SeeThroughBox& shared = frame.see_through_boxes[i / each];
        shared = i % each == 0 ? boxes[i] : united(shared, boxes[i]);
        frame.see_through_count = i / each + 1;
    }
}

}  // namespace froxel
