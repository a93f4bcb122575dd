// froxel._native, which the Python files beside it wrap. _native.pyi declares it.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/text/json.hpp"
#include "builder/light_check.hpp"
#include "builder/limits.hpp"
#include "python/device_arrays.hpp"
#include "python/host_arrays.hpp"
#include "scene/captures/capture.hpp"
#include "scene/formats/camera_file.hpp"
#include "scene/lights/light_table.hpp"

namespace froxel::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

using Size = std::array<int, 2>;
template <class Number>
using HostRows = nb::ndarray<const Number, nb::shape<-1, 4>, nb::c_contig, nb::device::cpu>;
// The axes are cameras, layers, height and width.
template <class Device>
using Pictures = std::optional<nb::ndarray<const float, nb::ndim<4>, nb::c_contig, Device>>;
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

constexpr std::string_view depths_get_no_light =
    "no light reaches anything that the depths show. They must be distances in front of the camera, along its "
    "direction of view and in the unit of the lights, and not a depth buffer's values";

struct ParsedCamera : Camera {
    Warnings warnings;

    explicit ParsedCamera(std::string_view text) {
        Camera::operator=(
            within("the camera", [&] { return parse_cameras(parse_json(text), {0, 1, 0}, &warnings).front(); }));
    }
};

// What every kind of call says of its views.
struct Views {
    std::vector<const ParsedCamera*> cameras;
    glm::ivec2 size;
    GridSpec spec;

    Views(std::vector<const ParsedCamera*> given, Size picture, std::string_view grid)
        : cameras(std::move(given)), size(picture[0], picture[1]), spec(GridSpec::parse(grid)) {}

    // Among several cameras, an error names its own.
    std::vector<FroxelGrid> grids(const std::function<FroxelGrid(const Camera&)>& grid_of) const {
        if (cameras.size() == 1) return {grid_of(*cameras.front())};
        std::vector<FroxelGrid> all;
        all.reserve(cameras.size());
        for (const Camera* camera : cameras)
            all.push_back(within("camera " + std::to_string(all.size()), [&] { return grid_of(*camera); }));
        return all;
    }
};

struct Job {
    std::vector<FroxelGrid> grids;
    std::function<LightGeometry(const glm::dvec3& origin)> lights_from;
    Warnings warnings;
};

template <class Number>
LitDepths lit_depths_of(std::span<const Number> spheres, const Camera& camera) {
    const glm::dvec3 forward = camera.forward();
    LitDepths lit;
    for (std::size_t i = 0; i < spheres.size(); i += 4) {
        const double depth = dot(forward, glm::dvec3(spheres[i], spheres[i + 1], spheres[i + 2]) - camera.position);
        if (!(std::abs(depth) < 1e12)) refuse_light(i / 4);
        lit.add(depth, spheres[i + 3]);
    }
    return lit;
}

template <class Number>
Job job_of_rows(std::span<const Number> spheres, std::span<const Number> cones, const Views& views) {
    const auto grid_of = [&](const Camera& camera) {
        const bool is_whole = camera.far && !views.spec.is_auto();  // Then the lights do not shape the grid.
        return is_whole ? FroxelGrid(camera, views.size, views.spec)
                        : grid_for_depths(camera, views.size, views.spec, lit_depths_of(spheres, camera));
    };
    return {.grids = views.grids(grid_of),
            .lights_from = [=](const glm::dvec3& origin) { return checked_geometry(spheres, cones, origin); }};
}

Job job_of_table(std::string_view npy, const Views& views) {
    LightTable table = parse_light_npy(npy);
    table.convert_to(table.metres_per_position().value_or(1));
    if (table.frames.size() > 1) throw Error("the lights are of several frames; give one at a time");
    const auto lights = table.frames.front();
    return {.grids = views.grids(
                [&](const Camera& camera) { return grid_for_lights(camera, views.size, views.spec, *lights); }),
            .lights_from = [lights](const glm::dvec3& origin) { return pack_geometry(*lights, origin); },
            .warnings = table.warnings};
}

CellDepths depths_of(const FroxelGrid& grid, const Pictures<nb::device::cpu>::value_type& pictures,
                     std::size_t camera) {
    CellDepths depths(grid.cell_count(), no_geometry);
    const std::size_t pixels = pictures.shape(2) * pictures.shape(3);
    for (std::size_t layer = 0; layer < pictures.shape(1); ++layer)
        add_picture(grid, {pictures.data() + (camera * pictures.shape(1) + layer) * pixels, pixels}, depths);
    return depths;
}

std::vector<LightLists> lists_of(Job& job, const Pictures<nb::device::cpu>& pictures, bool uses_cuda) {
    std::vector<LightLists> lists;
    bool has_lights = false;
    for (const std::span<const FroxelGrid> alike : runs_of_alike(job.grids)) {
        const LightGeometry lights = job.lights_from(alike.front().origin());
        has_lights = !lights.spheres.empty();
        with_binner(uses_cuda, [&](Binner& binner) {
            if (pictures) {
                for (const FroxelGrid& grid : alike)
                    lists.push_back(binner.bin_visible(grid, lights, depths_of(grid, *pictures, lists.size())));
            } else if (alike.size() == 1) {
                lists.push_back(binner.bin(alike.front(), lights));
            } else {
                std::ranges::move(binner.bin_cameras(alike, lights), std::back_inserter(lists));
            }
        });
    }
    if (has_lights && std::ranges::all_of(lists, [](const LightLists& each) { return each.indices.empty(); }))
        job.warnings.emplace_back(pictures ? depths_get_no_light : camera_sees_no_light);
    return lists;
}

auto bin_host(const std::function<Job()>& prepare, const Pictures<nb::device::cpu>& pictures, bool uses_cuda) {
    Job job;
    std::vector<LightLists> lists;
    {
        const nb::gil_scoped_release unlocked;
        job = prepare();
        lists = lists_of(job, pictures, uses_cuda);
    }
    using Words = nb::ndarray<nb::numpy, std::uint32_t>;
    std::vector<std::tuple<FroxelGrid, Words, Words>> results;
    results.reserve(lists.size());
    for (std::size_t i = 0; i < lists.size(); ++i)
        results.emplace_back(job.grids[i], as_array(std::move(lists[i].offsets)),
                             as_array(std::move(lists[i].indices)));
    return std::tuple(results, job.warnings);
}

template <class Number>
auto bin_rows(const HostRows<Number>& spheres, const HostRows<Number>& cones, const Views& views,
              const Pictures<nb::device::cpu>& pictures, bool uses_cuda) {
    return bin_host(
        [&] { return job_of_rows<Number>({spheres.data(), spheres.size()}, {cones.data(), cones.size()}, views); },
        pictures, uses_cuda);
}

auto bin_table(const nb::bytes& npy, const Views& views, const Pictures<nb::device::cpu>& pictures, bool uses_cuda) {
    return bin_host([&, file = std::string_view(npy.c_str(), npy.size())] { return job_of_table(file, views); },
                    pictures, uses_cuda);
}

// The arrays are DLPack capsules. The cells have an axis for the cameras if `has_many`.
auto bin_device(const DeviceRows& spheres, const std::optional<DeviceRows>& cones, const Views& views,
                const Pictures<nb::device::cuda>& pictures, bool has_many, std::uintptr_t stream) {
    if (cones && cones->device_id() != spheres.device_id()) throw Error("the cones must be on the lights' device");
    if (pictures && pictures->device_id() != spheres.device_id())
        throw Error("the depths must be on the lights' device");
    check_light_count(spheres.shape(0));
    std::vector<FroxelGrid> grids = views.grids([&](const Camera& camera) {
        if (!camera.far) throw Error("a camera needs a 'far' for lights that stay on the device");
        return FroxelGrid(camera, views.size, views.spec.resolved(views.size, spheres.shape(0)),
                          glm::vec3(views.cameras.front()->eye()));
    });
    const cuda::StreamJob job{.spheres = cuda::address_of(spheres.data()),
                              .cones = cones ? cuda::address_of(cones->data()) : Address{},
                              .light_count = static_cast<std::uint32_t>(spheres.shape(0)),
                              .checks_lights = true};
    const DevicePictures depths =
        pictures ? DevicePictures{cuda::address_of(pictures->data()), static_cast<std::uint32_t>(pictures->shape(1))}
                 : DevicePictures{};
    const DeviceLists lists = [&] {
        const nb::gil_scoped_release unlocked;
        return bin_on_device(spheres.device_id(), std::bit_cast<cudaStream_t>(stream), grids, job, depths);
    }();
    const nb::capsule owner = capsule_of(new std::shared_ptr<void>(lists.owner));
    const auto array = [&](void* data, std::span<const std::size_t> shape) {
        return nb::ndarray<std::int32_t>(data, shape.size(), shape.data(), owner, nullptr, nb::dtype<std::int32_t>(),
                                         nb::device::cuda::value, spheres.device_id());
    };
    const glm::vec<3, std::size_t> cells = grids.front().size();
    const std::array<std::size_t, 5> shape{grids.size(), cells.z, cells.y, cells.x, 2};
    return std::tuple(grids, array(lists.cells, std::span(shape).subspan(has_many ? 0 : 1)),
                      array(lists.indices, {&lists.index_capacity, 1}));
}

}  // namespace

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
    module.attr("version") = FROXEL_VERSION;
    module.attr("most_cameras") = max_cameras;
    module.attr("capture_version") = capture_version;
    const nb::exception<Error> error(module, "Error", PyExc_ValueError);
    nb::class_<ParsedCamera>(module, "Camera")
        .def(nb::init<std::string_view>())
        .def_ro("warnings", &ParsedCamera::warnings);
    nb::class_<Views>(module, "Views")
        .def(nb::init<std::vector<const ParsedCamera*>, Size, std::string_view>(), nb::keep_alive<1, 2>());
    nb::class_<FroxelGrid>(module, "Grid").def("edges", [](const FroxelGrid& grid) {
        GridEdges edges = grid.edges();
        return std::tuple(as_array(std::move(edges.x)), as_array(std::move(edges.y)),
                          as_array(std::move(edges.depths)));
    });
    module.def("has_cuda", has_cuda);
    module.def("bin_rows", bin_rows<float>, "spheres"_a, "cones"_a, "views"_a, "depths"_a.none(), "uses_cuda"_a);
    module.def("bin_rows", bin_rows<double>, "spheres"_a, "cones"_a, "views"_a, "depths"_a.none(), "uses_cuda"_a);
    module.def("bin_table", bin_table, "npy"_a, "views"_a, "depths"_a.none(), "uses_cuda"_a);
    module.def("bin_device", bin_device, "spheres"_a.noconvert(), "cones"_a.noconvert().none(), "views"_a,
               "depths"_a.noconvert().none(), "has_many"_a, "stream"_a);
}

}  // namespace froxel::python
