// The window's loop and swapchain, on a surface with no display and with a script for a user.
#include "viewer/window/viewer.hpp"

#include <algorithm>

#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"
#include "viewer/orbit.hpp"

namespace froxel::test {
namespace {

struct Moment {
    glm::ivec2 size{0};
    Gestures gestures;
};

class Script final : public Controls {
public:
    explicit Script(std::vector<Moment> moments) : moments_(std::move(moments)) {}

    [[nodiscard]] glm::ivec2 size() const override { return moments_[waits.size() - 1].size; }
    [[nodiscard]] bool is_closing() const override { return waits.size() == moments_.size(); }
    void set_title(const std::string& /*title*/) override {}
    Gestures poll(bool wait) override {
        waits.push_back(wait);
        return moments_[waits.size() - 1].gestures;
    }

    std::vector<bool> waits;

private:
    std::vector<Moment> moments_;
};

class Viewer : public testing::Test {
protected:
    void SetUp() override {
        const auto offered = vk::enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr);
        const auto is_headless = [](const auto& each) {
            return std::string_view(each.extensionName) == VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME;
        };
        if (std::ranges::none_of(offered, is_headless)) GTEST_SKIP() << "needs VK_EXT_headless_surface";
        vk::InstanceOptions options = validated();
        options.extensions = {VK_KHR_SURFACE_EXTENSION_NAME, VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME};
        instance_ = std::make_shared<vk::Instance>(options);
        const VkHeadlessSurfaceCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
        vk::check(vkCreateHeadlessSurfaceEXT(*instance_, &info, nullptr, &surface_), "making a surface");
        for (const Gpu& gpu : list_gpus(instance_.get())) {
            VkBool32 presents = VK_FALSE;
            if (gpu.adapter)
                vkGetPhysicalDeviceSurfaceSupportKHR(gpu.adapter->handle, gpu.adapter->queue_family, surface_,
                                                     &presents);
            if (presents == VK_TRUE && !gpu_) gpu_ = gpu;
        }
        if (!gpu_) GTEST_SKIP() << "needs a device that presents with no display";
    }

    void TearDown() override {
        if (instance_) vkDestroySurfaceKHR(*instance_, surface_, nullptr);
    }

    // Returns the number of moments after which each frame was asked for.
    std::vector<std::size_t> play(Script& script, const Method* method, std::size_t light_count = 20,
                                  const Look& look = {}) {
        vk::Device gpu(instance_, gpu_.value().adapter.value(), {.presents = true});
        std::vector<std::size_t> frames;
        FrameRequest request{
            .camera = from_above(10), .lights = shared(Lights(light_count, point_light({0, 1, 0}, 3))), .look = look};
        const Show show{.frame_at = [&](double /*seconds*/, const auto& /*up*/) {
            frames.push_back(script.waits.size());
            return request;
        }};
        run_viewer(script, surface_, gpu, floor_scene(matte(1)),
                   make_feed(gpu, gpu_->card != nullptr ? Route::cuda : Route::cpu, method), show);
        return frames;
    }

private:
    std::shared_ptr<vk::Instance> instance_;
    VkSurfaceKHR surface_ = VK_NULL_HANDLE;
    std::optional<Gpu> gpu_;
};

TEST_F(Viewer, SleepsWhileStillOrMinimisedAndDrawsAfterAResize) {
    const Moment still{{64, 48}};
    const Moment minimised{{0, 0}, {.zoom = 1}};
    const Moment odd{{101, 67}};
    Script script(
        {still, still, still, minimised, minimised, odd, odd, {odd.size, {.keys = {'D', 'D', 'D', 'F'}}}, odd, odd});
    EXPECT_EQ(play(script, &froxel_method()), (std::vector<std::size_t>{0, 1, 6, 8}));
    EXPECT_EQ(script.waits, (std::vector{false, false, true, true, true, true, false, true, false, true}));
}

TEST_F(Viewer, CleansAStillPictureAndThenSleeps) {
    Script script(std::vector(50, Moment{{64, 48}}));
    const std::size_t frames = play(script, &froxel_method(), 20, {.is_temporal = true, .exposure = 1}).size();
    EXPECT_TRUE(frames > 16 && frames < 40) << frames;
    EXPECT_TRUE(script.waits.back());
}

TEST_F(Viewer, RefusesToShadeEveryLightWhereThatWouldStall) {
    Script script({{{1920, 1080}}});
    EXPECT_THAT(error_of([&] { play(script, nullptr, 100'000); }), HasSubstr("too slow for a window"));
}

TEST(Orbit, CirclesItsPivotAndStaysUpright) {
    const Camera start = look_at({{0, 0, 10}, {0, 0, 0}}, Lens::perspective(40), 1, 20);
    Orbit orbit(start, {glm::dvec3(-1), glm::dvec3(1)}, {0, 1, 0});
    orbit.turn({0.2, 0.1});
    EXPECT_LT(orbit.camera().position.x, 0) << "the scene follows a drag to the right";
    EXPECT_GT(orbit.camera().position.y, 0);
    EXPECT_NEAR(distance(orbit.camera().position, -10.0 * orbit.camera().forward()), 0, 1e-9);
    orbit.turn({0, 100});
    EXPECT_GT(orbit.camera().view_from_world[1][1], 0);
    orbit.zoom(3);
    EXPECT_LT(length(orbit.camera().position), 8);
}

}  // namespace
}  // namespace froxel::test
