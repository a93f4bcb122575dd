// A frame may bin only the cells that hold geometry, once it has drawn their depths.
#include "viewer/passes.hpp"

namespace froxel {
namespace {

// From so many lights on, a whole frame is faster with visible cells on an H100; see docs/performance.md.
constexpr std::size_t least_lights = 500'000;

gpu::TransparentBox united(const gpu::TransparentBox& a, const gpu::TransparentBox& b) {
    return {{glm::min(a.cells.first, b.cells.first), glm::max(a.cells.last, b.cells.last)},
            {std::min(a.depths.nearest, b.depths.nearest), std::max(a.depths.farthest, b.depths.farthest)}};
}

gpu::TransparentBox box_of(const FroxelGrid& grid, const Bounds& bounds) {
    const gpu::Grid& cells = grid.device();
    const glm::dmat3 grid_from_world = grid.camera().grid_from_world();
    std::optional<gpu::TransparentBox> box;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 point = grid_from_world * (bounds.corner(corner) - grid.camera().eye());
        gpu::TransparentBox own{cells_about(cells, point), {point.z, point.z}};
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

gpu::ResetDepthsParameters bound_transparent(const FroxelGrid& grid, const DeviceScene& scene, Draws draws,
                                             const vk::Buffer& boxes) {
    std::vector<gpu::TransparentBox> all;
    const auto add = [&](Draws run) { all.push_back(box_of(grid, scene.instance_bounds()[run.front()->instance])); };
    for_each_run(draws, [](const Draw& draw) { return draw.instance; }, add);
    // If they are too many, those at similar depths share a box. The shared ones take the place of the first ones.
    const std::size_t each = std::max(gpu::divide_up(all.size(), most_transparent_boxes), 1U);
    for (std::size_t i = 0; i < all.size(); ++i) all[i / each] = i % each == 0 ? all[i] : united(all[i / each], all[i]);
    const std::uint32_t count = gpu::divide_up(all.size(), each);
    boxes.write(std::as_bytes(std::span(all).first(count)));
    return {boxes.address(), count};
}

void reset_cell_depths(const FrameContext& frame, const gpu::ResetDepthsParameters& parameters) {
    const PassScope pass(frame, "reset of cell depths");
    frame.dispatch({FROXEL_SHADER(reset_depths_comp)}, parameters,
                   threads_for_groups(gpu::divide_up(frame.grid.cell_count(), gpu::group_threads)));
}

}  // namespace froxel
