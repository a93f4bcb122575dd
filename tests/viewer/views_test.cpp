// What the window asks of a renderer besides a picture: probes, debug views, glowing lights and edited materials.
#include <algorithm>

#include "scene/formats/scans/cloud.hpp"
#include "scene/shapes.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"
#include "window/frame_times.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 size(64, 64);

FrameRequest lit_request(const Look& look) {
    return {.camera = from_above(8),
            .lights = shared({point_light({-3, 0.5, 0}, 1), point_light({2, 1, 0}, 2), point_light({2, 1, 0}, 1.5)}),
            .grid = {.tiles = {4, 4}, .slices = 1},
            .look = look};
}

TEST(Probe, TellsAPixelsPointMaterialAndList) {
    Scene scene = floor_scene(matte(0.5));
    place(scene, add_mesh(scene, make_cube(), matte(0.2F)), {2, 0, 0}, glm::dvec3(0.5));
    Renderer renderer = renderer_of(scene, {size});
    FrameRequest request = lit_request({});
    request.probe = {48, 32};
    renderer.submit({&request, 1});
    const gpu::Probe probe = renderer.take().feedback.probe;
    EXPECT_EQ(probe.material_index, 1);
    EXPECT_NEAR(distance(request.camera.eye() + glm::dvec3(probe.from_eye), {2.0625, 0.5, 0.0625}), 0, 1e-4);
    EXPECT_EQ(probe.cell, glm::ivec3(3, 2, 0));
    EXPECT_EQ(probe.listed, 2);
    EXPECT_EQ(glm::uvec2(probe.lights[0], probe.lights[1]), glm::uvec2(1, 2));
}

TEST(Probe, TellsACloudsPointAloneOrBesideAMesh) {
    CloudPoints points;
    for (int i = 0; i < 80 * 80; ++i)
        points.push_back({glm::vec3(glm::ivec3(i % 80 - 40, 5, i / 80 - 40)) / 10.0F, 0xffffffU, 0});
    Scene cloud = cloud_scene(points, glm::dvec3(0), CloudColor::rgb);
    finish_clouds(cloud);
    Scene mixed = floor_scene(matte(0.5));
    mixed.merge(cloud);
    for (const Scene& scene : {cloud, mixed}) {
        Renderer renderer = renderer_of(scene, {size});
        FrameRequest request = lit_request({});
        request.probe = {48, 32};
        renderer.submit({&request, 1});
        const gpu::Probe probe = renderer.take().feedback.probe;
        EXPECT_EQ(probe.material_index, scene.materials.size() - 1);
        EXPECT_NEAR(distance(request.camera.eye() + glm::dvec3(probe.from_eye), {2.0625, 0.5, 0.0625}), 0, 1e-3);
        EXPECT_GT(probe.normal.y, 0.99);
        EXPECT_EQ(probe.listed, 2);
    }
}

TEST(FrameTimes, CountOnlySinceTheLastChange) {
    FrameTimes times;
    for (int i = 0; i < 200; ++i) times.add({{"binning", 900}, {"ao", 5}});
    times.outdate();
    EXPECT_EQ(times.medians(), PassTimes());
    times.add({{"binning", 70}});
    EXPECT_EQ(times.medians(), (PassTimes{{"binning", 70}}));
    EXPECT_FALSE(times.is_settled());
    for (const double microseconds : {20, 21}) times.add({{"binning", microseconds}});
    EXPECT_EQ(times.medians(), (PassTimes{{"binning", 21}}));
    EXPECT_TRUE(times.is_settled());
}

TEST(DebugViews, TheDifferenceShowsOnlyALightThatTheListsLack) {
    const Scene scene = floor_scene(matte(0.5));
    FrameRequest request = lit_request({.debug_view = gpu::debug_difference});
    const double lit = render(scene, lit_request({}), size).mean();
    EXPECT_LT(render(scene, request, size).mean(), 1e-5 * lit);
    Camera bounded = request.camera;
    bounded.far = 100;
    request.stored = std::make_shared<CapturedFrame>(FroxelGrid(bounded, size, {.tiles = {1, 1}, .slices = 1}).edges(),
                                                     LightLists{{0, 2}, {1, 2}});
    const Nits difference = render(scene, request, size);
    EXPECT_GT(difference.at(8, 32).g, lit);
    EXPECT_LT(difference.at(48, 32).g, 1e-5 * lit);
}

TEST(DebugViews, ShowAMaterialsInputs) {
    Material material = matte(0.5);
    material.inputs.specular_roughness = 0.25;
    material.inputs.base_metalness = 0.75;
    for (const auto& [view, wanted] :
         {std::pair(gpu::debug_roughness, 0.25), {gpu::debug_metalness, 0.75}, {gpu::debug_base_color, 0.735}})
        EXPECT_NEAR(render(floor_scene(material), lit_request({.debug_view = view}), size).centre().g, wanted, 1e-3);
}

TEST(Glow, ShowsItsShareOfALightThatIsNotHidden) {
    const auto glow_candela = [](double height) {
        FrameRequest request{.camera = from_above(1),
                             .lights = shared({point_light({0, height, 0}, 3)}),
                             .look = {.lamp_radius = 0.1, .glow = 0.5}};
        const Nits picture = render(floor_scene(matte(0)), request, size);
        double sum = 0;
        for (const glm::vec4& pixel : picture.pixels) sum += pixel.g;
        return sum / double(picture.pixels.size());  // The picture shows one square metre.
    };
    EXPECT_NEAR(glow_candela(0.5), 0.5, 0.01);
    EXPECT_EQ(glow_candela(-0.5), 0);
}

TEST(Renderer, TakesEditedMaterials) {
    Scene scene = floor_scene(matte(0.5));
    place(scene, add_mesh(scene, make_sphere(16), matte(0.2F)), {0, 2, 0}, glm::dvec3(1.5));
    Renderer renderer = renderer_of(scene, {size});
    const FrameRequest request = lit_request({.lighting = default_rig(up)});
    const Nits before = render(renderer, request);
    scene.materials[1].inputs.transmission_weight = 1;
    renderer.update_materials(scene);
    renderer.warm_up();
    EXPECT_TRUE(are_alike(render(renderer, request), render(scene, request, size)));
    EXPECT_FALSE(are_alike(render(renderer, request), before));
}

}  // namespace
}  // namespace froxel::test
