#include "builder/pair_estimate.hpp"

#include "base/random.hpp"
#include "builder/binner.hpp"
#include "builder/light_batch.hpp"

namespace froxel {
namespace {

constexpr std::size_t glanced_lights = 1024;
// It takes at least this many sampled runs to reach the limit, so an estimate there is right to about 0.4%.
constexpr double runs_at_the_limit = 65536;
constexpr double margin = 1.03;

double rows_in(const gpu::LightBox& box) { return is_empty(box) ? 0 : double(size_of(box.slices)) * size_of(box.y); }

// Calls `visit(light, box)` for every `stride`th light.
template <class Visit>
void for_each_box(const gpu::Grid& grid, const LightGeometry& lights, std::size_t stride, const Visit& visit) {
    LightBatch batch(grid, lights);
    std::array<gpu::LightBox, LightBatch::capacity> boxes;
    for (std::size_t first = 0; first < lights.spheres.size(); first += stride * batch.size()) {
        batch.clear();
        for (std::size_t light = first; light < lights.spheres.size() && !batch.is_full(); light += stride)
            batch.add(light);
        batch.find_boxes(boxes.data());
        for (std::size_t i = 0; i < batch.size(); ++i) visit(first + i * stride, boxes[i]);
    }
}

// Whether some of the lights, if they filled each row that they reach, would come near the limit.
bool may_be_too_many(const gpu::Grid& grid, const LightGeometry& lights) {
    const std::size_t stride = 1 + lights.spheres.size() / glanced_lights;
    double rows = 0;
    for_each_box(grid, lights, stride, [&](std::size_t /*light*/, const gpu::LightBox& box) { rows += rows_in(box); });
    return rows * double(stride) * grid.x.count > max_pairs / 2.0;
}

}  // namespace

void refuse_too_many_pairs(const FroxelGrid& grid, const LightGeometry& lights) {
    const gpu::Grid& cells = grid.device();
    if (lights.spheres.size() * grid.cell_count() <= max_pairs || !may_be_too_many(cells, lights)) return;
    const double rows_per_run = max_pairs / (runs_at_the_limit * cells.x.count);
    Random random(1);
    LightBatch one(cells, lights);
    double pairs = 0;
    for_each_box(cells, lights, 1, [&](std::size_t light, const gpu::LightBox& box) {
        one.clear();
        one.add(light);
        for (auto runs = static_cast<std::size_t>(rows_in(box) / rows_per_run + random.unit()); runs > 0; --runs) {
            const auto among = [&](const auto& range) {
                return range.first + static_cast<int>(random.below(range.end - range.first));
            };
            const int line = among(box.y);
            gpu::Run run = box.x;
            one.find_runs(row_at(cells, line, among(box.slices)), &run);
            pairs += rows_per_run * (run.end - run.first);
        }
        check_pair_count(static_cast<std::uint64_t>(pairs / margin));
    });
}

}  // namespace froxel
