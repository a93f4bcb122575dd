#include "viewer/renderer.hpp"

#include <algorithm>
#include <format>
#include <regex>

#include "base/error.hpp"

namespace froxel {

// A submission shades so many lights times pixels, which takes about half a second where fragment shaders are slowest.
constexpr std::uint64_t work_per_submission = std::uint64_t{1} << 31;
constexpr std::uint64_t longest_to_mean_list = 4;            // Very long lists are at least so many times the mean.
constexpr std::uint64_t most_lights_per_submission = 16384;  // Small pictures are bound by one pixel's latency.

ShadingPath path_for(std::string_view adapter_name) {
    const std::regex data_centre(R"(\b(A(30|100|800)|G?H(20|100|200|800)|G?B[123]00)\b)");
    return std::regex_search(adapter_name.begin(), adapter_name.end(), data_centre) ? ShadingPath::resolve
                                                                                    : ShadingPath::forward;
}

Renderer::Slot::Slot(const vk::Device& device, std::uint32_t index)
    : number(index),
      caster_table(device, gpu::caster_table_size * sizeof(std::uint32_t), vk::Placement::constants, "caster table"),
      boxes(device, most_transparent_boxes * sizeof(gpu::TransparentBox), vk::Placement::constants,
            "transparent boxes"),
      feedback(device, sizeof(gpu::Feedback), vk::Placement::device, "feedback"),
      report(device, sizeof(gpu::Feedback), vk::Placement::download, "feedback for the host") {}

Renderer::Renderer(vk::Device& device, const Scene& scene, std::unique_ptr<LightFeed> feed, const PictureFormat& format)
    : device_(&device),
      usual_path_(path_for(device.adapter().name)),
      scene_(device, scene),
      feed_(std::move(feed)),
      replay_feed_(make_host_feed(device, make_cpu_binner(), {.slots = feed_->slot_count()})),
      pipelines_(device, scene_, feed_->slot_count()),
      maps_(device, pipelines_),
      targets_(device, pipelines_) {
    for (std::uint32_t slot = 0; slot < feed_->slot_count(); ++slot) slots_.emplace_back(device, slot);
    set_format(format);
}

Renderer::~Renderer() { device_->drain(); }

void Renderer::set_format(const PictureFormat& format) {
    while (!queue_.empty()) take();
    device_->drain();
    targets_.resize(format.size);
    history_.reset();
    for (Slot& slot : slots_) slot.pixels = {};
    format_ = format;
}

void Renderer::set_feed(std::unique_ptr<LightFeed> feed) {
    if (feed->slot_count() != slots_.size()) throw Error("a renderer's feeds must all have the same number of slots");
    while (!queue_.empty()) take();
    feed_ = std::move(feed);
    longest_list_ = 0;
}

void Renderer::update_materials(const Scene& scene) {
    device_->drain();
    scene_.update_materials(*device_, scene);
    maps_.forget();
}

void Renderer::warm_up() {
    std::vector<PipelineKey> keys;
    const auto add = [&](const PipelineChoices& choices) {
        keys.push_back(debug_pipeline(choices));
        append(keys, slow_pipelines(choices));
    };
    PipelineChoices choices{.lights = last_lights_, .path = usual_path_, .occlusion = Occlusion::height};
    for (const VkBool32 more : {VK_FALSE, VK_TRUE}) {
        choices.lights.has_casters |= more;
        choices.lights.has_cones |= more;
        for (const std::uint32_t lookup : {gpu::lookup_lists, gpu::lookup_zbin, gpu::lookup_all}) {
            choices.lights.lookup = lookup;
            add(choices);
        }
    }
    add({.lights = last_lights_,
         .path = usual_path_ == ShadingPath::forward ? ShadingPath::resolve : ShadingPath::forward});
    pipelines_.warm_later(keys);
}

std::uint32_t Renderer::light_budget() const {
    const std::uint64_t work = work_per_submission * (feed_->lookup() == gpu::lookup_all ? 1 : longest_to_mean_list);
    return static_cast<std::uint32_t>(std::min(work / format_.size.x / format_.size.y, most_lights_per_submission));
}

std::uint32_t Renderer::batches_for(std::size_t list_length) const {
    return std::max(gpu::divide_up(static_cast<std::uint32_t>(list_length), light_budget()), 1U);
}

std::uint32_t Renderer::most_listed(const Slot& slot) const {
    return std::min<std::uint64_t>(std::uint64_t{slot.light_batches} * light_budget(), UINT32_MAX);
}

void Renderer::submit(std::span<const FrameRequest> requests) {
    if (queue_.size() + requests.size() > slots_.size())
        throw Error("more frames were submitted than there are free slots");
    for (const FrameRequest& request : requests) {
        if (request.look.has_visible_cells == true && !feed_->can_await_depths())
            throw Error(std::format("--cells visible needs {}; --cells auto takes all cells where it must",
                                    feed_->needed_for_depths()));
    }
    std::vector<Slot*> taken;
    for (const FrameRequest& request : requests) {
        Slot& slot = *taken.emplace_back(&slots_[std::exchange(next_slot_, (next_slot_ + 1) % slots_.size())]);
        slot.request = request;
        slot.attempts = 0;
        slot.stored_grid =
            request.stored ? grid_with_edges(request.camera, format_.size, request.stored->edges) : std::nullopt;
        slot.feed = slot.stored_grid ? replay_feed_.get() : feed_.get();
        // A probe shows all that its cell holds.
        slot.awaits_depths = slot.feed->can_await_depths() && !request.probe && !request.depths &&
                             wants_visible_cells(request.look, request.lights->size());
        pose(request);
        slot.grid = grid_for_scene(request.camera, format_.size, request.grid, request.lights->size(), scene_.bounds());
    }
    run(taken);
    queue_.insert(queue_.end(), taken.begin(), taken.end());
}

void Renderer::pose(const FrameRequest& request) {
    if (scene_.pose(request.poses)) maps_.forget();
}

void Renderer::run(std::span<Slot* const> slots) {
    for (const Slot* slot : slots) {
        const FrameRequest& request = slot->request;
        slot->feed->fill(slot->number, {.grid = slot->stored_grid.value_or(slot->grid.value()),
                                        .lights = request.lights,
                                        .metres_per_unit = request.look.metres_per_unit,
                                        .with_aabbs = request.look.debug_view == gpu::debug_aabbs,
                                        .motion = request.motion,
                                        .stored = slot->stored_grid ? &request.stored->lists : nullptr,
                                        .depths = request.depths,
                                        .awaits_depths = slot->awaits_depths});
    }
    feed_->hand_over();
    for (Slot* slot : slots) record(*slot);
}

bool Renderer::settle(Slot& slot) {
    device_->wait(slot.ticket);
    const gpu::Feedback feedback = slot.report.mapped<gpu::Feedback>(1).front();
    const bool had_lists = slot.feed->settle(slot.number);
    if (had_lists) longest_list_ = feedback.longest_list;
    if (feedback.missed_depths != 0) {
        slot.awaits_depths = false;
        slot.request.depths = nullptr;
    }
    return had_lists && feedback.missed_depths == 0 && feedback.is_spoiled == 0 &&
           feedback.longest_list <= most_listed(slot);
}

// Temporal frames are blended into each other, so those in flight behind it are done again too, from the same history.
void Renderer::redo(Slot& slot) {
    std::vector<Slot*> again{&slot};
    const auto is_temporal = [](const Slot* each) { return each->request.look.is_temporal; };
    if (is_temporal(&slot) || std::ranges::any_of(queue_, is_temporal)) {
        const std::uint32_t own_longest = longest_list_;
        for (Slot* later : queue_) settle(*again.emplace_back(later));
        longest_list_ = std::max(longest_list_, own_longest);
        targets_.clear_spoiled();
        history_ = slot.history;
    }
    run(again);
}

Picture Renderer::take() {
    Slot& slot = *queue_.front();
    queue_.pop_front();
    while (!settle(slot)) redo(slot);
    Picture picture{.size = format_.size,
                    .pixels = &slot.pixels,
                    .feedback = slot.report.mapped<gpu::Feedback>(1).front(),
                    .pass_us = slot.timer.times(),
                    .shadowed_lamps = slot.caster_count,
                    .attempts = slot.attempts,
                    .is_replayed = slot.stored_grid.has_value(),
                    .grid = slot.stored_grid ? &*slot.stored_grid : &slot.grid.value(),
                    .has_visible_cells = slot.awaits_depths || slot.request.depths};
    if (!picture.pass_us.empty()) picture.pass_us["binning"] += slot.feed->binning_us(slot.number);
    return picture;
}

CellDepths Renderer::find_depths(FrameRequest request) {
    request.lights = std::make_shared<const Lights>();
    request.look.has_visible_cells = true;
    const std::uint32_t slot = next_slot_;
    submit({&request, 1});
    if (!take().has_visible_cells) throw Error("the depths of this frame's cells could not be found");
    return feed_->read_depths(slot);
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
