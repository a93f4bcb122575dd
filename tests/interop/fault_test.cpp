// A CUDA kernel that faults while Vulkan waits for its lists. It ends CUDA for its process, so each test has another.
#include <unistd.h>

#include <iostream>

#include "builder/rivals/registry.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/lists.hpp"
#include "tests/support/pictures.hpp"

namespace froxel::test {
namespace {

constexpr unsigned hang_seconds = 60;  // A hang then fails the test, and does not hold up the rest.

// The project's method, but that it reads from nowhere in frames with two lights. A pause goes first, so that
// the host has queued the frame and is waiting for it by the time of the fault.
void add_faulting_steps(Plan& plan, const gpu::BinJob& job) {
    gpu::BinJob broken = job;
    if (job.light_count == 2) {
        plan.call([](cudaStream_t stream) {
            cudaLaunchHostFunc(stream, [](void* /*unused*/) { usleep(500'000); }, nullptr);
        });
        broken.spheres = Address{4096};
    }
    froxel_method().add_steps(plan, broken);
}

[[noreturn]] void report_the_loss() {
    try {
        throw;
    } catch (const DeviceLost& error) {
        std::cerr << error.what() << '\n';
        std::_Exit(1);
    }
}

// It ends as the program's main does. With `takes` false, only the renderer's destructor waits for the frame.
[[noreturn]] void draw_through_a_fault(bool takes) {
    alarm(hang_seconds);
    std::set_terminate(report_the_loss);
    Method faulting = froxel_method();
    faulting.add_steps = add_faulting_steps;
    try {
        Renderer renderer(*device(), floor_scene(matte(0.5)), make_feed(*device(), Route::cuda, &faulting),
                          {.size = {64, 64}});
        FrameRequest request{.camera = from_above(8), .lights = shared({point_light({0, 1, 0}, 3)})};
        render(renderer, request);
        request.lights = shared({point_light({0, 1, 0}, 3), point_light({1, 1, 0}, 3)});
        renderer.submit({&request, 1});
        std::cerr << "submitted\n";
        if (takes) renderer.take();
    } catch (const DeviceLost&) {
        report_the_loss();
    }
    std::_Exit(0);
}

// On any device: a submission waits for a signal that never comes, and its watch says so at the third check.
[[noreturn]] void wait_for_a_lost_signal() {
    alarm(hang_seconds);
    std::set_terminate(report_the_loss);
    vk::Device& own = *device();
    const vk::Owned<VkSemaphore> never = vk::make_timeline(own);
    int checks = 0;
    const vk::Device::Watch watch(own, [&] {
        if (++checks >= 3) throw DeviceLost("the signal is lost");
    });
    const vk::Device::Ticket ticket = own.submit(own.begin(), {.wait = {never, 1}});
    std::cerr << "waiting: " << error_of([&] { own.wait(ticket); }) << "\ndraining: ";
    own.drain();
    std::_Exit(0);
}

TEST(LostSignal, EndsBothKindsOfWait) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(wait_for_a_lost_signal(), testing::ExitedWithCode(1),
                "waiting: the signal is lost\ndraining: the signal is lost");
}

class CudaFault : public Program {
protected:
    void SetUp() override {
        if (const std::string why = why_unavailable(Route::cuda); !why.empty()) GTEST_SKIP() << why;
        if (std::getenv("FROXEL_FAULT_CARD") == nullptr)
            GTEST_SKIP() << "needs FROXEL_FAULT_CARD, since a fault can stall other programs on the card";
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        Program::SetUp();
    }
};

TEST_F(CudaFault, EndsTheWaitForAFrame) {
    EXPECT_EXIT(draw_through_a_fault(true), testing::ExitedWithCode(1), "submitted\n.*CUDA failed while binning");
}

TEST_F(CudaFault, EndsTheWaitInADestructor) {
    EXPECT_EXIT(draw_through_a_fault(false), testing::ExitedWithCode(1), "submitted\n.*CUDA failed while binning");
}

TEST_F(CudaFault, EndsRenderWithAMessage) {
    const Outcome outcome = run("render --frames 0:300 --size 64x64 --backend cuda -o f.png",
                                with_fault("cuda", "f_00001.png") + "timeout 60");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::MatchesRegex("froxel: CUDA failed while [^\n]*\n"));
}

}  // namespace
}  // namespace froxel::test
