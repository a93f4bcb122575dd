#include "froxel/froxel.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/error.hpp"
#include "builder/binner.hpp"
#include "builder/cuda/stream_binner.hpp"
#include "builder/light_check.hpp"

namespace froxel {

struct Froxels::State {
    FroxelGrid grid;
};

struct CudaBinner::State : cuda::StreamBinner {
    using StreamBinner::StreamBinner;
};

namespace {

using cuda::address_of;

FroxelGrid grid_of(const View& view, const std::string& grid, std::size_t light_count) {
    const glm::ivec2 picture(view.width, view.height);
    check_picture(picture);
    if (!std::isfinite(view.far_depth)) throw Error("far_depth must be finite, as the grid's slices end there");
    const EngineMatrices matrices{glm::make_mat4(view.view.data()), glm::make_mat4(view.projection.data()),
                                  view.forward_is_plus_z};
    return {camera_from_matrices(matrices, view.near_depth, view.far_depth), picture,
            GridSpec::parse(grid).resolved(picture, light_count), glm::dvec3(0)};
}

cuda::StreamJob stream_job(const DeviceJob& job) {
    return {address_of(job.spheres), address_of(job.cones),   job.light_count,    job.checks_lights,
            address_of(job.cells),   address_of(job.indices), job.index_capacity, address_of(job.depths)};
}

std::vector<const FroxelGrid*> grids_of(std::span<const Froxels> cameras) {
    std::vector<const FroxelGrid*> grids;
    for (const Froxels& camera : cameras) grids.push_back(&camera.state().grid);
    return grids;
}

std::span<gpu::DepthRange> cell_depths(const FroxelGrid& grid, DepthRange* depths) {
    if (depths == nullptr) throw Error("the depths are null");
    return {reinterpret_cast<gpu::DepthRange*>(depths), static_cast<std::size_t>(grid.cell_count())};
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

void Froxels::add_surface(const std::array<float, 3>& point, DepthRange* depths) const {
    const gpu::Grid& grid = state_->grid.device();
    const glm::vec3 place = to_grid_space(grid, glm::make_vec3(point.data()) - grid.eye);
    if (!std::isfinite(place.x + place.y + place.z)) throw Error("a point of a surface is not finite");
    add_point(grid, place, cell_depths(state_->grid, depths));
}

void Froxels::add_picture(const float* view_depths, DepthRange* depths) const {
    if (view_depths == nullptr) throw Error("the picture is null");
    const glm::ivec2 size = state_->grid.picture();
    froxel::add_picture(state_->grid, {view_depths, std::size_t(size.x) * size.y}, cell_depths(state_->grid, depths));
}

std::vector<std::byte> Froxels::shader_constants() const {
    const auto bytes = std::as_bytes(std::span(&state_->grid.device(), 1));
    return {bytes.begin(), bytes.end()};
}

HostLists bin_on_cpu(const Froxels& froxels, const Sphere* spheres, const Cone* cones, std::size_t light_count,
                     const DepthRange* depths) {
    return bin_on_cpu(std::vector{froxels}, spheres, cones, light_count, depths);
}

HostLists bin_on_cpu(const std::vector<Froxels>& cameras, const Sphere* spheres, const Cone* cones,
                     std::size_t light_count, const DepthRange* depths) {
    const std::vector<const FroxelGrid*> grids = grids_of(cameras);
    check_cameras(grids);
    if (spheres == nullptr && light_count > 0) throw Error("the spheres are null");
    const auto floats = [&](const void* rows) {
        return std::span(static_cast<const float*>(rows), rows == nullptr ? 0 : 4 * light_count);
    };
    const LightGeometry lights = checked_geometry(floats(spheres), floats(cones), glm::dvec3(0));
    const std::size_t cells = cameras.front().cell_count();
    const auto binner = make_cpu_binner();
    HostLists all;
    all.cells.reserve(cells * grids.size());
    for (const FroxelGrid* grid : grids) {
        std::span<const gpu::DepthRange> own;
        if (depths != nullptr) own = {reinterpret_cast<const gpu::DepthRange*>(depths + all.cells.size()), cells};
        LightLists lists = binner->bin_visible(*grid, lights, own);
        check_pair_count(all.indices.size() + lists.indices.size());
        const auto first = static_cast<std::uint32_t>(all.indices.size());
        for (std::size_t cell = 0; cell < cells; ++cell)
            all.cells.push_back({first + lists.offsets[cell], lists.offsets[cell + 1] - lists.offsets[cell]});
        if (first == 0) {
            all.indices = std::move(lists.indices);
        } else {
            all.indices.insert(all.indices.end(), lists.indices.begin(), lists.indices.end());
        }
    }
    return all;
}

CudaBinner::CudaBinner(int device) : state_(std::make_unique<State>(device)) {}

CudaBinner::~CudaBinner() = default;

void CudaBinner::reserve(const Froxels& froxels, const DeviceJob& job) {
    state_->reserve(grids_of({&froxels, 1}), stream_job(job));
}

void CudaBinner::enqueue(const Froxels& froxels, const DeviceJob& job, CUstream_st* stream) {
    state_->enqueue(grids_of({&froxels, 1}), stream_job(job), stream);
}

void CudaBinner::reserve(const std::vector<Froxels>& cameras, const DeviceJob& job) {
    state_->reserve(grids_of(cameras), stream_job(job));
}

void CudaBinner::enqueue(const std::vector<Froxels>& cameras, const DeviceJob& job, CUstream_st* stream) {
    state_->enqueue(grids_of(cameras), stream_job(job), stream);
}

void CudaBinner::find_depths(const Froxels& froxels, const float* view_depths, std::uint32_t count, DepthRange* depths,
                             CUstream_st* stream) {
    state_->find_depths(froxels.state().grid, address_of(view_depths), count, address_of(depths), stream);
}

std::uint32_t CudaBinner::wait(CUstream_st* stream) { return state_->wait(stream); }

}  // namespace froxel
