#include <numbers>

#include "scene/shapes.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

using std::numbers::pi;

glm::dvec3 direction_of(glm::ivec2 size, std::size_t pixel) {
    const glm::dvec2 share = (glm::dvec2(pixel % size.x, pixel / size.x) + 0.5) / glm::dvec2(size);
    return direction_at(360 * share.x + 90, 90 - 180 * share.y, up);  // The middle is toward -Z.
}

template <class Nits>
Image painted(glm::ivec2 size, const Nits& nits) {
    Image image{.size = size};
    for (std::size_t i = 0; i < std::size_t(size.x) * size.y; ++i)
        image.floats.emplace_back(glm::vec3(nits(direction_of(size, i))), 1);
    return image;
}

// A sky that brightens toward +X, with a sun of 3 degrees and 100,000 times its luminance.
Image sunny(const glm::dvec3& sun) {
    return painted({1000, 500}, [&](const glm::dvec3& toward) {
        return dot(toward, sun) > std::cos(glm::radians(1.5)) ? 1e5 : 1 + toward.x;
    });
}

TEST(Environment, BlurredLevelsEqualBruteForce) {
    const Image image = sunny(direction_at(40, 30, up));
    const Environment environment = make_environment(image, false);
    ASSERT_EQ(environment.blurred.size(), 5);
    std::vector<glm::dvec3> directions(image.floats.size());
    for (std::size_t i = 0; i < directions.size(); ++i) directions[i] = direction_of(image.size, i);
    for (std::size_t level = 0; level < 5; ++level) {
        const Image& blurred = environment.blurred[level];
        const double alpha = std::pow(gpu::roughness_per_level, 2 * (double(level) - 4));
        for (std::size_t pixel = 7; pixel < blurred.floats.size(); pixel += blurred.floats.size() / 9 + 3) {
            const glm::dvec3 normal = direction_of(blurred.size, pixel);
            glm::dvec2 sum(0);
            for (std::size_t i = 0; i < directions.size(); ++i) {
                const double cosine = std::max(dot(normal, directions[i]), 0.0);
                const double solid_angle = std::sqrt(1 - directions[i].y * directions[i].y);
                sum += glm::dvec2(image.floats[i].r, 1) * solid_angle * cosine /
                       std::pow(1 + (alpha * alpha - 1) * (1 + cosine) / 2, 2);
            }
            EXPECT_NEAR(blurred.floats[pixel].r / (sum.x / sum.y), 1, 0.04) << "level " << level << ", pixel " << pixel;
        }
    }
}

TEST(Environment, ItsSunIsTakenOutWithItsLightAndSize) {
    const glm::dvec3 toward = direction_at(40, 30, up);
    const Environment environment = make_environment(sunny(toward), true);
    const DistantLight sun = environment.sun.value();
    EXPECT_LT(distance(sun.toward, toward), 2e-3);
    EXPECT_NEAR(sun.lux.g / (1e5 * pi * std::pow(glm::radians(1.5), 2)), 1, 0.05);
    EXPECT_NEAR(environment.sun_diameter_degrees, 3, 0.15);
    EXPECT_LT(std::ranges::max(environment.sharp.floats, {}, &glm::vec4::g).g, 2.01);
    EXPECT_FALSE(
        make_environment(painted({512, 256}, [](const glm::dvec3& to) { return to.y > 0.9 ? 1e3 : 1; }), true).sun)
        << "a soft box";
}

TEST(Environment, TurnsWithItsRotationInTheBackgroundInMirrorsAndInDiffuseLight) {
    Lighting lighting{.environment = std::make_shared<const Environment>(make_environment(
                          painted({256, 128}, [](const glm::dvec3& toward) { return 1.0 + toward; }), false))};
    lighting.environment_scale = glm::vec3(2);
    lighting.environment_turn_degrees = 90;  // Its +X now lies toward +Z, and its +Z toward -X.
    Material mirror = default_material();
    mirror.inputs.base_color = glm::vec3(1);
    mirror.inputs.base_metalness = 1;
    mirror.inputs.specular_roughness = 0;
    const Camera camera = look_at({{0, 0, 50}, {0, 0, 0}}, Lens::parallel(4), 0, {});
    for (const auto& [material, wanted] :
         {std::pair(mirror, glm::vec3(4, 2, 2)), std::pair(matte(1), glm::vec3(10.0 / 3, 2, 2))}) {
        Scene scene;
        place(scene, add_mesh(scene, make_cube(), material), glm::dvec3(0), glm::dvec3(1));
        const Nits picture = render(scene, unlit_request(camera, {.lighting = lighting}), {33, 33});
        EXPECT_LT(distance(picture.centre(), wanted), 0.04);
        EXPECT_LT(distance(picture.at(0, 0), glm::vec3(0, 2, 2)), 0.02);
    }
}

}  // namespace
}  // namespace froxel::test
