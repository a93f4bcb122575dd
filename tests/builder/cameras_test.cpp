// Binning for many cameras at once.
#include <format>

#include "bench/workloads.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

// They wander about the origin and turn, and every fifth is orthographic.
std::vector<FroxelGrid> wandering_grids(std::size_t count, std::string_view spec) {
    Random random(count);
    std::vector<FroxelGrid> grids;
    for (std::size_t i = 0; i < count; ++i) {
        const Pose pose{5.0 * random.normal3(), glm::dvec3(0, 0, -60) + 20.0 * random.normal3()};
        const Lens lens = i % 5 == 4 ? Lens::parallel(50) : Lens::perspective(random.between(30, 90));
        grids.emplace_back(look_at(pose, lens, 0.1, random.between(100, 200)), glm::ivec2(1920, 1080),
                           GridSpec::parse(spec), glm::dvec3(0));
    }
    return grids;
}

void check_cameras(Binner& binner, std::span<const FroxelGrid> grids, const Lights& lights) {
    const LightGeometry geometry = pack_geometry(lights, glm::dvec3(0));
    const std::vector<LightLists> lists = binner.bin_cameras(grids, geometry);
    ASSERT_EQ(lists.size(), grids.size());
    for (std::size_t i = 0; i < grids.size(); i += 1 + grids.size() / 10) {
        SCOPED_TRACE(std::format("camera {}", i));
        EXPECT_GT(expect_complete(grids[i], lights, lists[i]).touching, 0);
        EXPECT_TRUE(binner.bin_cameras(grids.subspan(i, 1), geometry).front() == lists[i])
            << "it must not depend on its company";
    }
}

class ManyCameras : public EveryRoute {};
FROXEL_ON_EVERY_ROUTE(ManyCameras);

TEST_P(ManyCameras, MoreThanOneLaunchTakes) {
    check_cameras(*make_binner(GetParam()), wandering_grids(70, "16x9x24"),
                  make_workload({.family = "spots", .count = 300}));
}

TEST_P(ManyCameras, EveryFormOnCoarseAndFineGrids) {
    Lights lights = make_workload({.count = 1000});
    for (std::size_t i = 0; i < 300; ++i) lights[3 * i].range = HUGE_VAL;  // So many that beams need windows.
    for (const auto& binner : make_every_form(GetParam())) {
        for (const char* spec : {"16x9x24", "30x8x20"}) check_cameras(*binner, wandering_grids(3, spec), lights);
    }
}

// These lights fit a beam as candidates, but reach so many slices that their entries do not.
TEST_P(ManyCameras, BeamsThatTakeTheirSlicesInSlabs) {
    Lights lights = make_workload({.family = "near", .count = 600});
    for (std::size_t i = 0; i < lights.size(); i += 2) lights[i].range = 20.0 * double(1 + i % 7);
    check_cameras(*make_binner(GetParam()), wandering_grids(5, "40x3x60"), lights);
}

// Each camera's heavy bins make their lists in a launch of their own, behind all that came before.
TEST_P(ManyCameras, HeavyBins) {
    const Lights lights = lights_on_the_ground(140'000);
    std::vector<FroxelGrid> grids;
    for (const double side : {-9.0, 0.0, 9.0}) {
        grids.emplace_back(look_at({{side, 0, 0}, {0, 0, -60}}, Lens::perspective(60), 0.1, 200),
                           glm::ivec2(1920, 1080), GridSpec::parse("60x9x12"), glm::dvec3(0));
    }
    const auto binner = make_binner(GetParam());
    const std::vector<LightLists> lists = binner->bin_cameras(grids, pack_geometry(lights, glm::dvec3(0)));
    for (std::size_t i = 0; i < grids.size(); ++i) {
        const ListReport report = check_lists(reference_of(grids[i]), lights, lists[i], 7);
        EXPECT_TRUE(report.is_correct()) << "camera " << i;
        EXPECT_GT(report.touching, 10'000);
        EXPECT_LE(report.listed_per_touching(), 1.01);
    }
}

}  // namespace
}  // namespace froxel::test
