// Anti-aliasing, tone mapping and bloom.
#include "scene/shapes.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec2 size{64, 64};

Scene glowing_square(const glm::vec3& nits, double half_size, double turn_radians = 0) {
    Material material = matte(0);
    material.inputs.emission_luminance = 1;
    material.inputs.emission_color = nits;
    Scene scene;
    place(scene, add_mesh(scene, make_square(), material), glm::dvec3(0), glm::dvec3(half_size), turn_radians);
    return scene;
}

double mean_difference(const Nits& one, const Nits& other) {
    double sum = 0;
    for (std::size_t i = 0; i < one.pixels.size(); ++i) sum += std::abs(one.pixels[i].r - other.pixels[i].r);
    return sum / double(one.pixels.size());
}

TEST(AntiAliasing, SamplesAndTemporalFramesBothNearTheTruePicture) {
    Renderer renderer = renderer_of(glowing_square(glm::vec3(1), 1, 0.2), {.size = size});
    const auto request_at = [](double x, const Look& look) {
        return unlit_request(look_at({{x, 5, 0}, {x, 0, 0}, {0, 0, -1}}, Lens::perspective(45), 0.1, {}), look);
    };
    const Nits truth = render(renderer, request_at(0, {.samples = 256}));
    const double aliased = mean_difference(render(renderer, request_at(0, {})), truth);
    const Nits sampled = render(renderer, request_at(0, {.samples = 16}));
    EXPECT_LT(mean_difference(sampled, truth), aliased / 6);
    EXPECT_EQ(render(renderer, request_at(0, {.samples = 16})).pixels, sampled.pixels) << "a still is reproducible";

    Nits picture;
    for (int frame = -20; frame <= 0; ++frame)
        picture = render(renderer, request_at(0.037 * frame, {.is_temporal = true}));
    EXPECT_LT(mean_difference(picture, truth), aliased * 0.75) << "while the camera moves";
    FrameRequest still = request_at(0, {.is_temporal = true});
    for (still.repeats = 1; still.repeats <= 32; ++still.repeats) picture = render(renderer, still);
    EXPECT_LT(mean_difference(picture, truth), aliased / 4) << "once it has stopped";
}

TEST(AntiAliasing, TemporalFramesKeepNoGhostOfALightThatWentOut) {
    Renderer renderer = renderer_of(floor_scene(matte(1)), {.size = size});
    FrameRequest request{
        .camera = from_above(4), .lights = shared({point_light({0, 1, 0}, 3)}), .look = {.is_temporal = true}};
    for (int frame = 0; frame < 4; ++frame) EXPECT_GT(render(renderer, request).mean(), 0);
    request.lights = shared({});
    EXPECT_EQ(render(renderer, request).mean(), 0);
}

glm::ivec3 tone_mapped(const Scene& scene, Look look, glm::ivec2 pixel = size / 2) {
    Renderer renderer = renderer_of(scene, {.size = size, .output = gpu::output_rgba});
    look.exposure = look.exposure.value_or(1);
    const FrameRequest request = unlit_request(from_above(4), look);
    renderer.submit({&request, 1});
    return glm::ivec4(std::bit_cast<glm::u8vec4>(renderer.take().bytes()[pixel.y * size.x + pixel.x]));
}

TEST(ToneMaps, KeepGreyGreyAndRollHighlightsOff) {
    EXPECT_EQ(tone_mapped(glowing_square({0.5, 0.2, 0.1}, 9), {.tone_map = gpu::tone_none}), glm::ivec3(188, 124, 89));
    EXPECT_EQ(tone_mapped(glowing_square({0.5429, 0.2416, 0.1399}, 9), {}), glm::ivec3(188, 124, 89))
        << "neutral takes off 0.04";
    for (const std::uint32_t tone_map : {gpu::tone_neutral, gpu::tone_agx, gpu::tone_aces}) {
        const glm::ivec3 grey = tone_mapped(glowing_square(glm::vec3(0.18F), 9), {.tone_map = tone_map});
        EXPECT_TRUE(grey.g > 100 && grey.g < 135 && std::abs(grey.r - grey.b) <= 1) << tone_map << ": " << grey.g;
        const glm::ivec3 bright = tone_mapped(glowing_square({60, 6, 6}, 9), {.tone_map = tone_map});
        EXPECT_TRUE(bright.r > 245 && bright.g > 200) << tone_map << ": " << bright.r << " " << bright.g;
    }
}

TEST(Bloom, SpreadsOnlyWhatIsTooBright) {
    const glm::ivec2 beside{38, 32};
    EXPECT_EQ(tone_mapped(glowing_square(glm::vec3(0.9F), 0.1), {.bloom = 0.1F}, beside).g, 0);
    EXPECT_EQ(tone_mapped(glowing_square(glm::vec3(50), 0.1), {}, beside).g, 0);
    const int near = tone_mapped(glowing_square(glm::vec3(50), 0.1), {.bloom = 0.1F}, beside).g;
    EXPECT_GT(near, 20);
    EXPECT_LT(tone_mapped(glowing_square(glm::vec3(50), 0.1), {.bloom = 0.1F}, {50, 32}).g, near / 2);
}

}  // namespace
}  // namespace froxel::test
