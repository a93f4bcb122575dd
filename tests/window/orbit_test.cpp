#include "window/orbit.hpp"

#include <gtest/gtest.h>

#include "builder/reference.hpp"

namespace froxel::test {
namespace {

Orbit orbit_of(double size) {
    return {look_at({{0, 0, 10 * size}, {0, 0, 0}}, Lens::perspective(40), size, {}),
            {glm::dvec3(-size), glm::dvec3(size)},
            {0, 1, 0}};
}

glm::dvec2 place_of(const glm::dvec3& point, const Orbit& orbit) {
    const ReferenceGrid grid(orbit.camera(), {100, 100}, {});
    return grid.place_of(grid.from_world(point));
}

TEST(Orbit, CirclesItsPivotAndStaysUpright) {
    Orbit orbit = orbit_of(1);
    orbit.turn({0.2, 0.1});
    EXPECT_LT(orbit.camera().position.x, 0) << "the scene follows a drag to the right";
    EXPECT_GT(orbit.camera().position.y, 0);
    EXPECT_NEAR(length(orbit.pivot()), 0, 1e-9);
    orbit.turn({0, 100});
    EXPECT_GT(orbit.camera().view_from_world[1][1], 0);
}

TEST(Orbit, ZoomsOnAPointThatKeepsItsPlace) {
    const glm::dvec3 point(1, -0.5, 0.7);
    for (const bool is_orthographic : {false, true}) {
        Orbit orbit = orbit_of(1);
        const glm::dvec2 at_pivot_depth = place_of({1, 1, 0}, orbit);
        orbit.set_orthographic(is_orthographic);
        EXPECT_NEAR(distance(place_of({1, 1, 0}, orbit), at_pivot_depth), 0, 1e-9);
        const glm::dvec2 before = place_of(point, orbit);
        const double gap = distance(before, place_of({0, 0, 0.7}, orbit));
        orbit.zoom(5, point);
        EXPECT_NEAR(distance(place_of(point, orbit), before), 0, 1e-9);
        EXPECT_GT(distance(before, place_of({0, 0, 0.7}, orbit)), 1.5 * gap);
        orbit.focus(point);
        EXPECT_NEAR(distance(place_of(point, orbit), glm::dvec2(0.5)), 0, 1e-9);
    }
}

TEST(Orbit, FliesAcrossASceneOfAnySizeInAFewSeconds) {
    for (const double size : {0.001, 2500.0}) {
        Orbit orbit = orbit_of(size);
        orbit.fly({0, 0, 1});
        EXPECT_NEAR(orbit.camera().position.z / size, 8, 1);
        EXPECT_LT(orbit.camera().near, size);
    }
}

}  // namespace
}  // namespace froxel::test
