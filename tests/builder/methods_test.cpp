// Every registered method, on every route that it is written for.
#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "bench/workloads.hpp"
#include "builder/device_binner.hpp"
#include "builder/rivals/registry.hpp"
#include "interop/feeds/accelerator.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

class Methods : public EveryMethod {};
FROXEL_FOR_EVERY_METHOD(Methods);

TEST_P(Methods, LoseNoLight) {
    const auto binner = make_binner(GetParam().route, *GetParam().method);
    for (std::uint64_t seed = 500; seed < 520 && !HasFailure(); ++seed) {
        SCOPED_TRACE(std::format("seed {}", seed));
        Random random(seed);
        const FroxelGrid grid = random_grid(random);
        const Lights lights = random_lights(random, grid, static_cast<std::size_t>(random.log_between(1, 6000)));
        expect_complete(grid, lights, bin(*binner, grid, lights));
    }
}

TEST_P(Methods, CullAndHandleNoLights) {
    const auto binner = make_binner(GetParam().route, *GetParam().method);
    const FroxelGrid grid = grid_of(workload_camera(), "16x9x24");
    const Lights lights = make_workload({.count = 3000});
    EXPECT_LT(expect_complete(grid, lights, bin(*binner, grid, lights)).listed_per_touching(), 3);
    EXPECT_TRUE(bin(*binner, grid, {}).indices.empty());
    EXPECT_TRUE(bin(*binner, grid, {point_light({0, 0, -5}, 0)}).indices.empty());
}

TEST(Cap, KeepsTheFirstLightsOfACell) {
    if (const std::string why = why_unavailable(Route::vulkan); !why.empty()) GTEST_SKIP() << why;
    const FroxelGrid grid = grid_of(workload_camera(), "4x3x2");
    DeviceBinner binner(vk::make_accelerator(device()), find_method("gather-warp"), {.cap = 3});
    const LightLists lists = bin(binner, grid, Lights(50, point_light({0, 0, 0}, 1000)));
    for (int cell = 0; cell < grid.cell_count(); ++cell)
        EXPECT_TRUE(std::ranges::equal(lists.of(cell), std::array{0U, 1U, 2U}));
}

TEST(Method, RefusesBruteForceThatWouldTakeSeconds) {
    const gpu::BinJob job{.grid = grid_of(workload_camera(), "240x135x64").device(), .light_count = 1 << 20};
    EXPECT_THROW(static_cast<void>(find_method("gather-view").plan(job, {})), Error);
}

}  // namespace
}  // namespace froxel::test
