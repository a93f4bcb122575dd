#include "scene/shapes.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"
#include "viewer/frame_setup.hpp"
#include "viewer/shadows/cascades.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 size{200, 200};

Look under_sun(const glm::dvec3& toward, double diameter_degrees) {
    return {.lighting = {.sun = DistantLight{toward}, .sun_diameter_degrees = diameter_degrees},
            .debug_view = gpu::debug_shadow};
}

// A floor, and at a height a roof over all that has x < 0.
Scene half_roofed(double height, double half_size) {
    Scene scene = floor_scene(matte(1), half_size);
    place(scene, add_mesh(scene, make_square(), matte(1)), {-half_size / 2, height, 0}, {half_size / 2, 1, half_size});
    return scene;
}

// From below the roof, on a strip of floor this wide.
Camera under_the_edge(double width, bool is_parallel) {
    const double height = 0.05;
    const Lens lens =
        is_parallel ? Lens::parallel(width) : Lens::perspective(2 * glm::degrees(std::atan(width / 2 / height)));
    return look_at({{0, height, 0}, {0, 0, 0}, {0, 0, -1}}, lens, is_parallel ? 0 : height / 10, {});
}

// In pixels, from 10% to 90% lit.
double penumbra_of(const Nits& picture) {
    std::vector<double> lit(size.x);
    for (int i = 0; i < size.x * size.y; ++i) lit[i % size.x] += picture.pixels[i].r / size.y;
    EXPECT_LT(lit.front(), 0.01);
    EXPECT_GT(lit.back(), 0.99);
    const auto crossing = [&](double level) {
        const auto above =
            std::ranges::find_if(lit.begin() + 1, lit.end() - 1, [&](double each) { return each > level; });
        return double(above - lit.begin()) - (*above - level) / (*above - above[-1]);
    };
    return crossing(0.9) - crossing(0.1);
}

TEST(SunShadow, PenumbraIsAsWideAsUnderARealDisc) {
    for (const double height : {0.1, 1.0, 10.0}) {
        Renderer renderer = renderer_of(half_roofed(height, 40), {.size = size});
        for (const double diameter_degrees : {0.53, 5.0}) {
            const double wanted = 0.687 * 2 * height * std::tan(glm::radians(diameter_degrees / 2));
            for (const double pixels : {4.0, 12.0, 50.0}) {
                for (const bool is_parallel : {true, false}) {
                    const double width = wanted * size.x / pixels;
                    if (!is_parallel && width > 0.15) continue;  // Too wide a view from so near.
                    const Nits picture = render(
                        renderer, unlit_request(under_the_edge(width, is_parallel), under_sun(up, diameter_degrees)));
                    EXPECT_NEAR(penumbra_of(picture) / pixels, 1, 0.15)
                        << height << " m, " << diameter_degrees << " degrees, " << pixels << " pixels, parallel "
                        << is_parallel;
                }
            }
        }
    }
}

TEST(SunShadow, GrazingSunLeavesNoAcne) {
    Renderer renderer = renderer_of(floor_scene(matte(1), 100), {.size = size});
    for (const Camera& camera : {from_above(15), look_at({{0, 1.7, 0}, {5, 0, 3}}, Lens::perspective(60), 0.05, {})}) {
        for (const double diameter_degrees : {0.53, 3.0})
            EXPECT_GT(
                render(renderer, unlit_request(camera, under_sun(direction_at(30, 5, up), diameter_degrees))).mean(),
                0.9999);
    }
}

TEST(SunShadow, HasNoGapAtTheFootOfAThinTallWall) {
    Scene scene = floor_scene(matte(1), 40);
    place(scene, add_mesh(scene, make_cube(), matte(1)), {-0.01, 5, 0}, {0.01, 5, 3});
    const Camera camera = look_at({{0.5, 0.2, 0}, {0.5, 0, 0}, {0, 0, -1}}, Lens::parallel(1), 0, {});
    for (const double elevation : {10.0, 45.0, 75.0})
        EXPECT_EQ(render(scene, unlit_request(camera, under_sun(direction_at(180, elevation, up), 3)), size).mean(), 0)
            << elevation;
}

TEST(SunShadow, CascadesMostlyStayAsTheyAreWhileTheCameraWalksAndTurns) {
    const Bounds scene{{-200, 0, -200}, {200, 30, 200}};
    std::vector<MapLayer> before;
    int drawn = 0;
    for (int frame = 0; frame < 300; ++frame) {
        const glm::dvec3 eye(0.03 * frame, 1.7, 0);
        const Camera camera = look_at({eye, eye + direction_at(0.3 * frame, -5, up)}, Lens::perspective(60), 0.1, {});
        const FroxelGrid grid = grid_for_scene(camera, {1920, 1080}, {}, 0, scene);
        const std::vector<MapLayer> layers = sun_cascades(direction_at(30, 40, up), scene, scene, grid).layers;
        EXPECT_GE(layers.size(), 4);
        for (const MapLayer& layer : layers) drawn += std::ranges::find(before, layer) == before.end() ? 1 : 0;
        before = layers;
    }
    EXPECT_LT(drawn, 60);
}

TEST(SunShadow, CachedMapsGiveThePictureThatNewOnesDo) {
    Scene scene = floor_scene(matte(1), 60);
    const std::uint32_t post = add_mesh(scene, make_cube(), matte(1));
    for (int i = 0; i < 30; ++i) place(scene, post, {2 * i - 20, 1, i % 3 - 1}, {0.1, 1, 0.1});
    const auto request_at = [](int step) {
        return unlit_request(look_at({{step - 10, 1.5, 3}, {step - 6, 0, 0}}, Lens::perspective(60), 0.05, {}),
                             under_sun(direction_at(step < 6 ? 40 : 100, 35, up), 1));
    };
    Renderer renderer = renderer_of(scene, {.size = size});
    for (int step = 0; step < 11; ++step) render(renderer, request_at(step));
    const Nits cached = render(renderer, request_at(11));
    EXPECT_LT(cached.mean(), 0.99);
    EXPECT_NEAR(cached.mean(), render(scene, request_at(11), size).mean(), 1e-5);
}

TEST(LampShadow, PenumbraIsAsWideAsUnderARealBallForPointsAndSpots) {
    constexpr double radius = 0.15;
    const double wanted = 0.687 * 2 * radius * 1 / (3 - 1);
    const Look look{.shadowed_lamps = 1, .lamp_radius = radius, .debug_view = gpu::debug_shadow};
    for (const Light& light : {point_light({0, 3, 0}, 10), spot_light({0, 3, 0}, 10, {0.1, -1, 0}, 30),
                               spot_light({0, 3, 0}, 10, {1, -1, 0}, 100)}) {
        const FrameRequest request{.camera = under_the_edge(5 * wanted, true), .lights = shared({light}), .look = look};
        EXPECT_NEAR(penumbra_of(render(half_roofed(1, 10), request, size)) / (size.x / 5.0), 1, 0.15)
            << light.outer_degrees;
    }
}

TEST(LampShadow, LeavesNoAcneInARoomAndHoldsLightIn) {
    Scene scene = floor_scene(matte(1));
    Material wall = matte(1);
    wall.flags = gpu::material_two_sided;
    place(scene, add_mesh(scene, make_cube(), wall), {0, 1.01, 0}, {3, 1, 2}, 0.3);
    Renderer renderer = renderer_of(scene, {.size = size});
    FrameRequest request{.camera = look_at({{2, 1, 0}, {-3, 0.8, 0.5}}, Lens::perspective(100), 0.05, {}),
                         .lights = shared({point_light({0.5, 0.2, 0.4}, 20)})};
    const Nits unshadowed = render(renderer, request);
    request.look.shadowed_lamps = 16;
    const Nits shadowed = render(renderer, request);
    EXPECT_GT(shadowed.mean() / unshadowed.mean(), 0.999) << "only a texel's width in the corners may be darker";
    request.camera = from_above(15);
    const double leaked = render(renderer, request).mean();
    request.lights = shared({{.position = {0.5, 0.2, 0.4}, .range = 20, .shadow = false}});
    EXPECT_LT(leaked, 0.05 * render(renderer, request).mean());
}

TEST(LampShadow, TheSixteenNearestHaveOneAndNoneComesOrGoesAtOnce) {
    Lights street;
    for (int i = 0; i < 100; ++i) street.push_back(point_light({2 * i, 3, 0.01 * i}, 6));
    const LightSummary lights = summarise_lights(shared(street));
    const Bounds scene{{-10, 0, -10}, {210, 5, 10}};
    std::vector<float> before;
    for (int step = 0; step < 2000; ++step) {
        const glm::dvec3 eye(0.01 * step, 1.7, 0);
        const Camera camera = look_at({eye, eye + glm::dvec3(1, 0, 0)}, Lens::perspective(60), 0.1, {});
        const Frustum frustum(clip_from_eye(grid_for_scene(camera, size, {}, 0, scene), scene), eye);
        std::vector<float> strengths(street.size());
        for (const gpu::ShadowCaster& caster :
             choose_casters(lights, {.shadowed_lamps = 16}, {frustum, eye, scene}).casters)
            strengths[caster.light] = caster.strength;
        EXPECT_EQ(std::ranges::count(strengths, 1.0F), 16);
        EXPECT_EQ(strengths[step / 200 + 1], 1);
        // Those behind the camera light nothing that it sees by the time they go.
        for (std::size_t i = step / 200; i < before.size(); ++i) ASSERT_NEAR(strengths[i], before[i], 0.1) << step;
        before = strengths;
    }
}

}  // namespace
}  // namespace froxel::test
