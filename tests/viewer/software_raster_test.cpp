// Points and triangles that are drawn in compute shaders.
#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "base/random.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/formats/scans/cloud.hpp"
#include "scene/lights/scatter.hpp"
#include "scene/shapes.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 size(160, 120);

double share_unlike(const Nits& got, const Nits& wanted, double tolerance) {
    const double limit = tolerance * wanted.mean();
    double unlike = 0;
    for (std::size_t i = 0; i < got.pixels.size(); ++i)
        unlike += distance(glm::vec3(got.pixels[i]), glm::vec3(wanted.pixels[i])) > limit ||
                          got.pixels[i].a != wanted.pixels[i].a
                      ? 1
                      : 0;
    return unlike / double(got.pixels.size());
}

Camera looking_from(const glm::dvec3& position) {
    return look_at({position, {0, 0.5, 0}}, Lens::perspective(60), 0.01, {});
}

// A square from -2 to 2 at y = 0, under one from -0.5 to 0.5 at y = 1.
Scene cloud_of_squares(std::size_t count) {
    Random random(count);
    CloudPoints points(count);
    for (std::size_t i = 0; i < count; ++i) {
        const glm::vec3 place(random.unit() - 0.5, 0, random.unit() - 0.5);
        points[i] = {i % 17 == 0 ? place + glm::vec3(0, 1, 0) : 4.0F * place, 0xffffffU, 0};
    }
    Scene scene = cloud_scene(std::move(points), {0, 0, 0}, CloudColor::rgb);
    finish_clouds(scene);
    scene.materials = {matte(0.5)};
    return scene;
}

TEST(SoftwareRaster, LookAsTheRasteriserDrawsThem) {
    Scene few = floor_scene(matte(0.5));
    const std::uint32_t ball = add_mesh(few, make_sphere(64), matte(0.7F));
    place(few, ball, {0, 1, 0}, {-1, 1, 0.6});
    place(few, ball, {0, -10.5, 0}, glm::dvec3(10.6));
    Scene many = few;  // Hidden within the first ball.
    while (many.triangle_count() < 600'000) place(many, ball, {0, 1, 0}, glm::dvec3(0.01));
    Light lamp = point_light({2, 3, 1}, 9);
    lamp.intensity_candela = 20;
    Renderer plain = renderer_of(few, {size});
    Renderer software = renderer_of(many, {size});
    for (const glm::dvec3 position : {glm::dvec3(3, 4, 9), glm::dvec3(0, 1.1, 0.62), glm::dvec3(0.9, 0.09, 0)}) {
        for (const ShadingPath path : {ShadingPath::forward, ShadingPath::resolve}) {
            const FrameRequest request{.camera = looking_from(position),
                                       .lights = shared({lamp}),
                                       .look = {.lighting = default_rig(up), .shadowed_lamps = 1, .path = path},
                                       .measure = Measure::times};
            const Nits wanted = render(plain, request);
            software.submit({&request, 1});
            const Picture picture = software.take();
            EXPECT_LT(share_unlike(Nits(picture), wanted, 0.05), 0.004) << position.x;
            EXPECT_TRUE(picture.pass_us.contains("dense"));
        }
    }
}

TEST(Clouds, ShowThroughABlendedPane) {
    Scene scene = cloud_of_squares(100'000);
    const FrameRequest request = unlit_request(from_above(4), {.lighting = uniform_lighting()});
    const float bare = render(scene, request, size).centre().g;
    Material veil = matte(0);
    veil.inputs.geometry_opacity = 0.25F;
    veil.flags = gpu::material_blended;
    place(scene, add_mesh(scene, make_square(), veil), 2.0 * up, glm::dvec3(5));
    EXPECT_GT(bare, 0.1);
    EXPECT_NEAR(render(scene, request, size).centre().g / bare, 0.75, 0.02);
}

TEST(Clouds, HaveNoHolesFromNearOrFar) {
    Renderer renderer = renderer_of(cloud_of_squares(400'000), {size});
    const Look look{.lighting = uniform_lighting(), .has_background = false};
    for (const Camera& camera : {from_above(2.8), from_above(0.5), from_above(0.02),
                                 look_at({{1.2, 0.02, 0}, {1.21, 0, 0}}, Lens::perspective(60), 1e-3, {})}) {
        const Nits picture = render(renderer, unlit_request(camera, look));
        EXPECT_LT(std::ranges::count(picture.pixels, 0.0F, &glm::vec4::a), size.x * size.y / 500);
    }
}

TEST(Clouds, TakeLightsShadowsAndOcclusionAsMeshesDo) {
    Scene meshes = floor_scene(matte(0.5), 2);
    place(meshes, 0, {0, 1, 0}, glm::dvec3(0.5));
    const Scene cloud = cloud_of_squares(300'000);
    Lights lights = scatter_lights(meshes, {.count = 40, .overlap = 3});
    lights.push_back(point_light({-1, 2.5, 0}, 8));
    lights.back().intensity_candela = 20;
    const FrameRequest request{.camera = looking_from({1, 4, 3}),
                               .lights = shared(lights),
                               .look = {.lighting = default_rig(up), .shadowed_lamps = 1, .samples = 4}};
    Nits wanted = render(meshes, request, size);
    const Nits got = render(cloud, request, size);
    EXPECT_LT(share_unlike(got, wanted, 0.25), 0.04);
    FrameRequest unshadowed = request;
    unshadowed.look.shadowed_lamps = 0;
    EXPECT_GT(share_unlike(render(cloud, unshadowed, size), got, 0.25), 0.03)
        << "or the first check would not see a lost shadow";
    EXPECT_NEAR(scatter_lights(cloud, {.count = 500}).at(0).range / scatter_lights(meshes, {.count = 500}).at(0).range,
                1, 0.1);
}

TEST(Poses, MoveAnInstanceAndItsShadow) {
    Scene scene = floor_scene(matte(0.5), 4);
    place(scene, add_mesh(scene, make_cube(), matte(0.7F)), {-2, 1, 0}, glm::dvec3(0.5));
    Renderer renderer = renderer_of(scene, {size});
    FrameRequest request = unlit_request(from_above(8), {.lighting = default_rig(up)});
    const Nits before = render(renderer, request);
    scene.instances[1].world_from_mesh = translate(glm::dmat4(1), {3, 0, 1}) * scene.instances[1].world_from_mesh;
    const Nits wanted = render(scene, request, size);
    request.poses = {{1, scene.instances[1].world_from_mesh}};
    EXPECT_TRUE(are_alike(render(renderer, request), wanted));
    EXPECT_FALSE(are_alike(before, wanted));
}

TEST(Textures, OneTooLargeForTheDeviceIsScaledDown) {
    Scene scene = floor_scene(matte(1));
    const int width = static_cast<int>(device()->adapter().limits.maxImageDimension2D) + 2;
    scene.images.push_back({.size = {width, 2}, .rgba = std::vector<std::uint8_t>(std::size_t{8} * width, 51)});
    scene.textures.emplace_back();
    scene.materials[0].textures.base_color.texture = 0;
    EXPECT_NEAR(render(scene, unlit_request(from_above(4), {.lighting = uniform_lighting()}), {8, 8}).centre().g, 0.2,
                0.01);
    EXPECT_EQ(shrunk({.size = {2, 1}, .rgba = {0, 0, 0, 0, 255, 255, 255, 255}}, 2, true).rgba,
              (std::vector<std::uint8_t>{188, 188, 188, 128}));
}

}  // namespace
}  // namespace froxel::test
