// The installed interface, and the examples that show it.
#include <format>
#include <froxel/froxel.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "bench/workloads.hpp"
#include "builder/cuda/runtime.hpp"
#include "builder/device_binner.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

template <class Work>
std::string message_of(const Work& work) {
    try {
        work();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "(no error)";
}

class Library : public testing::Test {
protected:
    void SetUp() override {
        const EngineMatrices matrices = matrices_of(grid.camera(), grid.picture());
        View view{.near_depth = grid.camera().near,
                  .far_depth = grid.camera().far.value(),
                  .width = grid.picture().x,
                  .height = grid.picture().y};
        std::copy_n(value_ptr(matrices.view_from_world), 16, view.view.begin());
        std::copy_n(value_ptr(matrices.clip_from_view), 16, view.projection.begin());
        froxels.emplace(view, "16x9x24");
        set_lights(3000);
    }

    void set_lights(std::size_t count) {
        lights = make_workload({.family = "spots", .count = count});
        lights.front().range = HUGE_VAL;
        spheres.clear();
        cones.clear();
        for (const Light& light : lights) {
            spheres.push_back(std::bit_cast<Sphere>(glm::vec4(light.position, light.range)));
            cones.push_back(
                std::bit_cast<Cone>(glm::vec4(3.0F * light.direction, std::cos(glm::radians(light.reach_degrees())))));
        }
    }

    void expect_right(const HostLists& found, std::size_t camera = 0, std::span<const DepthRange> depths = {}) const {
        const std::size_t count = grid.cell_count();
        std::vector<std::vector<std::uint32_t>> cells;
        cells.reserve(count);
        for (const CellList& cell : std::span(found.cells).subspan(camera * count, count))
            cells.emplace_back(found.indices.begin() + cell.offset, found.indices.begin() + cell.offset + cell.count);
        const ListReport report =
            check_lists({grid.camera(), grid.picture(), grid.edges()}, lights, concatenate(cells), 1,
                        {reinterpret_cast<const gpu::DepthRange*>(depths.data()), depths.size()});
        EXPECT_TRUE(report.is_correct());
        EXPECT_LT(report.listed_per_touching(), 1.25);
    }

    // The fixture's camera is the second and the last of them.
    [[nodiscard]] std::vector<Froxels> many_cameras() const {
        View view;
        look_at(view, {0, 0, -200}, {0, 0, 0}, 40);
        std::vector cameras(70, Froxels(view, "16x9x24"));
        cameras[1] = cameras.back() = *froxels;
        return cameras;
    }

    // A slope with holes, and a layer in front of its left half.
    [[nodiscard]] std::vector<float> two_pictures() const {
        const glm::ivec2 size = grid.picture();
        std::vector<float> depths;
        for (int y = 0; y < 2 * size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const float slope = x % 300 < 200 ? 180 - 0.1F * float(y) - 0.01F * float(x) : HUGE_VALF;
                depths.push_back(y < size.y ? slope : x < size.x / 2 ? 20 + 0.003F * float(x) : NAN);
            }
        }
        return depths;
    }

    [[nodiscard]] std::vector<DepthRange> depths_of(const std::vector<float>& pictures) const {
        std::vector<DepthRange> depths(froxels->cell_count());
        froxels->add_picture(pictures.data(), depths.data());
        froxels->add_picture(pictures.data() + pictures.size() / 2, depths.data());
        return depths;
    }

    const FroxelGrid grid = grid_of(workload_camera(), "16x9x24");
    Lights lights;
    std::optional<Froxels> froxels;
    std::vector<Sphere> spheres;
    std::vector<Cone> cones;
};

// A copy of some elements on the CUDA device.
template <class Element>
class OnDevice {
public:
    explicit OnDevice(const std::vector<Element>& elements)
        : size_(elements.size()), memory_(cuda::allocate(std::span(elements).size_bytes())) {
        write(elements);
    }

    [[nodiscard]] Element* data() const { return static_cast<Element*>(memory_.get()); }
    void write(const std::vector<Element>& elements) const { copy(data(), elements.data()); }
    [[nodiscard]] std::vector<Element> read() const {
        std::vector<Element> elements(size_);
        copy(elements.data(), data());
        return elements;
    }

private:
    void copy(Element* to, const Element* from) const {
        cuda::check(cudaMemcpy(to, from, size_ * sizeof(Element), cudaMemcpyDefault), "copying");
    }

    std::size_t size_;
    cuda::DeviceMemory memory_;
};

// Grows the indices from 16 until they fit. `rounds` counts the attempts.
template <class Cameras>
HostLists bin_on_stream(CudaBinner& binner, const Cameras& cameras, std::size_t cell_count, DeviceJob job,
                        int& rounds) {
    const OnDevice cells((std::vector<CellList>(cell_count)));
    job.cells = cells.data();
    rounds = 0;
    for (job.index_capacity = 16;;) {
        const OnDevice indices((std::vector<std::uint32_t>(job.index_capacity)));
        job.indices = indices.data();
        binner.enqueue(cameras, job, nullptr);
        ++rounds;
        job.index_capacity = binner.wait(nullptr);
        if (job.index_capacity == 0) return {cells.read(), indices.read()};
    }
}

std::string output_of(const std::string& example) {
    const Folder folder;
    Process process(std::format("exec {} > {} 2>&1", shell_word(program_path().replace_filename(example)),
                                shell_word(folder / "out")));
    EXPECT_TRUE(eventually([&] { return process.status().has_value(); }));
    return read_file(folder / "out");
}

TEST_F(Library, BinsOnTheCpuAndRefusesABadLight) {
    expect_right(bin_on_cpu(*froxels, spheres.data(), cones.data(), spheres.size()));
    spheres[7].range = -1;
    EXPECT_THAT(message_of([&] { bin_on_cpu(*froxels, spheres.data(), nullptr, spheres.size()); }),
                HasSubstr("light 7"));
    EXPECT_THAT(message_of([] { Froxels(View{}); }), HasSubstr("view"));
    EXPECT_THAT(output_of("bin_on_cpu"), HasSubstr("of which 9 reach it"));
}

TEST_F(Library, BinsVisibleCellsAndManyCamerasOnTheCpu) {
    std::vector<DepthRange> depths = depths_of(two_pictures());
    const std::array<float, 3> point{0, 0, -3};
    EXPECT_GT(depths[froxels->cell_of(point)].nearest, depths[froxels->cell_of(point)].farthest);
    froxels->add_surface(point, depths.data());
    EXPECT_EQ(depths[froxels->cell_of(point)].nearest, 3);
    expect_right(bin_on_cpu(*froxels, spheres.data(), cones.data(), spheres.size(), depths.data()), 0, depths);

    std::vector<Froxels> cameras = many_cameras();
    expect_right(bin_on_cpu(cameras, spheres.data(), cones.data(), spheres.size()), cameras.size() - 1);
    View view;
    look_at(view, {0, 0, 9}, {0, 0, 0}, 40);
    cameras[3] = Froxels(view, "8x4x6");
    EXPECT_THAT(message_of([&] { bin_on_cpu(cameras, spheres.data(), nullptr, 1); }), HasSubstr("camera 3 has 8x4x6"));
    EXPECT_THAT(message_of([&] { bin_on_cpu(std::vector<Froxels>{}, spheres.data(), nullptr, 1); }),
                HasSubstr("at least one"));
}

TEST_F(Library, BinsOnAStreamAsksForRoomAndRefusesABadLight) {
    if (const std::string why = why_unavailable(Route::cuda); !why.empty()) GTEST_SKIP() << why;
    const OnDevice own_spheres(spheres);
    const OnDevice own_cones(cones);
    const DeviceJob job{own_spheres.data(), own_cones.data(), std::uint32_t(spheres.size())};
    CudaBinner binner;
    int rounds = 0;
    expect_right(bin_on_stream(binner, *froxels, froxels->cell_count(), job, rounds));
    EXPECT_TRUE(rounds == 2 || rounds == 3) << rounds;

    spheres[2000].x = spheres[2999].x = NAN;
    own_spheres.write(spheres);
    EXPECT_THAT(message_of([&] { bin_on_stream(binner, *froxels, froxels->cell_count(), job, rounds); }),
                HasSubstr("light 2000"));
}

TEST_F(Library, BinsVisibleCellsAndManyCamerasOnAStream) {
    if (const std::string why = why_unavailable(Route::cuda); !why.empty()) GTEST_SKIP() << why;
    const std::vector<Froxels> cameras = many_cameras();
    const std::size_t cells = froxels->cell_count();
    const OnDevice pictures(two_pictures());
    const OnDevice depths((std::vector<DepthRange>(cameras.size() * cells)));
    CudaBinner binner;
    binner.find_depths(*froxels, pictures.data(), 2, depths.data() + (cameras.size() - 1) * cells, nullptr);
    const std::vector<DepthRange> wanted = depths_of(two_pictures());

    // The second count is past what one launch takes for many cameras.
    for (const std::size_t count : {3000, 12000}) {
        set_lights(count);
        const OnDevice own_spheres(spheres);
        const OnDevice own_cones(cones);
        DeviceJob job{own_spheres.data(), own_cones.data(), std::uint32_t(count)};
        int rounds = 0;
        const HostLists all = bin_on_stream(binner, cameras, cameras.size() * cells, job, rounds);
        for (const std::size_t camera : {std::size_t{1}, cameras.size() - 1}) expect_right(all, camera);
        job.depths = depths.data();
        const HostLists visible = bin_on_stream(binner, cameras, cameras.size() * cells, job, rounds);
        expect_right(visible, cameras.size() - 1, wanted);
        EXPECT_TRUE(std::ranges::all_of(std::span(visible.cells).first(2 * cells),
                                        [](const CellList& cell) { return cell.count == 0; }));
    }
}

TEST(Examples, BinInAGraphAndShareWithVulkan) {
    if (const std::string why = why_unavailable(Route::cuda); !why.empty()) GTEST_SKIP() << why;
    const std::string on_cpu = output_of("bin_on_cpu");
    EXPECT_EQ(output_of("bin_in_graph"), on_cpu.substr(0, on_cpu.find(',')) + ".\n");
    EXPECT_THAT(output_of("share_with_vulkan"), HasSubstr("finds 9 lights"));
}

class DeviceMemory : public EveryRoute {};
FROXEL_ON_EVERY_ROUTE(DeviceMemory);

TEST_P(DeviceMemory, ARequestPastItIsAnErrorAfterWhichBinningStillWorks) {
    if (GetParam() == Route::cpu) GTEST_SKIP() << "it has no device";
    const Gpu gpu{device()->adapter().cuda_card(), device()->adapter()};
    const auto accelerator = make_accelerator(GetParam(), gpu, device());
    EXPECT_THAT(error_of([&] { accelerator->allocate(std::size_t{1} << 40); }), HasSubstr("1048576 MiB"));
    const FroxelGrid grid = grid_of(workload_camera(), "8x4x6");
    const Lights lights = make_workload({.family = "uniform", .count = 50});
    DeviceBinner binner(accelerator, froxel_method());
    EXPECT_TRUE(
        check_lists({grid.camera(), grid.picture(), grid.edges()}, lights, bin(binner, grid, lights)).is_correct());
}

}  // namespace
}  // namespace froxel::test
