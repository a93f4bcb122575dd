#include "viewer/renderer.hpp"

#include <algorithm>

#include "builder/error.hpp"
#include "viewer/frame_setup.hpp"

namespace froxel {
namespace {

// Lights times pixels in one submission: about half a second where fragment shaders are slowest.
constexpr std::uint64_t work_per_submission = std::uint64_t{1} << 31;
constexpr std::uint64_t most_lights_per_submission = 16384;  // Small pictures are bound by one pixel's latency.

}  // namespace

Renderer::Slot::Slot(const vk::Device& device)
    : feedback(device, sizeof(gpu::Feedback), vk::Placement::device),
      report(device, sizeof(gpu::Feedback), vk::Placement::download),
      timestamps(device, 2) {}

Renderer::Renderer(vk::Device& device, const Scene& scene, std::unique_ptr<LightFeed> feed, const PictureFormat& format)
    : device_(&device), scene_(device, scene), feed_(std::move(feed)), passes_(device, scene_, feed_->slot_count()) {
    for (std::uint32_t slot = 0; slot < feed_->slot_count(); ++slot) slots_.emplace_back(device);
    set_format(format);
}

Renderer::~Renderer() { device_->drain(); }

void Renderer::set_format(const PictureFormat& format) {
    while (!queue_.empty()) take();
    device_->drain();
    passes_.resize(format.size);
    for (Slot& slot : slots_) slot.pixels = {};
    format_ = format;
}

void Renderer::set_feed(std::unique_ptr<LightFeed> feed) {
    if (feed->slot_count() != slots_.size()) throw Error("a renderer's feeds must all have the same number of slots");
    while (!queue_.empty()) take();
    feed_ = std::move(feed);
    longest_list_ = 0;
}

std::uint32_t Renderer::light_budget() const {
    return static_cast<std::uint32_t>(
        std::min(work_per_submission / format_.size.x / format_.size.y, most_lights_per_submission));
}

void Renderer::submit(std::span<const FrameRequest> requests) {
    if (queue_.size() + requests.size() > slots_.size())
        throw Error("more frames were submitted than there are free slots");
    std::vector<std::uint32_t> taken;
    for (const FrameRequest& request : requests) {
        taken.push_back(std::exchange(next_slot_, (next_slot_ + 1) % slots_.size()));
        Slot& slot = slots_[taken.back()];
        slot.request = request;
        slot.grid = grid_for_scene(request.camera, format_.size, request.grid, request.lights->size(), scene_.bounds());
        bin(taken.back());
    }
    feed_->hand_over();
    for (const std::uint32_t slot : taken) {
        shade(slot);
        queue_.push_back(slot);
    }
}

void Renderer::bin(std::uint32_t slot) {
    const FrameRequest& request = slots_[slot].request;
    feed_->fill(slot, {.grid = slots_[slot].grid.value(),
                       .lights = request.lights,
                       .metres_per_unit = request.look.metres_per_unit,
                       .with_aabbs = request.look.debug_view == gpu::debug_aabbs});
}

bool Renderer::write_constants(std::uint32_t slot) {
    Slot& own = slots_[slot];
    const Look& look = own.request.look;
    const FroxelGrid& grid = own.grid.value();
    const std::size_t instances = scene_.draws().size();
    const std::size_t pixel_bytes = format_.output == gpu::output_nits ? sizeof(glm::vec4) : sizeof(std::uint32_t);
    own.pixels.reserve(*device_, pixel_bytes * format_.size.x * format_.size.y,
                       format_.for_host ? vk::Placement::download : vk::Placement::device);
    own.instances.reserve(*device_, instances * sizeof(gpu::DrawnInstance), vk::Placement::constants);
    scene_.write_instances(grid.camera().eye(), own.instances.mapped<gpu::DrawnInstance>(instances));

    gpu::Frame frame = frame_constants(grid, look, scene_.bounds());
    frame.lit = feed_->view(slot);
    frame.instances = own.instances.address();
    frame.developed = own.pixels.address();
    frame.feedback = own.feedback.address();
    frame.output_format = format_.output;
    const bool has_ambient = look.lighting.rim || look.lighting.sky_nits != glm::vec3(0);
    const bool with_occlusion = look.ambient_occlusion && (has_ambient || look.debug_view == gpu::debug_ao);
    passes_.set_frame(slot, frame, with_occlusion);
    return with_occlusion;
}

void Renderer::shade(std::uint32_t slot) {
    const bool with_occlusion = write_constants(slot);
    Slot& own = slots_[slot];
    const Look& look = own.request.look;
    const FroxelGrid& grid = own.grid.value();
    const Passes::DrawList list{visible_draws(grid, scene_), determinant(grid.camera().grid_from_world()) < 0};
    const bool is_debug = look.debug_view != gpu::debug_none;
    const auto light_count = static_cast<std::uint32_t>(own.request.lights->size());
    const std::uint32_t longest =
        feed_->lookup() == gpu::lookup_all ? light_count : std::min(longest_list_, light_count);
    own.shares = is_debug ? 1 : std::max(gpu::divide_up(longest, light_budget()), 1U);
    const std::uint32_t samples = is_debug ? 1 : look.samples;

    for (std::uint32_t step = 0; step < samples * own.shares; ++step) {
        const std::uint32_t sample = step / own.shares;
        const std::uint32_t share = step % own.shares;
        VkCommandBuffer commands = device_->begin();
        vk::Sync sync;
        if (step == 0) {
            own.timestamps.reset(commands);
            vkCmdFillBuffer(commands, own.feedback, 0, VK_WHOLE_SIZE, 0);
            sync.wait = feed_->acquire(commands, slot);
        }
        passes_.bind(commands, slot,
                     {.jitter = sample_jitter(int(sample), int(samples), format_.size),
                      .sample_index = sample,
                      .first_light = share * light_budget(),
                      .light_budget = light_budget(),
                      .weight = 1.0F / static_cast<float>(samples)});
        if (look.lighting.sun && look.lighting.sun->toward != shadowed_sun_) {
            shadowed_sun_ = look.lighting.sun->toward;
            passes_.shadow(commands);
        }
        if (share == 0) passes_.geometry(commands, list);
        if (share == 0 && with_occlusion) passes_.occlusion(commands);
        if (step == 0) own.timestamps.mark(commands, 0);
        passes_.forward(commands, list, feed_->lookup(), share == 0);
        if (step + 1 == own.shares) own.timestamps.mark(commands, 1);
        passes_.accumulate(commands);
        if (step + 1 == samples * own.shares) {
            passes_.develop(commands);
            vk::copy(commands, own.feedback, own.report, {0, 0, sizeof(gpu::Feedback)});
            sync.signal = feed_->release(commands, slot);
        }
        own.ticket = device_->submit(commands, sync);
    }
}

Picture Renderer::take() {
    const std::uint32_t slot = queue_.front();
    queue_.pop_front();
    const Slot& own = slots_[slot];
    for (int attempts = 1;; ++attempts) {
        device_->wait(own.ticket);
        const gpu::Feedback feedback = own.report.mapped<gpu::Feedback>(1).front();
        const bool had_lists = feed_->settle(slot);
        if (had_lists) longest_list_ = feedback.longest_list;
        const bool had_passes =
            feedback.longest_list <= own.shares * light_budget() || own.request.look.debug_view != gpu::debug_none;
        if (had_lists && had_passes) {
            return {.size = format_.size,
                    .pixels = &own.pixels,
                    .metered_exposure = feedback.metered_exposure,
                    .forward_us = own.timestamps.microseconds_between(0, 1),
                    .attempts = attempts};
        }
        bin(slot);
        feed_->hand_over();
        shade(slot);
    }
}

void Renderer::stream(std::size_t count, const std::function<FrameRequest(std::size_t)>& request,
                      const std::function<void(std::size_t, const Picture&)>& consume) {
    const std::size_t batch = std::max<std::size_t>(slots_.size() / 2, 1);
    std::size_t submitted = 0;
    for (std::size_t frame = 0; frame < count; ++frame) {
        while (submitted < count && queue_.size() + batch <= slots_.size()) {
            std::vector<FrameRequest> requests;
            while (requests.size() < batch && submitted < count) requests.push_back(request(submitted++));
            submit(requests);
        }
        consume(frame, take());
    }
}

}  // namespace froxel
