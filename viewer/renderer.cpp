#include "viewer/renderer.hpp"

#include <algorithm>
#include <format>
#include <glm/gtc/matrix_transform.hpp>
#include <regex>

#include "base/error.hpp"
#include "viewer/frame_setup.hpp"
#include "viewer/lighting/visible_cells.hpp"

namespace froxel {
namespace {

// Lights times pixels in one submission: about half a second where fragment shaders are slowest.
constexpr std::uint64_t work_per_submission = std::uint64_t{1} << 31;
constexpr std::uint64_t longest_to_mean_list = 4;            // At least, in any scene that has very long ones.
constexpr std::uint64_t most_lights_per_submission = 16384;  // Small pictures are bound by one pixel's latency.

constexpr float history_weight = 0.9F;  // While things move.

}  // namespace

ShadingPath path_for(std::string_view adapter_name) {
    const std::regex data_centre(R"(\b(A(30|100|800)|G?H(20|100|200|800)|G?B[123]00)\b)");
    return std::regex_search(adapter_name.begin(), adapter_name.end(), data_centre) ? ShadingPath::resolve
                                                                                    : ShadingPath::forward;
}

Renderer::Slot::Slot(const vk::Device& device)
    : lamp_table(device, gpu::lamp_table_size * sizeof(std::uint32_t), vk::Placement::constants),
      feedback(device, sizeof(gpu::Feedback), vk::Placement::device),
      report(device, sizeof(gpu::Feedback), vk::Placement::download) {}

Renderer::Renderer(vk::Device& device, const Scene& scene, std::unique_ptr<LightFeed> feed, const PictureFormat& format)
    : device_(&device),
      usual_path_(path_for(device.adapter().name)),
      scene_(device, scene),
      feed_(std::move(feed)),
      replay_feed_(make_host_feed(device, make_cpu_binner(), {.slots = feed_->slot_count()})),
      pipelines_(device, scene_, feed_->slot_count()),
      dense_(device, pipelines_, scene_),
      maps_(device, pipelines_, dense_),
      targets_(device, pipelines_) {
    for (std::uint32_t slot = 0; slot < feed_->slot_count(); ++slot) slots_.emplace_back(device);
    set_format(format);
}

Renderer::~Renderer() { device_->drain(); }

void Renderer::set_format(const PictureFormat& format) {
    while (!queue_.empty()) take();
    device_->drain();
    targets_.resize(format.size);
    dense_.reserve_picture(format.size);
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

bool Renderer::restyle(const Scene& scene) {
    const std::size_t dense_before = scene_.dense_triangles();
    device_->drain();
    scene_.restyle(*device_, scene);
    maps_.forget();
    return scene_.dense_triangles() == dense_before;
}

void Renderer::warm_up() {
    std::vector<Recipe> recipes;
    const auto add = [&](const FramePlan& plan) {
        recipes.push_back(plan.debugging());
        append(recipes, plan.recipes(scene_));
    };
    FramePlan plan{.lights = last_lights_, .path = usual_path_, .occlusion = Occlusion::height};
    for (const VkBool32 more : {VK_FALSE, VK_TRUE}) {
        plan.lights.has_lamps |= more;
        plan.lights.has_cones |= more;
        for (const std::uint32_t lookup : {gpu::lookup_lists, gpu::lookup_zbin, gpu::lookup_all}) {
            plan.lights.lookup = lookup;
            add(plan);
        }
    }
    add({.lights = last_lights_,
         .path = usual_path_ == ShadingPath::forward ? ShadingPath::resolve : ShadingPath::forward});
    pipelines_.warm_later(recipes);
}

std::uint32_t Renderer::light_budget() const {
    const std::uint64_t work = work_per_submission * (feed_->lookup() == gpu::lookup_all ? 1 : longest_to_mean_list);
    return static_cast<std::uint32_t>(std::min(work / format_.size.x / format_.size.y, most_lights_per_submission));
}

void Renderer::submit(std::span<const FrameRequest> requests) {
    if (queue_.size() + requests.size() > slots_.size())
        throw Error("more frames were submitted than there are free slots");
    for (const FrameRequest& request : requests) {
        if (request.look.has_visible_cells == true && !feed_->can_await_depths())
            throw Error(std::format("--cells visible needs {}; --cells auto takes all cells where it must",
                                    feed_->needed_for_depths()));
    }
    std::vector<std::uint32_t> taken;
    for (const FrameRequest& request : requests) {
        taken.push_back(std::exchange(next_slot_, (next_slot_ + 1) % slots_.size()));
        Slot& slot = slots_[taken.back()];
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
        bin(taken.back());
    }
    feed_->hand_over();
    for (const std::uint32_t slot : taken) {
        shade(slot);
        queue_.push_back(slot);
    }
}

void Renderer::pose(const FrameRequest& request) {
    if (scene_.pose(request.poses)) maps_.forget();
}

void Renderer::bin(std::uint32_t slot) {
    const Slot& own = slots_[slot];
    const FrameRequest& request = own.request;
    own.feed->fill(slot, {.grid = own.stored_grid.value_or(own.grid.value()),
                          .lights = request.lights,
                          .metres_per_unit = request.look.metres_per_unit,
                          .with_aabbs = request.look.debug_view == gpu::debug_aabbs,
                          .motion = request.motion,
                          .stored = own.stored_grid ? &request.stored->lists : nullptr,
                          .depths = request.depths,
                          .awaits_depths = own.awaits_depths});
}

FramePlan Renderer::plan(const Slot& slot, const glm::dmat4& clip) const {
    const Look& look = slot.request.look;
    const Camera& camera = slot.grid.value().camera();
    const bool is_debug = look.debug_view != gpu::debug_none;
    const bool is_developed = format_.output != gpu::output_nits && !is_debug;
    const bool needs_ao =
        is_unshaded(look) ? look.debug_view == gpu::debug_ao : look.lighting.rim || look.lighting.environment;
    return {.draws = visible_draws(scene_, camera, clip),
            .eye = camera.eye(),
            .path = look.path.value_or(usual_path_),
            .occlusion = needs_ao && !scene_.bounds().is_empty() ? look.occlusion : Occlusion::off,
            .is_temporal = look.is_temporal && !is_debug,
            .meters = is_developed,
            .blooms = is_developed && look.bloom > 0,
            .glowing_lights = !is_debug && look.glow > 0 ? static_cast<std::uint32_t>(slot.request.lights->size()) : 0};
}

void Renderer::attach_slot(gpu::Frame& frame, std::uint32_t slot) {
    Slot& own = slots_[slot];
    const std::size_t instances = scene_.instance_bounds().size();
    const std::size_t pixel_bytes = format_.output == gpu::output_nits ? sizeof(glm::vec4) : sizeof(std::uint32_t);
    const std::size_t picture_bytes = pixel_bytes * format_.size.x * format_.size.y;
    own.pixels.reserve(*device_, picture_bytes * (format_.has_layers ? 2 : 1),
                       format_.for_host ? vk::Placement::download : vk::Placement::device);
    own.instances.reserve(*device_, instances * sizeof(gpu::DrawnInstance), vk::Placement::constants);
    scene_.write_instances(own.grid.value().camera().eye(), own.instances.mapped<gpu::DrawnInstance>(instances));
    const auto lamp_table = make_lamp_table(std::span(frame.lamps).first(frame.lamp_count));
    own.lamp_table.write(std::as_bytes(std::span(lamp_table)));
    own.lamp_count = frame.lamp_count;

    frame.lit = own.feed->view(slot);
    frame.instances = own.instances.address();
    dense_.attach(frame);
    frame.parts = scene_.parts();
    frame.indices = scene_.indices().address();
    frame.materials = scene_.materials();
    frame.lamp_table = own.lamp_table.address();
    frame.developed = own.pixels.address();
    frame.layers = own.pixels.address() + picture_bytes;
    frame.feedback = own.feedback.address();
    frame.most_listed =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(std::uint64_t{own.shares} * light_budget(), UINT32_MAX));
    frame.output_format = format_.output;
}

void Renderer::attach_history(gpu::Frame& frame, const Slot& slot, const glm::dmat4& clip) {
    const glm::dvec3 eye = slot.grid.value().camera().eye();
    const std::uint32_t length = history_length();
    if (history_) {
        // While the picture is still, all its frames count alike.
        const auto earlier = static_cast<float>(std::min(length, slot.request.repeats));
        frame.previous_clip_from_eye = translate(history_->clip_from_eye, eye - history_->eye);
        frame.still_history = slot.request.repeats > 0 ? 1 : 0;
        frame.history_weight = slot.request.repeats > 0
                                   ? earlier / (earlier + 1)
                                   : std::min(history_weight, 1 - 1 / static_cast<float>(length + 1));
    }
    history_ = {clip, eye, length};
}

FramePlan Renderer::prepare(std::uint32_t slot, const glm::dmat4& clip) {
    const Slot& own = slots_[slot];
    const FrameRequest& request = own.request;
    FramePlan frame_plan = plan(own, clip);
    if (lights_.lights != request.lights) lights_ = summarise_lights(request.lights);
    const LampView view{Frustum(clip, frame_plan.eye), frame_plan.eye, scene_.bounds()};

    gpu::Frame frame = frame_constants(own.grid.value(), request.look, scene_.bounds());
    frame.bloom = frame_plan.blooms ? request.look.bloom : 0;
    maps_.prepare(frame, own.grid.value(), request.look, scene_.bounds(), frame_plan.draws.bounds,
                  choose_lamps(lights_, request.look, view));
    targets_.attach(frame, {.occlusion = frame_plan.occlusion != Occlusion::off,
                            .pyramid = frame_plan.blooms || !frame_plan.draws.see_through.empty(),
                            .temporal = frame_plan.is_temporal ? std::optional(history_length()) : std::nullopt,
                            .glow = frame_plan.glowing_lights > 0});
    attach_slot(frame, slot);
    if (own.awaits_depths) {
        frame.finds_depths = 1;
        add_see_through_boxes(frame, own.grid.value(), scene_, frame_plan.draws.see_through);
        frame_plan.cell_count = own.grid.value().cell_count();
        frame_plan.bin_visible = [this, slot](VkCommandBuffer commands) {
            slots_[slot].feed->bin_visible(commands, slot);
            pipelines_.bind(commands, slot);
        };
    }
    if (frame_plan.is_temporal) {
        attach_history(frame, own, clip);
    } else {
        history_.reset();
    }
    pipelines_.set_frame(slot, frame);

    // These hold while the lights do, so that no shader is compiled as the camera moves.
    const bool may_have_lamps = request.look.shadowed_lamps > 0 && !lights_.may_cast.empty();
    frame_plan.lights = {.lookup = own.feed->lookup(),
                         .has_cones = FROXEL_IS_NULL(frame.lit.job.cones) ? VK_FALSE : VK_TRUE,
                         .has_rectangles = lights_.has_rectangles ? VK_TRUE : VK_FALSE,
                         .has_lamps = may_have_lamps ? VK_TRUE : VK_FALSE};
    last_lights_ = frame_plan.lights;
    if (!is_unshaded(request.look)) pipelines_.warm(frame_plan.recipes(scene_));
    return frame_plan;
}

gpu::Pass Renderer::pass_of(const Slot& slot, const glm::mat4& clip, std::uint32_t step, std::uint32_t steps) const {
    const std::uint32_t sample = step / slot.shares;
    const std::uint32_t samples = steps / slot.shares;
    const glm::vec2 jitter = history_ ? frame_jitter(history_->length) : sample_jitter(int(sample), int(samples));
    return {.clip_from_eye = jittered(clip, jitter, format_.size),
            .jitter = jitter,
            .noise_index = history_ ? history_->length : sample,
            .is_first = step == 0 ? 1U : 0U,
            .first_light = step % slot.shares * light_budget(),
            .light_budget = light_budget(),
            .weight = 1.0F / static_cast<float>(samples)};
}

void Renderer::finish(Passes& passes, const FrameRequest& request, const glm::dmat4& clip) const {
    passes.develop();
    if (request.measure == Measure::times_and_lights) passes.census();
    if (request.probe) passes.probe(*request.probe);
    if (format_.has_layers) passes.layers({.clip_from_eye = clip});
}

void Renderer::shade(std::uint32_t slot) {
    Slot& own = slots_[slot];
    const FrameRequest& request = own.request;
    pose(request);
    const glm::dmat4 clip = clip_from_eye(own.grid.value(), scene_.bounds());
    const bool is_debug = is_unshaded(request.look);
    const auto light_count = static_cast<std::uint32_t>(request.lights->size());
    const std::uint32_t longest =
        own.feed->lookup() == gpu::lookup_all ? light_count : std::min(longest_list_, light_count);
    own.shares = is_debug ? 1 : std::max(gpu::divide_up(longest, light_budget()), 1U);
    own.history = history_;
    ++own.attempts;
    own.timer.switch_off();
    FramePlan frame_plan = prepare(slot, clip);

    const bool is_difference = request.look.debug_view == gpu::debug_difference;
    const std::uint32_t own_steps =
        own.shares * (is_debug || is_difference || frame_plan.is_temporal ? 1 : request.look.samples);
    const std::uint32_t steps =
        own_steps + (is_difference ? std::max(gpu::divide_up(light_count, light_budget()), 1U) : 0);
    for (std::uint32_t step = 0; step < steps; ++step) {
        VkCommandBuffer commands = device_->begin();
        vk::Sync sync;
        if (step == 0) {
            if (request.measure != Measure::nothing) own.timer.start(*device_, commands, steps * Passes::most_timed);
            vkCmdFillBuffer(commands, own.feedback, 0, VK_WHOLE_SIZE, 0);
            sync.wait = own.feed->acquire(commands, slot);
            own.timer.end(commands, "binning");
        }
        pipelines_.bind(commands, slot);
        if (step == 0) {
            maps_.draw(commands, scene_, frame_plan.eye);
            own.timer.end(commands, "shadow_maps");
        }
        gpu::Pass pass = pass_of(own, clip, step % own_steps, own_steps);
        if (step >= own_steps) {  // Every light is taken away again.
            frame_plan.lights.lookup = gpu::lookup_all;
            pass.first_light = (step - own_steps) * light_budget();
            pass.is_first = 0;
            pass.weight = -1;
        }
        Passes passes(commands, pipelines_, scene_, dense_, targets_, frame_plan, own.timer);
        std::invoke(is_debug ? &Passes::debug : &Passes::shade, passes, pass);
        frame_plan.lights.lookup = own.feed->lookup();
        if (step + 1 == steps) {
            finish(passes, request, clip);
            vk::copy(commands, own.feedback, own.report, {0, 0, sizeof(gpu::Feedback)});
            sync.signal = own.feed->release(commands, slot);
        }
        own.ticket = device_->submit(commands, sync);
    }
}

bool Renderer::settle(std::uint32_t slot) {
    Slot& own = slots_[slot];
    device_->wait(own.ticket);
    const gpu::Feedback feedback = own.report.mapped<gpu::Feedback>(1).front();
    const bool had_lists = own.feed->settle(slot);
    if (had_lists) longest_list_ = feedback.longest_list;
    if (feedback.missed_depths != 0) {
        own.awaits_depths = false;
        own.request.depths = nullptr;
    }
    return had_lists && feedback.missed_depths == 0 && feedback.is_spoiled == 0 &&
           feedback.longest_list <= own.shares * light_budget();
}

// Temporal frames are blended into each other, so those in flight behind it are done again too, from the same history.
void Renderer::redo(std::uint32_t slot) {
    std::vector<std::uint32_t> again{slot};
    const auto is_temporal = [this](std::uint32_t each) { return slots_[each].request.look.is_temporal; };
    if (is_temporal(slot) || std::ranges::any_of(queue_, is_temporal)) {
        const std::uint32_t own_longest = longest_list_;
        for (const std::uint32_t later : queue_) {
            settle(later);
            again.push_back(later);
        }
        longest_list_ = std::max(longest_list_, own_longest);
        targets_.clear_spoiled();
        history_ = slots_[slot].history;
    }
    for (const std::uint32_t each : again) bin(each);
    feed_->hand_over();
    for (const std::uint32_t each : again) shade(each);
}

Picture Renderer::take() {
    const std::uint32_t slot = queue_.front();
    queue_.pop_front();
    while (!settle(slot)) redo(slot);
    Slot& own = slots_[slot];
    Picture picture{format_.size,
                    &own.pixels,
                    own.report.mapped<gpu::Feedback>(1).front(),
                    own.timer.times(),
                    own.lamp_count,
                    own.attempts,
                    own.stored_grid.has_value(),
                    own.stored_grid ? &*own.stored_grid : &own.grid.value(),
                    own.awaits_depths || own.request.depths};
    if (!picture.pass_us.empty()) picture.pass_us["binning"] += own.feed->binning_us(slot);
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
