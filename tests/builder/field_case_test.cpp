// Inputs that have cost other clustered renderers a light.
#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <numeric>

#include "base/error.hpp"
#include "bench/workloads.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

class FieldCase : public EveryRoute {
protected:
    // Checks every form of the method, and returns the lists of the one that it chooses.
    static LightLists check(const FroxelGrid& grid, const Lights& lights) {
        for (const auto& binner : make_every_form(GetParam()))
            expect_complete(grid, lights, bin(*binner, grid, lights));
        LightLists lists = bin(*make_binner(GetParam()), grid, lights);
        EXPECT_GT(expect_complete(grid, lights, lists).touching, 0);
        return lists;
    }

    static double surplus(const FroxelGrid& grid, const Lights& lights) {
        return check_lists(reference_of(grid), lights, check(grid, lights)).listed_per_touching();
    }

    static Lights spots_all_around(float outer_degrees) {
        Lights lights;
        for (const glm::vec3 direction : {glm::vec3(0, 0, -1), {0, 0, 1}, {1, 0, 0}, {0, -1, 0}, {1, 2, -3}}) {
            lights.push_back(spot_light({0, 0, -12}, 8, direction, outer_degrees));
            lights.push_back(spot_light({0, 0, 0}, 30, direction, outer_degrees));
        }
        return lights;
    }

    const FroxelGrid usual = grid_of(workload_camera(), "16x9x24");
    const Lights scattered = make_workload({.count = 300, .size = 0.4});
};
FROXEL_ON_EVERY_ROUTE(FieldCase);

TEST_P(FieldCase, SpotsOfNinetyDegreesAndWider) {
    for (const float degrees : {90.0F, 120.0F, 179.0F, 180.0F}) {
        SCOPED_TRACE(degrees);
        check(usual, spots_all_around(degrees));
    }
}

TEST_P(FieldCase, OneDegreeSpot) { EXPECT_LT(surplus(usual, spots_all_around(1)), 1.25); }

TEST_P(FieldCase, WholeFrustumInsideOneLight) {
    const FroxelGrid grid = grid_of(look_at({}, Lens::perspective(60), 0.1, 5), "16x9x24");
    EXPECT_EQ(check(grid, {point_light({0, 0, -2}, 20)}).indices.size(), grid.cell_count());
}

TEST_P(FieldCase, UnboundedLightIsInEveryCell) {
    EXPECT_EQ(check(usual, {point_light({1e4, 0, 50}, HUGE_VAL)}).indices.size(), usual.cell_count());
}

TEST_P(FieldCase, LightAcrossTheEyePlaneOrAroundTheCamera) {
    EXPECT_LT(surplus(usual, {point_light({3, 0, -0.05}, 4)}), 1.01);
    EXPECT_LT(surplus(usual, {point_light({3, 0, 0.05}, 2.99), point_light({0, 0, 0}, 1), point_light({0, 1, 2}, 3)}),
              1.01);
}

TEST_P(FieldCase, LightAcrossTheLastSlice) {
    const LightLists lists = check(usual, {point_light({1, 1, -203}, 5)});
    EXPECT_EQ(lists.of(cell_index(usual.device(), {8, 4, 23})).size(), 1);
}

TEST_P(FieldCase, OrthographicWithNearAtZeroOrBehindTheCamera) {
    Lights lights = scattered;
    lights.push_back(point_light({0, 0, 0}, 3));
    lights.push_back(spot_light({5, 5, 300}, 100, {0, 0, -1}, 20));
    for (const double near : {0.0, -500.0}) {
        SCOPED_TRACE(near);
        EXPECT_LT(surplus(grid_of(look_at({}, Lens::parallel(150), near, 200), "16x9x24"), lights), 1.02);
    }
}

TEST_P(FieldCase, ExactlyAPowerOfTwoLightsInOneCell) {
    for (const std::size_t count : {256, 1024, 65536}) {
        const LightLists lists = check(usual, Lights(count, point_light({5, 0, -170}, 0.5)));
        std::vector<std::uint32_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        EXPECT_TRUE(lists.indices == all);
        EXPECT_EQ(lists.of(cell_index(usual.device(), {8, 4, 23})).size(), count);
    }
}

TEST_P(FieldCase, PictureThatNoTileSizeDivides) {
    const FroxelGrid grid = grid_of(workload_camera(), "16px,24", {101, 67});
    EXPECT_EQ(grid.name(), "7x5x24");
    EXPECT_LT(surplus(grid, scattered), 1.01);
}

TEST_P(FieldCase, OffCentreFrustum) {
    const Camera camera =
        camera_from_matrices({.clip_from_view = glm::frustum(0.02, 0.1, -0.05, 0.01, 0.1, 200.0)}, 0.1, 200);
    EXPECT_LT(surplus(grid_of(camera, "16x9x24"), scattered), 1.01);
}

TEST_P(FieldCase, EveryDepthConventionGivesTheSameLists) {
    const double fov = glm::radians(60.0);
    const double aspect = 16.0 / 9;
    glm::dmat4 vulkan = glm::perspectiveRH_ZO(fov, aspect, 0.1, 200.0);
    vulkan[1][1] *= -1;
    const LightLists expected = check(usual, scattered);
    for (const glm::dmat4& projection :
         {glm::perspectiveRH_NO(fov, aspect, 0.1, 200.0), vulkan, glm::perspectiveRH_ZO(fov, aspect, 200.0, 0.1),
          glm::infinitePerspective(fov, aspect, 0.1)}) {
        EXPECT_TRUE(check(grid_of(camera_from_matrices({.clip_from_view = projection}, 0.1, 200), "16x9x24"),
                          scattered) == expected);
    }
}

TEST_P(FieldCase, FiveThousandKilometresFromTheOrigin) {
    const glm::dvec3 away(4e6, 100.25, -3e6);
    Lights lights = make_workload({.family = "near", .count = 1000, .size = 0.2});
    for (Light& light : lights) light.position += away;
    const Camera camera = look_at({away, away + glm::dvec3(0, 0, -1)}, Lens::perspective(60), 0.1, 200);
    EXPECT_LT(surplus(grid_of(camera, "32x18x24"), lights), 1.01);
}

TEST_P(FieldCase, NoLightsOrNoRangeGiveEmptyLists) {
    const auto binner = make_binner(GetParam());
    const std::vector<std::uint32_t> zeros(usual.cell_count() + 1);
    for (const Lights& lights :
         {Lights{}, Lights(3, point_light({0, 0, -5}, 0)), Lights(6000, spot_light({0, 0, -5}, 0, {0, 0, 1}, 60))}) {
        const LightLists lists = bin(*binner, usual, lights);
        EXPECT_TRUE(lists.offsets == zeros);
        EXPECT_TRUE(lists.indices.empty());
    }
}

TEST(FieldCaseGrid, MinimisedWindowHasNoGrid) { EXPECT_THROW(grid_of(workload_camera(), "16x9x24", {0, 0}), Error); }

}  // namespace
}  // namespace froxel::test
