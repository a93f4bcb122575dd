// Binned shading against shading with every light, through each way that lists reach the shader.
#include <numbers>
#include <thread>

#include "builder/rivals/registry.hpp"
#include "scene/formats/read_scene.hpp"
#include "scene/framing.hpp"
#include "scene/lights/scatter.hpp"
#include "scene/shapes.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 size{101, 67};
constexpr std::size_t path_frames = 300;

// A floor, a ball, a block and a pane of tinted glass.
Scene yard() {
    Scene scene = floor_scene(default_material());
    Material glass = default_material();
    glass.flags = gpu::material_blended | gpu::material_two_sided;
    glass.inputs.geometry_opacity = 0.4F;
    place(scene, add_mesh(scene, make_sphere(16), default_material()), {2, 2, 0}, glm::dvec3(2));
    place(scene, add_mesh(scene, make_cube(), matte(0.7F)), {-4, 1, 2}, {1, 3, 2});
    place(scene, add_mesh(scene, make_square(), glass), {0, 1, 5}, glm::dvec3(2));
    return scene;
}

// Every frame has other lights, and three times along the path they become far more or far larger.
FrameRequest frame_at(std::size_t frame) {
    const std::size_t stage = 4 * frame / path_frames;
    Random random(frame);
    Lights lights(std::array{40, 200, 1200, 4500}[stage]);
    for (Light& light : lights) {
        const double range = std::array{3.0, 9.0, 5.0, 1.5}[stage] * random.between(0.5, 1.5);
        light = point_light(random.in_box({-10, 0.2, -10}, {10, 4, 10}), range);
        if (frame % 2 == 1 && random.below(2) == 0)
            light = spot_light(light.position, range, random.direction(), float(random.between(2, 170)));
        light.color = lamp_color(random.unit());
    }
    const double angle = 0.05 * double(frame);
    const Pose pose{.position = {12 * std::sin(angle), 5 + 3 * std::sin(3 * angle), 12 * std::cos(angle)},
                    .target = {0, 0, 0}};
    return {.camera = frame % 7 == 3 ? look_at(pose, Lens::parallel(15), -20, {})
                                     : look_at(pose, Lens::perspective(55), 0.1, {}),
            .lights = shared(std::move(lights)),
            .grid = GridSpec::parse(frame % 3 == 0 ? "auto"
                                    : stage == 2   ? "40x30x32"
                                                   : "16x9x24"),
            .look = {.path = frame % 5 < 2 ? ShadingPath::resolve : ShadingPath::forward}};
}

Renderer yard_renderer(Route route, const Method* method, const FeedOptions& options = {}) {
    return {*device(), yard(), make_feed(*device(), route, method, options), {.size = size}};
}

const Nits& with_every_light(std::size_t frame) {
    static const std::vector<Nits> pictures = [] {
        std::vector<Nits> all;
        yard_renderer(Route::cpu, nullptr)
            .stream(path_frames, frame_at,
                    [&](std::size_t /*frame*/, const Picture& picture) { all.emplace_back(picture); });
        return all;
    }();
    return pictures[frame];
}

// Returns how many frames had to be done again.
int expect_path(Renderer renderer, std::size_t step) {
    int redone = 0;
    renderer.stream(
        path_frames / step, [&](std::size_t i) { return frame_at(i * step); },
        [&](std::size_t i, const Picture& picture) {
            EXPECT_TRUE(are_alike(Nits(picture), with_every_light(i * step))) << "frame " << i * step;
            redone += picture.attempts > 1 ? 1 : 0;
        });
    return redone;
}

class Frames : public EveryRoute {};
FROXEL_ON_EVERY_ROUTE(Frames);

TEST_P(Frames, ThreeHundredInFlightLackNoLightWhileBuffersGrow) {
    const int redone = expect_path(yard_renderer(GetParam(), &froxel_method()), 1);
    EXPECT_LT(redone, 30) << "headroom should make growing rare";
    if (GetParam() != Route::cpu) {
        EXPECT_GE(redone, 2) << "the path must make the buffers grow";
    }
}

TEST_P(Frames, VisibleCellsLackNoLightOnOpaqueOrTransparentThings) {
    Renderer renderer = yard_renderer(GetParam(), &froxel_method());
    const auto request_at = [](std::size_t frame, bool is_visible) {
        FrameRequest request = frame_at(frame);
        request.look.has_visible_cells = is_visible;
        request.measure = Measure::times_and_lights;
        return request;
    };
    if (GetParam() == Route::cuda || GetParam() == Route::cpu) {
        EXPECT_THAT(error_of([&] { render(renderer, request_at(0, true)); }), HasSubstr("--backend vulkan"));
        return;
    }
    std::array<double, 2> listed{};
    for (std::size_t frame = 0; frame < path_frames; frame += 9) {
        for (const bool is_visible : {false, true}) {
            renderer.submit(std::array{request_at(frame, is_visible)});
            const Picture picture = renderer.take();
            EXPECT_TRUE(are_alike(Nits(picture), with_every_light(frame))) << "frame " << frame;
            EXPECT_EQ(picture.has_visible_cells, is_visible) << "frame " << frame;
            listed[is_visible ? 1 : 0] += picture.feedback.lights_listed;
        }
    }
    EXPECT_LT(listed[1], 0.95 * listed[0]);
}

TEST_P(Frames, OneWhosePointsMissTheirDepthsIsDoneAgainWithAllCells) {
    Renderer renderer = yard_renderer(GetParam(), &froxel_method());
    FrameRequest request = frame_at(1);
    request.depths = std::make_shared<const CellDepths>(16 * 9 * 24, gpu::DepthRange{0, 9});
    renderer.submit({&request, 1});
    const Picture picture = renderer.take();
    EXPECT_FALSE(picture.has_visible_cells);
    EXPECT_TRUE(are_alike(Nits(picture), with_every_light(1)));
}

// The CPU's lists always fit, so its frames are never done again.
TEST_P(Frames, TemporalOnesKeepTheirHistoryWhenDoneAgain) {
    if (GetParam() == Route::cpu) GTEST_SKIP() << "it is the reference";
    const auto request_at = [](std::size_t i) {
        FrameRequest request = frame_at(i < 7 ? 0 : 200);
        request.camera = frame_at(0).camera;
        request.look.is_temporal = true;
        return request;
    };
    std::vector<Nits> wanted;
    yard_renderer(Route::cpu, &froxel_method())
        .stream(16, request_at, [&](std::size_t /*frame*/, const Picture& picture) { wanted.emplace_back(picture); });
    int redone = 0;
    yard_renderer(GetParam(), &froxel_method(), {.slots = 4})
        .stream(wanted.size(), request_at, [&](std::size_t i, const Picture& picture) {
            EXPECT_TRUE(are_alike(Nits(picture), wanted[i])) << "frame " << i;
            redone += i > 0 && picture.attempts > 1 ? 1 : 0;
        });
    EXPECT_GT(redone, 0) << "the buffers must grow";
}

TEST_P(Frames, ManyShareOneHandOver) { expect_path(yard_renderer(GetParam(), &froxel_method(), {.slots = 8}), 7); }

TEST_P(Frames, ListsLongerThanOneSubmissionAreShadedWhole) {
    Renderer renderer(*device(), yard(), make_feed(*device(), GetParam(), &froxel_method()), {.size = {16, 12}});
    const std::size_t count = 2 * renderer.light_budget() + 100;
    FrameRequest request = frame_at(0);
    request.look.lighting = default_rig(up);
    Light light = point_light({0, 6, 3}, 40);
    light.intensity_candela = 300;
    request.lights = shared({light});
    const Nits one = render(renderer, request);
    light.intensity_candela /= float(count);
    request.lights = shared(Lights(count, light));
    EXPECT_TRUE(are_alike(render(renderer, request), one));
    renderer.set_feed(make_feed(*device(), GetParam(), nullptr));
    EXPECT_TRUE(are_alike(render(renderer, request), one));
}

TEST_P(Frames, LightsThatTheDeviceMovesAreWhereTheHostSays) {
    Renderer renderer = yard_renderer(GetParam(), &froxel_method());
    FrameRequest request = frame_at(81);
    const Nits at_rest = render(renderer, request);
    for (const double seconds : {0.0, 1e6 + 0.3}) {
        FrameRequest placed = request;
        Lights moved = *request.lights;
        const LightGeometry geometry =
            moved_geometry(pack_geometry(moved, glm::dvec3(0)), glm::dvec3(0), {seconds, 50});
        EXPECT_EQ(geometry.spheres[49].position, glm::vec3(moved[49].position));
        for (std::size_t i = 0; i < moved.size(); ++i) moved[i].position = geometry.spheres[i].position;
        placed.lights = shared(moved);
        placed.motion.reset();
        request.motion = {seconds, 50};
        const Nits picture = render(renderer, request);
        EXPECT_TRUE(are_alike(picture, render(renderer, placed)));
        EXPECT_FALSE(are_alike(picture, at_rest));
    }
}

TEST_P(Frames, ChessBoardWithTenThousandLights) {
    FROXEL_NEED_CORPUS();
    const Scene scene = read_scene(corpus_file("scenes/chess-board/chess-board.glb"));
    const glm::ivec2 picture =
        device()->adapter().type == VK_PHYSICAL_DEVICE_TYPE_CPU ? glm::ivec2(192, 108) : glm::ivec2(1920, 1080);
    const FrameRequest request{.camera = framing_camera(scene, {0, 1, 0}, picture),
                               .lights = shared(scatter_lights(scene, {.count = 10000}))};
    Renderer renderer(*device(), scene, make_feed(*device(), GetParam(), &froxel_method()), {.size = picture});
    const Nits binned = render(renderer, request);
    renderer.set_feed(make_feed(*device(), Route::cpu, nullptr));
    EXPECT_TRUE(are_alike(binned, render(renderer, request)));
}

// A right picture proves little while CUDA happens to finish first.
TEST(ExternalHandOver, VulkanWaitsForASlowProducer) {
    if (const std::string why = why_unavailable(Route::cuda); !why.empty()) GTEST_SKIP() << why;
    Method slowed = froxel_method();
    slowed.add_steps = [](Plan& plan, const gpu::BinJob& job) {
        plan.call([](cudaStream_t stream) {
            cuda::check(cudaLaunchHostFunc(
                            stream, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }, nullptr),
                        "stalling");
        });
        froxel_method().add_steps(plan, job);
    };
    expect_path(yard_renderer(Route::cuda, &slowed), 11);
}

class MethodFrames : public EveryMethod {};
FROXEL_FOR_EVERY_METHOD(MethodFrames);

TEST_P(MethodFrames, EqualShadingWithEveryLight) {
    expect_path(yard_renderer(GetParam().route, GetParam().method), 37);
}

TEST(Cap, ShadesFullCellsWithEveryLight) {
    if (const std::string why = why_unavailable(Route::vulkan); !why.empty()) GTEST_SKIP() << why;
    expect_path(yard_renderer(Route::vulkan, &find_method("bitmask"), {.cap = 4}), 37);
}

}  // namespace
}  // namespace froxel::test
