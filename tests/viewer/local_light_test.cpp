// Local lights and geometry, against values worked out by hand.
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <numbers>

#include "scene/framing.hpp"
#include "scene/shapes.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

using std::numbers::pi;

constexpr glm::ivec2 small{33, 33};

// The illuminance that the lights give the middle of a floor.
double lux_under(const Light& light, const Look& look = {}) {
    return pi * render(floor_scene(matte(1)), {.camera = from_above(4), .lights = shared({light}), .look = look}, small)
                    .centre()
                    .r;
}

TEST(LocalLight, FallsOffWithTheSquareInsideAWindow) {
    EXPECT_NEAR(lux_under(point_light({0, 2, 0}, 4)), std::pow(1 - std::pow(0.5, 4), 2) / 4, 1e-5);
    EXPECT_NEAR(lux_under(point_light({3, 4, 0}, HUGE_VAL)), 0.8 / 25, 1e-6);
    EXPECT_EQ(lux_under(point_light({0, 2, 0}, 1.99)), 0);
    EXPECT_NEAR(lux_under(point_light({0, 20, 0}, HUGE_VAL), {.metres_per_unit = 0.01}), 25, 1e-3);
}

TEST(LocalLight, SpotFadesFromItsInnerToItsOuterAngle) {
    Light spot = spot_light({0, 1, 0}, HUGE_VAL, {std::tan(pi / 6), -1, 0}, 29);
    EXPECT_EQ(lux_under(spot), 0);
    spot.outer_degrees = 60;
    EXPECT_NEAR(lux_under(spot), std::pow((std::cos(pi / 6) - 0.5) / 0.5, 2), 1e-4);
    spot.inner_degrees = 31;
    EXPECT_NEAR(lux_under(spot), 1, 1e-4);
}

TEST(LocalLight, RectangleHasItsFormFactor) {
    Light panel{
        .position = {0, 1, 0}, .range = HUGE_VAL, .direction = {0, -1, 0}, .size = {2, 2}, .type = LightType::rect};
    const double form_factor = 4 / pi * std::atan(1 / std::numbers::sqrt2) / std::numbers::sqrt2;
    EXPECT_NEAR(lux_under(panel), pi * form_factor / 4, 1e-3);
    panel.size = {1e-3, 1e-3};
    EXPECT_NEAR(lux_under(panel), 1, 1e-3);
    panel.direction.y = 1;
    EXPECT_EQ(lux_under(panel), 0);
}

// Against the same rectangle as a lattice of small ones, which are shaded as points.
TEST(LocalLight, RectangleEqualsItsPartsInEachLobe) {
    const Light panel{.position = {0, 0.6, -2},
                      .range = HUGE_VAL,
                      .direction = {0, 0, 1},
                      .size = {3, 1.6},
                      .up = up,
                      .type = LightType::rect};
    constexpr int side = 160;
    Lights parts(std::size_t{side} * side, panel);
    for (int i = 0; i < side * side; ++i) {
        parts[i].position += glm::vec3(panel.size * ((glm::vec2(i % side, i / side) + 0.5F) / float{side} - 0.5F), 0);
        parts[i].size = glm::vec2(1e-4F);
        parts[i].intensity_candela /= side * side;
    }
    const Camera camera = look_at({{0.5, 1.5, 3}, {0, 0, -0.3}}, Lens::perspective(35), 0.1, {});
    for (const auto& [roughness, anisotropy, metalness] : std::to_array<std::array<float, 3>>(
             {{0.15F, 0, 1}, {0.3F, 0.8F, 1}, {0.5F, 0, 1}, {0.9F, 0, 1}, {0.25F, 0, 0}})) {
        Material material = default_material();
        material.inputs.specular_roughness = roughness;
        material.inputs.specular_roughness_anisotropy = anisotropy;
        material.inputs.base_metalness = metalness;
        Renderer renderer = renderer_of(floor_scene(material), {.size = {32, 20}});
        const Nits whole = render(renderer, {.camera = camera, .lights = shared({panel})});
        const Nits summed = render(renderer, {.camera = camera, .lights = shared(parts)});
        double error = 0;
        for (std::size_t i = 0; i < whole.pixels.size(); ++i) error += std::abs(whole.pixels[i].r - summed.pixels[i].r);
        EXPECT_LT(error / double(whole.pixels.size()) / summed.mean(), 0.1) << roughness << ", " << metalness;
    }
}

TEST(Projection, PutsAPointWhereTheEnginesMatricesDo) {
    const glm::dvec3 spot(1.5, 0, -2);
    const glm::dvec3 eye(0, 6, 5);
    const std::array<EngineMatrices, 4> cameras{
        {{glm::lookAtRH(eye, spot * 0.5, up), glm::frustumRH_NO(-0.03, 0.07, -0.02, 0.06, 0.1, 50.0)},
         {glm::lookAtLH(eye, spot * 0.5, up), glm::frustumLH_ZO(-0.05, 0.05, -0.03, 0.05, 0.1, 50.0)},
         {glm::lookAtRH(eye, spot * 0.5, up), glm::orthoRH_NO(-2.0, 6.0, -3.0, 4.0, 0.1, 50.0)},
         {glm::lookAtLH(eye, spot * 0.5, up), glm::orthoLH_ZO(-4.0, 4.0, -3.0, 4.0, 0.1, 50.0), true}}};
    for (const EngineMatrices& matrices : cameras) {
        const FrameRequest request{.camera = camera_from_matrices(matrices, 0.1, 50),
                                   .lights = shared({point_light(spot + 0.1 * up, 0.4)})};
        const Nits picture = render(floor_scene(matte(1)), request, {128, 128});
        const auto brightest =
            std::ranges::max_element(picture.pixels, {}, [](const glm::vec4& pixel) { return pixel.r; }) -
            picture.pixels.begin();
        const glm::dvec4 clip = matrices.clip_from_view * matrices.view_from_world * glm::dvec4(spot, 1);
        EXPECT_NEAR(double(brightest % 128) + 0.5, 64 * (1 + clip.x / clip.w), 1);
        EXPECT_NEAR(std::floor(double(brightest) / 128) + 0.5, 64 * (1 - clip.y / clip.w), 1);
    }
}

TEST(Projection, GivesTheSamePictureFiveThousandKilometresAway) {
    const auto picture_at = [](const glm::dvec3& offset) {
        Scene scene;
        place(scene, add_mesh(scene, make_square(), default_material()), offset, glm::dvec3(10));
        return render(scene,
                      {.camera = look_at({offset + glm::dvec3(0, 0.5, 0.2), offset}, Lens::perspective(40), 0.01, {}),
                       .lights = shared({point_light(offset + glm::dvec3(0.03, 0.02, 0), 0.1)}),
                       .look = {.lighting = default_rig(up)}},
                      small);
    };
    EXPECT_TRUE(are_alike(picture_at({3e6 + 0.37, 5648349.1, -4e6}), picture_at({0, 0, 0})));
}

TEST(Geometry, AOneSidedSheetIsFramedFromTheSideThatShows) {
    for (const double height : {1.0, -1.0}) {
        Scene scene;
        place(scene, add_mesh(scene, make_square(), matte(1)), glm::dvec3(0), {1, height, 1});
        const Look look{.lighting = uniform_lighting(), .has_background = false};
        EXPECT_GT(render(scene, unlit_request(framing_camera(scene, up, small), look), small).mean(), 0.2) << height;
    }
}

TEST(Geometry, MirroredOrWithoutNormalsIsLitTheSame) {
    const auto picture_of = [](const glm::dvec3& scale, bool with_normals) {
        Scene scene;
        Mesh cube = make_cube();
        if (!with_normals) cube.normals.clear();
        place(scene, add_mesh(scene, cube, matte(0.8F)), glm::dvec3(0), scale);
        return render(scene,
                      {.camera = look_at({{4, 5, 6}, {0, 0, 0}}, Lens::perspective(40), 0.1, {}),
                       .lights = shared({point_light({5, 4, 3}, 20)})},
                      small);
    };
    const Nits plain = picture_of({1, 0.5, 2}, true);
    EXPECT_TRUE(are_alike(picture_of({-1, 0.5, 2}, true), plain));
    EXPECT_TRUE(are_alike(picture_of({1, 0.5, 2}, false), plain));
}

}  // namespace
}  // namespace froxel::test
