// The shaders that ship, against values worked out by hand.
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <nlohmann/json.hpp>
#include <numbers>

#include "scene/shapes.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

using std::numbers::pi;

constexpr glm::ivec2 small{33, 33};
constexpr glm::dvec3 up{0, 1, 0};

// The illuminance that the lights give the middle of a floor.
double lux_under(const Light& light, const Look& look = {}) {
    return pi * render(floor_scene(matte(1)), {.camera = from_above(4), .lights = shared({light}), .look = look}, small)
                    .centre()
                    .r;
}

FrameRequest unlit_request(const Camera& camera, const Look& look) {
    return {.camera = camera, .lights = shared({}), .look = look};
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

// Sums the shader's BRDF over a hemisphere of lights, so it checks the lobes against the table that scales them.
TEST(OpenPbr, WhiteMaterialsKeepTheirEnergy) {
    constexpr int count = 6000;
    Lights dome;
    for (int i = 0; i < count; ++i) {
        const double height = (i + 0.5) / count;
        const double turn = 2.39996323 * i;
        const double across = std::sqrt(1 - height * height);
        dome.push_back(
            point_light(1000.0 * glm::dvec3(across * std::cos(turn), height, across * std::sin(turn)), HUGE_VAL));
        dome.back().intensity_candela = static_cast<float>(1e6 * 2 * pi / count);
    }
    for (const float metalness : {0.0F, 1.0F}) {
        for (const float roughness : {0.35F, 0.6F, 1.0F}) {
            Material white = default_material();
            white.base_color = glm::vec3(1);
            white.base_metalness = metalness;
            white.specular_roughness = white.base_diffuse_roughness = roughness;
            Renderer renderer(*device(), floor_scene(white), make_feed(*device(), Route::cpu, nullptr),
                              {.size = {1, 1}});
            for (const double elevation : {20.0, 50.0, 85.0}) {
                const Camera camera =
                    look_at({5.0 * direction_at(0, elevation, up), {0, 0, 0}}, Lens::parallel(0.1), 0, {});
                const float albedo = render(renderer, {.camera = camera, .lights = shared(dome)}).centre().r;
                EXPECT_TRUE(albedo > 0.98 && albedo < 1.01) << albedo << " at metalness " << metalness << ", roughness "
                                                            << roughness << ", " << elevation << " degrees";
            }
        }
    }
}

TEST(OpenPbr, MatchesReferenceValuesForTheLayersItHas) {
    FROXEL_NEED_CORPUS();
    const auto lobes = nlohmann::json::parse(read_file(corpus_file("openpbr/lobe-values.json")));
    int checked = 0;
    for (const auto& [name, lobe] : lobes.items()) {
        nlohmann::json inputs = lobe["inputs"];
        Material material = default_material();
        const auto take = [&]<class Value>(const char* key, Value& value) {
            if (!inputs.contains(key)) return;
            if constexpr (std::is_same_v<Value, float>) {
                value = inputs[key];
            } else {
                value = std::bit_cast<Value>(inputs[key].get<std::array<float, 3>>());
            }
            inputs.erase(key);
        };
        take("base_color", material.base_color);
        take("base_metalness", material.base_metalness);
        take("base_diffuse_roughness", material.base_diffuse_roughness);
        take("specular_color", material.specular_color);
        take("specular_weight", material.specular_weight);
        take("specular_roughness", material.specular_roughness);
        take("specular_ior", material.specular_ior);
        if (!inputs.empty()) continue;

        Renderer renderer(*device(), floor_scene(material), make_feed(*device(), Route::cpu, nullptr),
                          {.size = {1, 1}});
        double error = 0;
        for (const std::array<double, 6> row : lobe["values"]) {
            const Camera camera =
                look_at({5.0 * direction_at(0, 90 - row[0], up), {0, 0, 0}, {0, 0, 1}}, Lens::parallel(0.1), 0, {});
            const Look look{
                .lighting = {.sun_diameter_degrees = 0, .unshadowed = {{direction_at(row[2], 90 - row[1], up)}}}};
            const glm::dvec3 got = render(renderer, unlit_request(camera, look)).centre();
            for (int channel = 0; channel < 3; ++channel)
                error += std::abs(got[channel] - row[3 + channel]) / (row[3 + channel] + 0.01);
        }
        EXPECT_LE(error / (3.0 * double(lobe["values"].size())), lobe["tolerance"].get<double>()) << name;
        ++checked;
    }
    EXPECT_GT(checked, 0);
}

TEST(Pcss, PenumbraIsAsWideAsUnderARealDisc) {
    constexpr double diameter_degrees = 5;
    for (const double height : {0.5, 2.0}) {
        Scene scene = floor_scene(matte(1), 3);
        place(scene, add_mesh(scene, make_square(), matte(1)), {-1.5, height, 0}, {1.5, 1, 3});
        const double wanted = 0.687 * 2 * height * std::tan(glm::radians(diameter_degrees / 2));
        const Camera under_the_edge = look_at({{0, 0.1, 0}, {0, 0, 0}, {0, 0, -1}}, Lens::parallel(4 * wanted), 0, {});
        const Look look{.lighting = {.sun = DistantLight{up}, .sun_diameter_degrees = diameter_degrees},
                        .debug_view = gpu::debug_shadow};
        const Nits picture = render(scene, unlit_request(under_the_edge, look), {200, 200});
        int partly_lit_columns = 0;
        for (int x = 0; x < 200; ++x) {
            double lit = 0;
            for (int y = 0; y < 200; ++y) lit += picture.at(x, y).r / 200;
            partly_lit_columns += lit > 0.1 && lit < 0.9 ? 1 : 0;
        }
        EXPECT_NEAR(partly_lit_columns, 50, 0.15 * 50) << height;
        EXPECT_EQ(picture.at(0, 100).r, 0);
        EXPECT_EQ(picture.at(199, 100).r, 1);
    }
}

TEST(Pcss, GrazingSunLeavesNoAcne) {
    const Look look{.lighting = {.sun = DistantLight{direction_at(30, 5, up)}, .sun_diameter_degrees = 3},
                    .debug_view = gpu::debug_shadow};
    EXPECT_GT(render(floor_scene(matte(1)), unlit_request(from_above(15), look), {128, 128}).mean(), 0.999);
}

TEST(AmbientOcclusion, IsOpenOnAPlaneAndHalfAtTheFootOfAWall) {
    const Camera camera = look_at({{0, 4, 4}, {0, 0, 0}}, Lens::perspective(40), 0.1, {});
    const FrameRequest request = unlit_request(camera, {.debug_view = gpu::debug_ao});
    Scene scene = floor_scene(matte(1));
    EXPECT_GT(render(scene, request, {400, 400}).mean(), 0.98);
    place(scene, add_mesh(scene, make_cube(), matte(1)), {0, 0, -1}, {10, 5, 1});
    const Nits picture = render(scene, request, {400, 400});
    double foot = 0;
    for (int x = 150; x < 250; ++x) foot += picture.at(x, 200).r / 100;
    EXPECT_NEAR(foot, 0.5, 0.1);
    EXPECT_GT(picture.at(200, 380).r, 0.98);
}

TEST(AmbientOcclusion, LeavesLocalLightsAlone) {
    Scene scene = floor_scene(matte(1));
    place(scene, add_mesh(scene, make_cube(), matte(1)), {0, 0, 0}, glm::dvec3(1));
    FrameRequest request{.camera = look_at({{3, 4, 4}, {0, 0, 0}}, Lens::perspective(40), 0.1, {}),
                         .lights = shared({point_light({2, 3, 2}, 20)})};
    request.look.lighting.sky_nits = glm::vec3(1e-9F);
    const Nits occluded = render(scene, request, small);
    request.look.ambient_occlusion = false;
    EXPECT_TRUE(are_alike(occluded, render(scene, request, small)));
}

}  // namespace
}  // namespace froxel::test
