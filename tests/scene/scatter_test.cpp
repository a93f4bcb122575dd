#include "scene/lights/scatter.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "scene/shapes.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

TEST(Scatter, GivesTheOverlapThatWasAskedFor) {
    // Two floors so close that lights reach across, which a formula for one flat surface would miss.
    Scene scene = floor_scene(matte(1));
    place(scene, 0, {0, 0.02, 0}, glm::dvec3(10));
    for (const auto& [count, overlap] : {std::pair{300, 2.0}, std::pair{50000, 8.0}}) {
        const Lights lights = scatter_lights(scene, {.count = std::size_t(count), .overlap = overlap});
        ASSERT_EQ(lights.size(), count);
        Random random(9);
        double reached = 0;
        for (int probe = 0; probe < 1000; ++probe) {
            const glm::dvec3 point = random.in_box({-10, 0, -10}, {10, 0.02, 10});
            reached += double(std::ranges::count_if(
                lights, [&](const Light& light) { return distance(light.position, point) < light.range; }));
        }
        EXPECT_NEAR(reached / 1000, overlap, 0.1 * overlap);
    }
}

TEST(Scatter, FollowsAreaAndSeed) {
    Scene scene = floor_scene(matte(1), 1);
    place(scene, 0, {100, 0, 0}, glm::dvec3(3));
    const Lights lights = scatter_lights(scene, {.count = 1000});
    EXPECT_NEAR(double(std::ranges::count_if(lights, [](const Light& light) { return light.position.x < 50; })), 100,
                2);
    EXPECT_TRUE(std::ranges::all_of(
        lights, [](const Light& light) { return light.position.y > 0 && light.position.y < light.range; }));
    EXPECT_EQ(lights, scatter_lights(scene, {.count = 1000}));
    EXPECT_NE(lights, scatter_lights(scene, {.count = 1000, .seed = 2}));
}

}  // namespace
}  // namespace froxel::test
