#include "bench/frame_timing.hpp"

#include <chrono>
#include <format>

#include "bench/sheet.hpp"
#include "bench/workloads.hpp"

namespace froxel {

constexpr int handover_rounds = 101;
constexpr std::uint32_t most_light_batches = 16;
constexpr double slow_shading_us = 10e3;  // One sample of so long a pass is steady enough.
constexpr FeedOptions one_slot{.slots = 1};

Handover measure_handover(vk::Device& device, BenchBackend& backend, std::uint32_t batch) {
    const LightRequest request{.grid = {workload_camera(), {1920, 1080}, GridSpec::parse("16x9x24")},
                               .lights = std::make_shared<const Lights>(make_workload({.count = 256}))};
    const std::array methods{&froxel_method()};
    const double kernel_us =
        measure(request.grid, *request.lights, {&backend, 1}, methods, {}).front().kernel_us().median;
    const auto feed = make_feed(device, backend.route, methods.front(), {.slots = batch});
    const vk::Timestamps timestamps(device, 2);
    const auto frames_us = [&](bool with_lights) {
        const auto start = std::chrono::steady_clock::now();
        for (std::uint32_t slot = 0; slot < batch && with_lights; ++slot) feed->fill(slot, request);
        if (with_lights) feed->hand_over();
        vk::Device::Ticket last = 0;
        for (std::uint32_t slot = 0; slot < batch; ++slot) {
            VkCommandBuffer commands = device.begin();
            vk::Sync sync;
            timestamps.reset(commands);
            timestamps.mark(commands, 0);
            if (with_lights) sync = {.wait = feed->acquire(commands, slot), .signal = feed->release(commands, slot)};
            timestamps.mark(commands, 1);
            last = device.submit(commands, sync);
        }
        device.wait(last);
        const double wall_us = microseconds_since(start);
        for (std::uint32_t slot = 0; slot < batch && with_lights; ++slot) static_cast<void>(feed->settle(slot));
        // A switch of context happens between command buffers, where their timestamps cannot see it.
        return backend.route == Route::cuda ? wall_us : timestamps.microseconds_between(0, 1) * batch;
    };
    const double extra_us = median_of(handover_rounds, [&] { return frames_us(true); }) -
                            median_of(handover_rounds, [&] { return frames_us(false); });
    return {.route = backend.route,
            .batch = batch,
            .us_per_frame = extra_us / batch - (kernel_us - backend.empty_launch_us)};
}

ShadingTimer::ShadingTimer(vk::Device& device, const Scene* scene, glm::ivec2 size)
    : device_(&device),
      renderer_(device, scene != nullptr ? *scene : make_sheet(), make_feed(device, Route::cpu, nullptr, one_slot),
                {.size = size, .output = gpu::output_rgba, .for_host = false}) {}

CellDepths ShadingTimer::find_depths(const FrameRequest& request) {
    renderer_.set_feed(make_feed(*device_, Route::vulkan, &froxel_method(), one_slot));
    return renderer_.find_depths(request);
}

double ShadingTimer::measure(const FrameRequest& request, const Measurement& binning) {
    renderer_.set_feed(make_feed(*device_, binning.route, binning.method, one_slot));
    if (binning.longest_list > most_light_batches * renderer_.light_budget())
        throw Error(std::format("a list of {} lights would take too long", binning.longest_list));
    FrameRequest timed = request;
    timed.measure = Measure::times;
    timed.look.has_visible_cells = false;  // The request already has its depths, if it has any.
    std::vector<double> samples;
    while (samples.empty() || (samples.size() < 3 && samples.back() < slow_shading_us)) {
        renderer_.submit({&timed, 1});
        Picture picture = renderer_.take();
        if (request.depths && !picture.has_visible_cells) throw Error("a pixel lay outside the depths of its cell");
        PassTimes& times = picture.pass_us;
        samples.push_back(times["forward"] + times["resolve"] + times["see_through"]);
    }
    return summarise(samples).median;
}

}  // namespace froxel
