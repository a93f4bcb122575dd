#include "bench/camera_timing.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "base/error.hpp"
#include "builder/device_binner.hpp"
#include "builder/reference.hpp"

namespace froxel {
namespace {

constexpr double pan_radians = 0.4;
constexpr std::size_t checked_lights = 256;

std::vector<FroxelGrid> panning_grids(const FroxelGrid& first, const GridSpec& spec, std::size_t count) {
    std::vector<FroxelGrid> grids;
    for (std::size_t i = 0; i < count; ++i) {
        Camera camera = first.camera();
        const double angle = pan_radians * (double(i) / double(count) - 0.5);
        camera.view_from_world = glm::dmat3(glm::rotate(glm::dmat4(1), angle, {0, 1, 0})) * camera.view_from_world;
        grids.emplace_back(camera, first.picture(), spec, first.origin());
    }
    return grids;
}

}  // namespace

CameraTiming measure_cameras(const FroxelGrid& grid, const GridSpec& spec, const Lights& lights, std::size_t cameras,
                             const BenchBackend& backend, const TimingOptions& options) {
    const std::vector<FroxelGrid> grids = panning_grids(grid, spec, cameras);
    const LightGeometry geometry = pack_geometry(lights, grid.origin());
    const BinnerOptions sizes{.most_shared_bytes = 1024 * options.shared_kib};
    DeviceBinner together(backend.accelerator, froxel_method(), sizes);
    together.bin_on_device(grids, geometry, false);
    const auto stride = static_cast<std::uint32_t>(lights.size() / checked_lights) | 1U;
    if (!check_lists({grids.back().camera(), grid.picture(), grid.edges()}, lights, together.read_lists().back(),
                     stride)
             .is_correct())
        throw Error("the lists of many cameras are wrong");
    DeviceBinner apart(backend.accelerator, froxel_method(), sizes);
    for (const FroxelGrid& each : grids) apart.bin_on_device(each, geometry);

    const auto microseconds = [&](const Stopwatch& stopwatch) {
        stopwatch();
        return median_of(options.samples, stopwatch);
    };
    return {backend.route, microseconds(together.stopwatch()), microseconds(apart.stopwatch(grids))};
}

}  // namespace froxel
