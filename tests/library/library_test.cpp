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
        lights.front().range = HUGE_VAL;
        for (const Light& light : lights) {
            spheres.push_back(std::bit_cast<Sphere>(glm::vec4(light.position, light.range)));
            cones.push_back(
                std::bit_cast<Cone>(glm::vec4(3.0F * light.direction, std::cos(glm::radians(light.reach_degrees())))));
        }
    }

    void expect_right(const HostLists& found) const {
        std::vector<std::vector<std::uint32_t>> cells;
        cells.reserve(found.cells.size());
        for (const CellList& cell : found.cells)
            cells.emplace_back(found.indices.begin() + cell.offset, found.indices.begin() + cell.offset + cell.count);
        const ListReport report =
            check_lists({grid.camera(), grid.picture(), grid.edges()}, lights, concatenate(cells));
        EXPECT_TRUE(report.is_correct());
        EXPECT_LT(report.listed_per_touching(), 1.25);
    }

    const FroxelGrid grid = grid_of(workload_camera(), "16x9x24");
    Lights lights = make_workload({.family = "spots", .count = 3000});
    std::optional<Froxels> froxels;
    std::vector<Sphere> spheres;
    std::vector<Cone> cones;
};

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

TEST_F(Library, BinsOnAStreamAsksForRoomAndRefusesABadLight) {
    if (const std::string why = why_unavailable(Route::cuda); !why.empty()) GTEST_SKIP() << why;
    const auto copy = [](void* to, const void* from, std::size_t bytes) {
        cuda::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying");
    };
    const std::size_t light_bytes = std::span(spheres).size_bytes();
    const std::array memory{cuda::allocate(light_bytes), cuda::allocate(light_bytes),
                            cuda::allocate(8 * froxels->cell_count()), cuda::allocate(1 << 24)};
    copy(memory[0].get(), spheres.data(), light_bytes);
    copy(memory[1].get(), cones.data(), light_bytes);
    DeviceJob job{static_cast<Sphere*>(memory[0].get()),
                  static_cast<Cone*>(memory[1].get()),
                  std::uint32_t(spheres.size()),
                  static_cast<CellList*>(memory[2].get()),
                  static_cast<std::uint32_t*>(memory[3].get()),
                  16};
    CudaBinner binner;
    int rounds = 0;
    for (std::uint32_t needed = 16; needed != 0; needed = binner.wait(nullptr), ++rounds) {
        job.index_capacity = needed;
        binner.enqueue(*froxels, job, nullptr);
    }
    EXPECT_TRUE(rounds == 2 || rounds == 3) << rounds;
    HostLists found{std::vector<CellList>(froxels->cell_count()), std::vector<std::uint32_t>(job.index_capacity)};
    copy(found.cells.data(), job.cells, std::span(found.cells).size_bytes());
    copy(found.indices.data(), job.indices, std::span(found.indices).size_bytes());
    expect_right(found);

    spheres[2000].x = spheres[2999].x = NAN;
    copy(memory[0].get(), spheres.data(), light_bytes);
    binner.enqueue(*froxels, job, nullptr);
    EXPECT_THAT(message_of([&] { static_cast<void>(binner.wait(nullptr)); }), HasSubstr("light 2000"));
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
