// Binning only the cells that hold geometry.
#include <algorithm>
#include <format>

#include "bench/sheet.hpp"
#include "bench/workloads.hpp"
#include "builder/device_binner.hpp"
#include "builder/rivals/registry.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

struct Surface {
    std::vector<glm::dvec3> points;
    CellDepths depths;
};

// Points on and within the borders of cells, at a few depths in each of some tiles.
Surface random_surface(Random& random, const FroxelGrid& grid, int count) {
    const ReferenceGrid reference = reference_of(grid);
    Surface surface{.depths = CellDepths(grid.cell_count(), no_geometry)};
    for (int i = 0; i < count; ++i) {
        const auto [low, high] =
            reference.places_of(cell_at(grid.device(), static_cast<int>(random.below(grid.cell_count()))));
        for (std::size_t more = random.below(3) + 1; more > 0; --more) {
            const glm::dvec3 share = clamp(random.in_box(glm::dvec3(-0.2), glm::dvec3(1.2)), 0.0, 1.0);
            surface.points.push_back(reference.to_world(reference.point_at(mix(low, high, share))));
            add_point(grid.device(), to_grid_space(grid.device(), surface.points.back() - grid.camera().eye()),
                      surface.depths);
        }
    }
    return surface;
}

// Returns how many pairs of a point and a light that reaches it there are.
std::size_t expect_lit(const FroxelGrid& grid, const Lights& lights, const Surface& surface, const LightLists& lists) {
    std::size_t reaching = 0;
    std::size_t lost = 0;
    for (const glm::dvec3& point : surface.points) {
        const auto list = lists.of(cell_index(grid.device(), cell_of(grid.device(), point - grid.camera().eye())));
        EXPECT_EQ(std::ranges::adjacent_find(list, std::greater_equal()), list.end());
        for (std::uint32_t light = 0; light < lights.size(); ++light) {
            if (!reaches(lights[light], point)) continue;
            ++reaching;
            lost += std::ranges::binary_search(list, light) ? 0 : 1;
        }
    }
    EXPECT_EQ(lost, 0);
    return reaching;
}

LightLists bin_visible(Binner& binner, const FroxelGrid& grid, const Lights& lights, const CellDepths& depths) {
    return binner.bin_visible(grid, pack_geometry(lights, grid.origin()), depths);
}

void check_seeds(Binner& binner, std::uint64_t first, std::uint64_t count, double least_lights, double most_lights) {
    std::size_t reaching = 0;
    for (std::uint64_t seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(std::format("seed {}", seed));
        Random random(seed);
        const FroxelGrid grid = random_grid(random);
        const Lights lights =
            random_lights(random, grid, static_cast<std::size_t>(random.log_between(least_lights, most_lights)));
        const Surface surface = random_surface(random, grid, 60);
        const LightLists lists = bin_visible(binner, grid, lights, surface.depths);
        reaching += expect_lit(grid, lights, surface, lists);
        for (int cell = 0; cell < grid.cell_count(); ++cell)
            ASSERT_TRUE(surface.depths[cell].nearest <= surface.depths[cell].farthest || lists.of(cell).empty())
                << cell;
    }
    EXPECT_GT(reaching, 20 * count) << "the random lights must reach the points";
}

class VisibleCells : public EveryRoute {};
FROXEL_ON_EVERY_ROUTE(VisibleCells);

TEST_P(VisibleCells, EveryPointFindsItsLights) {
    for (const auto& binner : make_every_form(GetParam())) check_seeds(*binner, 0, 50, 1, 30000);
}

TEST_P(VisibleCells, EveryPointFindsItsLightsAmongSoManyThatTheyAreSifted) {
    check_seeds(*make_binner(GetParam()), 100, 6, 360'000, 500'000);
}

TEST_P(VisibleCells, ListsOnTheSheetAreCompleteAndTight) {
    const auto binner = make_binner(GetParam());
    for (const char* spec : {"16x9x24", "70x50x70"}) {
        const FroxelGrid grid = grid_of(workload_camera(), spec);
        const CellDepths depths = sheet_depths(grid);
        // The last count is more than an entry can number.
        for (const auto& [family, count] : {std::pair{"uniform", 500},
                                            {"spots", 700},
                                            {"spots", 40'000},
                                            {"clumped", 400'000},
                                            {"mixed", 1'100'000}}) {
            SCOPED_TRACE(std::format("{} {} lights on {}", count, family, spec));
            const Lights lights = make_workload({.family = family, .count = std::size_t(count)});
            const ListReport report = check_lists(
                reference_of(grid), lights, bin_visible(*binner, grid, lights, depths), count / 20'000 | 1, depths);
            EXPECT_TRUE(report.is_correct()) << report.missed << " missed";
            EXPECT_GT(report.touching, 50);
            EXPECT_LE(report.listed_per_touching(), family == std::string("spots") ? 1.15 : 1.01);
        }
    }
}

TEST_P(VisibleCells, CellsThatAreFullOrEmptyThroughout) {
    const auto binner = make_binner(GetParam());
    const FroxelGrid grid = grid_of(workload_camera(), "70x9x12");
    const Lights lights = make_workload({.family = "mixed", .count = 60'000});
    expect_complete(grid, lights,
                    bin_visible(*binner, grid, lights, CellDepths(grid.cell_count(), {-HUGE_VALF, HUGE_VALF})));
    EXPECT_TRUE(bin_visible(*binner, grid, lights, CellDepths(grid.cell_count(), no_geometry)).indices.empty());
    EXPECT_TRUE(bin_visible(*binner, grid, {}, sheet_depths(grid)).indices.empty());
}

TEST_P(VisibleCells, APictureGivesTheSameDepthsOnADeviceAsOnTheHost) {
    if (GetParam() == Route::cpu) GTEST_SKIP() << "it has no device";
    const auto accelerator =
        make_accelerator(GetParam(), {device()->adapter().cuda_card(), device()->adapter()}, device());
    const FroxelGrid grid = grid_of(look_at({}, Lens::parallel(9), -20, 30), "13x7x20", {301, 203});
    Random random(1);
    std::vector<float> picture(std::size_t{301} * 203);
    for (std::size_t i = 0; i < picture.size(); ++i)
        picture[i] =
            random.below(9) == 0 ? HUGE_VALF : float(double(i % 301) / 6 - 22 + random.between(0, i < 20000 ? 0.1 : 9));
    CellDepths wanted(grid.cell_count(), no_geometry);
    add_picture(grid, picture, wanted);

    const auto pixels = accelerator->allocate(std::span(picture).size_bytes());
    const auto ranges = accelerator->allocate(std::span(wanted).size_bytes());
    pixels->write(std::as_bytes(std::span(picture)));
    accelerator->run(plan_depths(grid, pixels->address(), 1, ranges->address(), accelerator->target()), nullptr);
    CellDepths found(wanted.size());
    ranges->read(std::as_writable_bytes(std::span(found)));
    EXPECT_GT(std::ranges::count_if(wanted, gpu::holds_geometry), 150);
    // A point within rounding of a border may count for the neighbouring cell on only one of them.
    int differing = 0;
    for (std::size_t cell = 0; cell < found.size(); ++cell)
        differing +=
            found[cell].nearest == wanted[cell].nearest && found[cell].farthest == wanted[cell].farthest ? 0 : 1;
    EXPECT_LE(differing, 2);
}

class VisibleCellMethods : public EveryMethod {};
FROXEL_FOR_EVERY_METHOD(VisibleCellMethods);

TEST_P(VisibleCellMethods, LoseNoLightAndSkipCellsIfTheySaySo) {
    const auto binner = make_binner(GetParam().route, *GetParam().method);
    const FroxelGrid grid = grid_of(workload_camera(), "16x9x24");
    const Lights lights = make_workload({.family = "spots", .count = 3000});
    Random random(1);
    const Surface surface = random_surface(random, grid, 400);
    const LightLists lists = bin_visible(*binner, grid, lights, surface.depths);
    EXPECT_GT(expect_lit(grid, lights, surface, lists), 100);
    EXPECT_EQ(4 * lists.indices.size() < bin(*binner, grid, lights).indices.size(),
              GetParam().method->traits.skips_cells);
}

}  // namespace
}  // namespace froxel::test
