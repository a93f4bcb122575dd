// froxel._native, which the Python files beside it wrap. _native.pyi declares it.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "builder/light_check.hpp"
#include "builder/limits.hpp"
#include "python/device_arrays.hpp"
#include "python/host_arrays.hpp"
#include "scene/camera_file.hpp"
#include "scene/capture.hpp"
#include "scene/json.hpp"
#include "scene/light_table.hpp"

namespace froxel::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

using Size = std::array<int, 2>;
template <class Number>
using HostRows = nb::ndarray<const Number, nb::shape<-1, 4>, nb::c_contig, nb::device::cpu>;
using DeviceRows = nb::ndarray<const float, nb::shape<-1, 4>, nb::c_contig, nb::device::cuda>;

template <class Held>
nb::capsule capsule_of(Held* held) {
    return {held, [](void* pointer) noexcept { delete static_cast<Held*>(pointer); }};
}

template <class Number>
nb::ndarray<nb::numpy, Number> as_array(std::vector<Number> values) {
    auto* const held = new std::vector<Number>(std::move(values));
    return {held->data(), {held->size()}, capsule_of(held)};
}

using Warnings = std::vector<std::string>;

struct ParsedCamera : Camera {
    Warnings warnings;

    explicit ParsedCamera(std::string_view text) {
        Camera::operator=(
            within("the camera", [&] { return parse_cameras(parse_json(text), {0, 1, 0}, &warnings).front(); }));
    }
};

struct Job {
    FroxelGrid grid;
    LightGeometry lights;
    Warnings warnings;
};

template <class Number>
Job job_of_rows(std::span<const Number> spheres, std::span<const Number> cones, const Camera& camera, Size size,
                std::string_view grid_text) {
    const glm::dvec3 forward = camera.forward();
    LitDepths lit;
    for (std::size_t i = 0; i < spheres.size(); i += 4) {
        const double depth = dot(forward, glm::dvec3(spheres[i], spheres[i + 1], spheres[i + 2]) - camera.position);
        if (!(std::abs(depth) < 1e12)) refuse_light(i / 4);
        lit.add(depth, spheres[i + 3]);
    }
    const FroxelGrid grid = grid_for_depths(camera, {size[0], size[1]}, GridSpec::parse(grid_text), lit);
    return {grid, checked_geometry(spheres, cones, grid.origin())};
}

Job job_of_table(std::string_view npy, const Camera& camera, Size size, std::string_view grid_text) {
    LightTable table = parse_light_npy(npy);
    table.convert_to(table.metres_per_position().value_or(1));
    if (table.frames.size() > 1) throw Error("the lights are of several frames; give one at a time");
    const FroxelGrid grid =
        grid_for_lights(camera, {size[0], size[1]}, GridSpec::parse(grid_text), *table.frames.front());
    return {grid, pack_geometry(*table.frames.front(), grid.origin()), table.warnings};
}

auto bin_host(const std::function<Job()>& prepare, bool uses_cuda) {
    auto [grid, lists, warnings] = [&] {
        const nb::gil_scoped_release unlocked;
        Job job = prepare();
        LightLists made = bin_from_host(uses_cuda, job.grid, job.lights);
        if (made.indices.empty() && !job.lights.spheres.empty()) job.warnings.emplace_back(camera_sees_no_light);
        return std::tuple(job.grid, std::move(made), std::move(job.warnings));
    }();
    return std::tuple(grid, as_array(std::move(lists.offsets)), as_array(std::move(lists.indices)), warnings);
}

template <class Number>
auto bin_rows(const HostRows<Number>& spheres, const HostRows<Number>& cones, const ParsedCamera& camera, Size size,
              std::string_view grid, bool uses_cuda) {
    return bin_host(
        [&] {
            return job_of_rows<Number>({spheres.data(), spheres.size()}, {cones.data(), cones.size()}, camera, size,
                                       grid);
        },
        uses_cuda);
}

auto bin_table(const nb::bytes& npy, const ParsedCamera& camera, Size size, std::string_view grid, bool uses_cuda) {
    return bin_host(
        [&, file = std::string_view(npy.c_str(), npy.size())] { return job_of_table(file, camera, size, grid); },
        uses_cuda);
}

// The arrays are DLPack capsules.
auto bin_device(const DeviceRows& spheres, const std::optional<DeviceRows>& cones, const ParsedCamera& camera,
                Size size, std::string_view grid_text, std::uintptr_t stream) {
    if (!camera.far) throw Error("the camera needs a 'far' for lights that stay on the device");
    if (cones && cones->device_id() != spheres.device_id()) throw Error("the cones must be on the lights' device");
    check_light_count(spheres.shape(0));
    const glm::ivec2 picture(size[0], size[1]);
    const FroxelGrid grid(camera, picture, GridSpec::parse(grid_text).resolved(picture, spheres.shape(0)),
                          glm::vec3(camera.eye()));
    const cuda::StreamJob job{.spheres = {std::bit_cast<std::uint64_t>(spheres.data())},
                              .cones = {cones ? std::bit_cast<std::uint64_t>(cones->data()) : 0},
                              .light_count = static_cast<std::uint32_t>(spheres.shape(0)),
                              .checks_lights = true};
    const DeviceLists lists = [&] {
        const nb::gil_scoped_release unlocked;
        return bin_on_device(spheres.device_id(), std::bit_cast<cudaStream_t>(stream), grid, job);
    }();
    const nb::capsule owner = capsule_of(new std::shared_ptr<void>(lists.owner));
    const auto array = [&](void* data, std::initializer_list<std::size_t> shape) {
        return nb::ndarray<std::int32_t>(data, shape, owner, {}, nb::dtype<std::int32_t>(), nb::device::cuda::value,
                                         spheres.device_id());
    };
    const glm::vec<3, std::size_t> cells = grid.size();
    return std::tuple(grid, array(lists.cells, {cells.z, cells.y, cells.x, 2}),
                      array(lists.indices, {lists.index_capacity}));
}

}  // namespace

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
    module.attr("version") = FROXEL_VERSION;
    module.attr("capture_version") = capture_version;
    const nb::exception<Error> error(module, "Error", PyExc_ValueError);
    nb::class_<ParsedCamera>(module, "Camera")
        .def(nb::init<std::string_view>())
        .def_ro("warnings", &ParsedCamera::warnings);
    nb::class_<FroxelGrid>(module, "Grid").def("edges", [](const FroxelGrid& grid) {
        GridEdges edges = grid.edges();
        return std::tuple(as_array(std::move(edges.x)), as_array(std::move(edges.y)),
                          as_array(std::move(edges.depths)));
    });
    module.def("has_cuda", has_cuda);
    module.def("bin_rows", bin_rows<float>);
    module.def("bin_rows", bin_rows<double>);
    module.def("bin_table", bin_table);
    module.def("bin_device", bin_device, "spheres"_a.noconvert(), "cones"_a.noconvert().none(), "camera"_a, "size"_a,
               "grid"_a, "stream"_a);
}

}  // namespace froxel::python
