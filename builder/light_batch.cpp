#include "builder/light_batch.hpp"

#include "base/vectorised.hpp"

namespace froxel {

// Points take a loop with no branches, compiled once for each projection. Cones branch too much for that.
template <class Visit>
inline void LightBatch::for_each(const Visit& visit) const {
    const std::size_t count = size_;
    const auto loop = [&](const gpu::Grid grid, const auto& cone_of) {
#ifndef __clang__
#pragma GCC ivdep
#endif
        for (std::size_t i = 0; i < count; ++i) {
            const gpu::LightSphere& sphere = spheres_[i];
            visit(i, grid,
                  light_volume(grid, {{sphere.position.x, sphere.position.y, sphere.position.z}, sphere.range},
                               cone_of(i)));
        }
    };
    const auto no_cone = [](std::size_t /*i*/) { return gpu::LightCone{glm::vec3(0), -1}; };
    if (!all_->cones.empty()) {
        loop(*grid_, [this](std::size_t i) { return all_->cones[lights_[i]]; });
    } else if (grid_->perspective != 0) {
        loop(with_perspective(*grid_, 1), no_cone);
    } else {
        loop(with_perspective(*grid_, 0), no_cone);
    }
}

// The compiler cannot store a vector of whole boxes, so their runs wait in three arrays.
FROXEL_VECTORISED void LightBatch::find_boxes(gpu::LightBox* boxes) const {
    std::array<gpu::Run, capacity> x;
    std::array<gpu::Run, capacity> y;
    std::array<gpu::Run, capacity> slices;
    for_each([&, rulers = make_rulers(*grid_)](std::size_t i, const gpu::Grid& grid, const gpu::Cone& light) {
        const gpu::LightBox box = overlap(light_box(grid, rulers, light), all_cells(grid));
        x[i] = {box.x.first, box.x.end};
        y[i] = {box.y.first, box.y.end};
        slices[i] = {box.slices.first, box.slices.end};
    });
    for (std::size_t i = 0; i < size_; ++i) boxes[i] = {x[i], y[i], slices[i]};
}

FROXEL_VECTORISED void LightBatch::find_runs(const gpu::Row& row, gpu::Run* runs) const {
    for_each([rulers = make_rulers(*grid_), row, runs](std::size_t i, const gpu::Grid& grid, const gpu::Cone& light) {
        const gpu::Run run = light_run(grid, rulers, light, row, runs[i]);
        runs[i] = {gpu::min(run.first, run.end), run.end};
    });
}

}  // namespace froxel
