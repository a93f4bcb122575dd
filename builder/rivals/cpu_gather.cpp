// gather-view on all cores: each cell tests every light's ball against its view-space box.
#include "base/parallel.hpp"
#include "builder/rivals/geometry.h"
#include "builder/rivals/registry.hpp"

namespace froxel {
namespace {

class CpuGather final : public Binner {
public:
    LightLists bin(const FroxelGrid& grid, const LightGeometry& lights) override {
        const gpu::BinJob job{.spheres = {lights.spheres.data()},
                              .cones = {lights.cones.empty() ? nullptr : lights.cones.data()},
                              .grid = grid.device()};
        balls_.resize(lights.spheres.size());
        parallel_for(balls_.size(), 4096,
                     [&](std::size_t light) { balls_[light] = ball_of(job, static_cast<std::uint32_t>(light)); });
        cells_.resize(grid.cell_count());
        parallel_for(cells_.size(), 16, [&](std::size_t cell) {
            const gpu::Aabb box = view_box(job.grid, cell_at(job.grid, static_cast<int>(cell)));
            const std::span balls(balls_);
            cells_[cell].clear();
            for (std::size_t light = 0; light < balls.size(); ++light) {
                if (touches(balls[light], box)) cells_[cell].push_back(static_cast<std::uint32_t>(light));
            }
        });
        return concatenate(cells_);
    }

private:
    std::vector<gpu::StoredBall> balls_;
    std::vector<std::vector<std::uint32_t>> cells_;
};

}  // namespace

std::unique_ptr<Binner> make_cpu_gather() { return std::make_unique<CpuGather>(); }

}  // namespace froxel
