#include <algorithm>
#include <format>

#include "bench/workloads.hpp"
#include "interop/feeds/accelerator.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

// Each binner serves all seeds, so that what a frame leaves behind would spoil the next.
void check_seeds(const std::vector<std::unique_ptr<Binner>>& binners, std::uint64_t first, std::uint64_t count,
                 double most_lights) {
    std::uint64_t touching = 0;
    for (std::uint64_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(std::format("seed {}", seed));
        Random random(seed);
        const FroxelGrid grid = random_grid(random);
        const Lights lights = random_lights(random, grid, static_cast<std::size_t>(random.log_between(1, most_lights)));
        for (const auto& binner : binners)
            touching += expect_complete(grid, lights, bin(*binner, grid, lights)).touching;
    }
    EXPECT_GT(touching, 100 * count) << "the random lights must be in view";
}

// For jobs too large for brute force. The CPU's lists are checked against that elsewhere.
void expect_like_cpu(const std::vector<std::unique_ptr<Binner>>& binners, const FroxelGrid& grid,
                     const Lights& lights) {
    const LightLists cpu = bin(*make_cpu_binner(), grid, lights);
    for (const auto& binner : binners) {
        const LightLists own = bin(*binner, grid, lights);
        std::vector<std::uint32_t> differing;
        int unordered = 0;
        for (int cell = 0; cell < grid.cell_count(); ++cell) {
            const auto list = own.of(cell);
            unordered += std::ranges::adjacent_find(list, std::greater_equal()) == list.end() ? 0 : 1;
            std::ranges::set_symmetric_difference(list, cpu.of(cell), std::back_inserter(differing));
        }
        EXPECT_EQ(unordered, 0);
        EXPECT_LT(differing.size(), cpu.indices.size() / 5000);
        EXPECT_TRUE(bin(*binner, grid, lights) == own) << "a second run must give the same lists";
    }
}

class Binning : public EveryRoute {};
FROXEL_ON_EVERY_ROUTE(Binning);

TEST_P(Binning, EveryLitPointFindsItsLightAmongFew) { check_seeds(make_every_form(GetParam()), 0, 300, 300); }

TEST_P(Binning, EveryLitPointFindsItsLightAmongMany) { check_seeds(make_every_form(GetParam()), 1000, 60, 30000); }

TEST_P(Binning, WorkloadsAreCompleteAndTight) {
    const auto binner = make_binner(GetParam());
    for (const std::string_view family : workload_families) {
        for (const auto& [spec, count] : {std::pair{"16x9x24", 20000}, std::pair{"60x34x64", 1500}}) {
            SCOPED_TRACE(std::format("{} on {}", family, spec));
            const FroxelGrid grid = grid_of(workload_camera(), spec);
            const Lights lights =
                make_workload({.family = std::string(family), .count = std::size_t(count), .size = 0.7});
            const ListReport report = expect_complete(grid, lights, bin(*binner, grid, lights));
            EXPECT_LE(report.listed_per_touching(), family == "spots" ? 1.25 : 1.01);
        }
    }
}

TEST_P(Binning, TheLongestAxesWork) {
    const auto binner = make_binner(GetParam());
    const Lights lights = make_workload({.count = 5000, .size = 0.2});
    for (const char* spec : {"4096x2x3", "2x4096x3", "3x2x4096", "1x1x1", "2x300x300"}) {
        SCOPED_TRACE(spec);
        const FroxelGrid grid = grid_of(workload_camera(), spec);
        expect_complete(grid, lights, bin(*binner, grid, lights));
        const Lights few(lights.begin(), lights.begin() + 20);
        expect_complete(grid, few, bin(*binner, grid, few));
    }
}

TEST_P(Binning, AFrameDoesNotDependOnEarlierOnes) {
    const FroxelGrid grid = grid_of(workload_camera(), "30x17x32");
    const Lights lights = make_workload({.family = "mixed", .count = 6000});
    const auto used = make_binner(GetParam());
    bin(*used, grid_of(workload_camera(), "16x9x24"), make_workload({.family = "spots", .count = 30000}));
    EXPECT_TRUE(bin(*used, grid, lights) == bin(*make_binner(GetParam()), grid, lights));
}

TEST_P(Binning, EveryFormAgreesWithTheCpuButForGrazingContacts) {
    expect_like_cpu(make_every_form(GetParam()), grid_of(workload_camera(), "32x18x24"),
                    make_workload({.family = "spots", .count = 2000}));
}

TEST_P(Binning, SortedLightsLoseNothing) {
    const auto binners = make_every_form(GetParam());
    const Lights lights = make_workload({.count = 40000});
    for (const std::string_view order : light_orders) {
        for (const char* spec : {"16x9x24", "40x23x32"}) {
            SCOPED_TRACE(std::format("{} order on {}", order, spec));
            expect_like_cpu(binners, grid_of(workload_camera(), spec), in_order(lights, order, workload_camera()));
        }
    }
}

// Their chunks have more parts than can be offered, and their groups take many windows and rounds.
TEST_P(Binning, ThousandsOfUnboundedLightsAmongSmallOnes) {
    Lights lights = make_workload({.count = 6000, .size = 0.3});
    for (std::size_t i = 1000; i < 4000; i += 2) lights[i].range = HUGE_VAL;
    for (const char* spec : {"16x9x24", "8x30x30"}) {
        SCOPED_TRACE(spec);
        expect_like_cpu(make_every_form(GetParam()), grid_of(workload_camera(), spec), lights);
    }
}

TEST_P(Binning, MoreLightsThanAnEntryCanNumber) {
    std::vector<std::unique_ptr<Binner>> binners;
    binners.push_back(make_binner(GetParam()));
    const Lights lights = make_workload({.family = "city", .count = 1'200'000});
    for (const char* spec : {"16x9x24", "70x40x70"}) {
        SCOPED_TRACE(spec);
        expect_like_cpu(binners, grid_of(workload_camera(), spec), lights);
    }
}

// Each puts more items into a few bins than one block is left to deal with.
TEST_P(Binning, HeavyBinsLoseNothing) {
    const auto binners = make_every_form(GetParam());
    const Lights level = lights_on_the_ground(200'000);
    Lights pile = make_workload({.family = "spots", .count = 200'000, .size = 0.3});
    for (std::size_t i = 0; i < pile.size(); ++i) {
        if (i % 10 > 0) pile[i].position = glm::dvec3(30, 20, -150) + pile[i].position / 100.0;
    }
    for (const char* spec : {"16x9x24", "60x34x64"}) {
        SCOPED_TRACE(spec);
        const FroxelGrid grid = grid_of(workload_camera(), spec);
        expect_like_cpu(binners, grid, level);
        expect_like_cpu(binners, grid, in_order(level, "depth", workload_camera()));
        expect_like_cpu(binners, grid, pile);
    }
}

TEST_P(Binning, HeavyBinsOnManyPagesWithMoreLightsThanAnEntryCanNumber) {
    std::vector<std::unique_ptr<Binner>> binners;
    binners.push_back(make_binner(GetParam()));
    expect_like_cpu(binners, grid_of(workload_camera(), "70x40x70"), lights_on_the_ground(1'100'000));
}

// Warps narrower than the subgroup are how cards with 64 lanes run, and stand in for cards with fewer.
TEST(VulkanBinning, IsRightAtEveryWarpSize) {
    if (const std::string why = why_unavailable(Route::vulkan); !why.empty()) GTEST_SKIP() << why;
    for (std::uint32_t size = 4; size < device()->adapter().subgroup_size; size *= 2) {
        SCOPED_TRACE(std::format("warps of {}", size));
        const auto binners = make_every_form(vk::make_accelerator(device(), vk::KernelForm::compute_shader, size));
        check_seeds(binners, 2000, 25, 30000);
        expect_like_cpu(binners, grid_of(workload_camera(), "20x12x16"), lights_on_the_ground(100'000));
    }
}

}  // namespace
}  // namespace froxel::test
