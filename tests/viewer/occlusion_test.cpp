#include "scene/shapes.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 size{400, 400};

Nits occlusion_of(const Scene& scene, Occlusion kind) {
    const Camera camera = look_at({{0, 4, 4}, {0, 0, 0}}, Lens::perspective(40), 0.1, {});
    return render(scene, unlit_request(camera, {.occlusion = kind, .debug_view = gpu::debug_ao}), size);
}

TEST(AmbientOcclusion, IsOpenOnAPlaneAndHalfAtTheFootOfAWall) {
    for (const Occlusion kind : {Occlusion::screen, Occlusion::height}) {
        Scene scene = floor_scene(matte(1));
        EXPECT_GT(occlusion_of(scene, kind).mean(), 0.98);
        place(scene, add_mesh(scene, make_cube(), matte(1)), {0, 0, -1}, {10, 5, 1});
        const Nits picture = occlusion_of(scene, kind);
        double foot = 0;
        for (int x = 150; x < 250; ++x) foot += picture.at(x, 200).r / 100;
        EXPECT_NEAR(foot, 0.5, 0.1) << int(kind);
        EXPECT_GT(picture.at(200, 380).r, 0.98);
    }
}

TEST(AmbientOcclusion, ScreenIsOpenUnderAHighCeilingWhereHeightIsNot) {
    Scene scene = floor_scene(matte(1));
    place(scene, add_mesh(scene, make_cube(), matte(1)), {0, 6, 0}, {10, 0.1, 10});
    EXPECT_GT(occlusion_of(scene, Occlusion::screen).mean(), 0.98);
    EXPECT_LT(occlusion_of(scene, Occlusion::height).mean(), 0.5);
}

TEST(AmbientOcclusion, DimsAmbientAndRimLightAlone) {
    Scene scene = floor_scene(matte(0.5F));
    place(scene, add_mesh(scene, make_cube(), matte(0.5F)), {0, 0, 0}, glm::dvec3(1));
    Renderer renderer = renderer_of(scene, {.size = {64, 64}});
    const auto share_left = [&](const Lighting& lighting, const Lights& lights) {
        FrameRequest request{.camera = look_at({{3, 4, 4}, {0, 0, 0}}, Lens::perspective(40), 0.1, {}),
                             .lights = shared(lights),
                             .look = {.lighting = lighting}};
        const double occluded = render(renderer, request).mean();
        request.look.occlusion = Occlusion::off;
        return occluded / render(renderer, request).mean();
    };
    Lighting lighting = uniform_lighting();
    EXPECT_LT(share_left(lighting, {}), 0.995);
    EXPECT_LT(share_left({.rim = DistantLight{up}}, {}), 0.995);
    lighting.environment_scale = glm::vec3(1e-9F);
    lighting.sun = DistantLight{up};
    EXPECT_NEAR(share_left(lighting, {point_light({2, 3, 2}, 20)}), 1, 1e-6);
}

}  // namespace
}  // namespace froxel::test
