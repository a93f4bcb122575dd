#include "froxel/froxel.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "builder/binner.hpp"
#include "builder/cuda/stream_binner.hpp"
#include "builder/light_check.hpp"

namespace froxel {

struct Froxels::State {
    FroxelGrid grid;
};

struct CudaBinner::State {
    cuda::StreamBinner binner;
};

namespace {

FroxelGrid grid_of(const View& view, const std::string& grid, std::size_t light_count) {
    const glm::ivec2 picture(view.width, view.height);
    check_picture(picture);
    const EngineMatrices matrices{glm::make_mat4(view.view.data()), glm::make_mat4(view.projection.data()),
                                  view.forward_is_plus_z};
    return {camera_from_matrices(matrices, view.near_depth, view.far_depth), picture,
            GridSpec::parse(grid).resolved(picture, light_count), glm::dvec3(0)};
}

cuda::StreamJob stream_job(const DeviceJob& job) {
    const auto address = [](const void* pointer) { return Address{std::bit_cast<std::uint64_t>(pointer)}; };
    return {address(job.spheres), address(job.cones),   job.light_count,   job.checks_lights,
            address(job.cells),   address(job.indices), job.index_capacity};
}

}  // namespace

void look_at(View& view, const std::array<double, 3>& position, const std::array<double, 3>& target,
             double fov_y_degrees) {
    check_picture({view.width, view.height});
    const Pose pose{glm::make_vec3(position.data()), glm::make_vec3(target.data())};
    const EngineMatrices matrices =
        matrices_of(look_at(pose, Lens::perspective(fov_y_degrees), 1, {}), {view.width, view.height});
    std::copy_n(value_ptr(matrices.view_from_world), 16, view.view.begin());
    std::copy_n(value_ptr(matrices.clip_from_view), 16, view.projection.begin());
}

Froxels::Froxels(const View& view, const std::string& grid, std::size_t light_count)
    : state_(std::make_shared<const State>(grid_of(view, grid, light_count))) {}

std::array<int, 3> Froxels::size() const { return std::bit_cast<std::array<int, 3>>(state_->grid.size()); }

std::size_t Froxels::cell_count() const { return state_->grid.cell_count(); }

std::size_t Froxels::cell_of(const std::array<float, 3>& point) const {
    const gpu::Grid& grid = state_->grid.device();
    return cell_index(grid, gpu::cell_of(grid, glm::make_vec3(point.data()) - grid.eye));
}

std::vector<std::byte> Froxels::shader_constants() const {
    const auto bytes = std::as_bytes(std::span(&state_->grid.device(), 1));
    return {bytes.begin(), bytes.end()};
}

HostLists bin_on_cpu(const Froxels& froxels, const Sphere* spheres, const Cone* cones, std::size_t light_count) {
    const auto floats = [&](const void* rows) {
        return std::span(static_cast<const float*>(rows), rows == nullptr ? 0 : 4 * light_count);
    };
    LightLists lists =
        make_cpu_binner()->bin(froxels.state().grid, checked_geometry(floats(spheres), floats(cones), glm::dvec3(0)));
    HostLists result{std::vector<CellList>(froxels.cell_count()), std::move(lists.indices)};
    for (std::size_t cell = 0; cell < result.cells.size(); ++cell)
        result.cells[cell] = {lists.offsets[cell], lists.offsets[cell + 1] - lists.offsets[cell]};
    return result;
}

CudaBinner::CudaBinner(int device) : state_(std::make_unique<State>(cuda::StreamBinner(device))) {}

CudaBinner::~CudaBinner() = default;

void CudaBinner::reserve(const Froxels& froxels, const DeviceJob& job) {
    state_->binner.reserve(froxels.state().grid, stream_job(job));
}

void CudaBinner::enqueue(const Froxels& froxels, const DeviceJob& job, CUstream_st* stream) {
    state_->binner.enqueue(froxels.state().grid, stream_job(job), stream);
}

std::uint32_t CudaBinner::wait(CUstream_st* stream) { return state_->binner.wait(stream); }

}  // namespace froxel
