// The half of Renderer that records one frame. Read it from record(), which is last.
#include <algorithm>

#include "viewer/renderer.hpp"

namespace froxel {
namespace {

constexpr std::uint32_t most_timed_passes = 24;  // In one submission.

// Ambient occlusion is computed only where something would show it.
Occlusion occlusion_for(const Look& look, const Bounds& scene) {
    const bool is_shown =
        is_unshaded(look) ? look.debug_view == gpu::debug_ao : look.lighting.rim || look.lighting.environment;
    return is_shown && !scene.is_empty() ? look.occlusion : Occlusion::off;
}

}  // namespace

PassScope::PassScope(const FrameContext& frame, const char* label, std::string_view stats_key)
    : frame_(&frame), stats_key_(stats_key) {
    frame.device.begin_label(frame.commands, label);
}

PassScope::~PassScope() {
    frame_->device.end_label(frame_->commands);
    if (!stats_key_.empty()) frame_->timer.end(frame_->commands, stats_key_);
}

std::vector<PipelineKey> Renderer::slow_pipelines(const PipelineChoices& choices) const {
    std::vector<PipelineKey> keys{
        shadow_mask_pipeline(choices), {FROXEL_SHADER(background_comp)}, {FROXEL_SHADER(tone_map_comp)}};
    for (std::uint32_t variant = 0; variant < scene_.variants().size(); ++variant)
        keys.push_back(shading_pipeline(choices, scene_, variant));
    if (choices.occlusion != Occlusion::off) keys.push_back(occlusion_pipeline(choices));
    return keys;
}

FrameContext Renderer::prepare(Slot& slot) {
    const Look& look = slot.request.look;
    const FroxelGrid& grid = slot.grid.value();
    const Bounds& bounds = scene_.bounds();
    const glm::dvec3 eye = grid.camera().eye();
    const glm::dmat4 clip = clip_from_eye(grid, bounds);
    DrawList draws = visible_draws(scene_, grid.camera(), clip);
    if (lights_.lights != slot.request.lights) lights_ = summarise_lights(slot.request.lights);
    const ShadowCasters casters = choose_casters(lights_, look, {Frustum(clip, eye), eye, bounds});
    slot.caster_count = static_cast<std::uint32_t>(casters.casters.size());
    write_caster_table(casters.casters, slot.caster_table);
    if (slot.awaits_depths) slot.cell_reset = bound_transparent(grid, scene_, draws.transparent, slot.boxes);

    gpu::Frame constants{.lights = slot.feed->view(slot.number),
                         .size = format_.size,
                         .feedback = slot.feedback.address(),
                         .lighting = frame_lighting(look, bounds),
                         .scene = scene_.arrays(*device_, eye, slot.instances),
                         .maps = {.caster_table = slot.caster_table.address()}};
    maps_.prepare(constants, grid, look, bounds, draws.bounds, casters);
    pipelines_.set_frame(slot.number, constants);

    // These stay the same while the lights do, so that no shader is compiled as the camera moves.
    last_lights_ = {.lookup = slot.feed->lookup(),
                    .has_cones = FROXEL_IS_NULL(constants.lights.job.cones) ? VK_FALSE : VK_TRUE,
                    .has_rectangles = lights_.has_rectangles ? VK_TRUE : VK_FALSE,
                    .has_casters = look.shadowed_lamps > 0 && !lights_.may_cast.empty() ? VK_TRUE : VK_FALSE};
    const PipelineChoices choices{last_lights_, look.path.value_or(usual_path_), occlusion_for(look, bounds)};
    if (!is_unshaded(look)) pipelines_.warm(slow_pipelines(choices));

    slot.history = std::exchange(history_, std::nullopt);
    if (look.is_temporal && look.debug_view == gpu::debug_none)
        history_ = {clip, eye, slot.history ? slot.history->length + 1 : 0};
    return {*device_, pipelines_, scene_, targets_, slot.timer, grid, look, clip, std::move(draws), choices};
}

void Renderer::acquire_lists(FrameContext& frame, const Slot& slot) const {
    const PassScope pass(frame, "binning", "binning");
    vkCmdFillBuffer(frame.commands, slot.feedback, 0, VK_WHOLE_SIZE, 0);
    frame.sync.wait = slot.feed->acquire(frame.commands, slot.number);
}

void Renderer::bin_visible_cells(const FrameContext& frame, const Slot& slot) const {
    const PassScope pass(frame, "binning of visible cells", "binning");
    slot.feed->bin_visible(frame.commands, slot.number);
    pipelines_.bind(frame.commands, slot.number);
}

void Renderer::shade_sample(FrameContext& frame, const Slot& slot, std::uint32_t light_batches, float weight) {
    gpu::ShadingParameters shading{.raster = {frame.jittered_clip()},
                                   .light_budget = light_budget(),
                                   .relights_unlit = frame.look.lighting.relights_unlit ? 1U : 0U};
    for (std::uint32_t batch = 0; batch < light_batches; ++batch) {
        if (frame.has_radiance) {  // Each batch has its own submission, so that none holds the GPU for long.
            device_->submit(frame.commands, std::exchange(frame.sync, {}));
            frame.commands = device_->begin();
            pipelines_.bind(frame.commands, slot.number);
        }
        draw_visibility_buffer(frame, false);
        if (batch == 0) {
            if (slot.awaits_depths) reset_cell_depths(frame, slot.cell_reset);
            shading.shadow_mask = compute_shadow_mask(frame, slot.caster_count, slot.awaits_depths);
            shading.occlusion = compute_occlusion(frame);
            if (slot.awaits_depths) bin_visible_cells(frame, slot);
        }
        shading.first_light = batch * light_budget();
        shading.shows_environment = batch == 0 && frame.look.has_background ? 1 : 0;
        draw_background(frame, {shading.shows_environment});
        shade_opaque(frame, shading);
        shade_transparent(frame, shading);
        accumulate(frame, weight);
    }
}

void Renderer::draw_samples(FrameContext& frame, const Slot& slot, int samples) {
    if (is_unshaded(frame.look)) {
        draw_visibility_buffer(frame, true);
        const gpu::Address shadow_mask = compute_shadow_mask(frame, slot.caster_count, false);
        draw_debug_view(frame, shadow_mask, compute_occlusion(frame));
        return accumulate(frame, 1);
    }
    for (int sample = 0; sample < samples; ++sample) {
        frame.subpixel = history_ ? gpu::Subpixel{frame_jitter(history_->length), history_->length}
                                  : gpu::Subpixel{sample_jitter(sample, samples), std::uint32_t(sample)};
        shade_sample(frame, slot, slot.light_batches, 1 / static_cast<float>(samples));
    }
    if (frame.look.debug_view == gpu::debug_difference) {  // The picture that all lights give is subtracted.
        frame.choices.lights.lookup = gpu::lookup_all;
        shade_sample(frame, slot, batches_for(slot.request.lights->size()), -1);
        frame.choices.lights.lookup = slot.feed->lookup();
    }
}

void Renderer::post_process(const FrameContext& frame, const Slot& slot) {
    const Look& look = frame.look;
    const auto light_count = static_cast<std::uint32_t>(slot.request.lights->size());
    const bool is_debug = look.debug_view != gpu::debug_none;
    const bool is_exposed = format_.output != gpu::output_nits && !is_debug;
    const gpu::Address nits = history_
                                  ? blend_with_history(frame, slot.history, slot.request.repeats, most_listed(slot))
                                  : targets_.radiance();
    gpu::PostSource source{.nits = nits, .exposure = look.exposure.value_or(0)};
    if (is_exposed) meter_exposure(frame, nits);
    if (!is_debug && look.glow > 0 && light_count > 0) source.glows = draw_glows(frame, source, light_count);
    const gpu::Address bloom = is_exposed && look.bloom > 0 ? compute_bloom(frame, source) : gpu::Address{};
    tone_map(frame, source, bloom, slot.pixels.address(), format_.output);
}

void Renderer::record(Slot& slot) {
    const FrameRequest& request = slot.request;
    const std::size_t light_count = request.lights->size();
    const bool takes_all = slot.feed->lookup() == gpu::lookup_all;
    const std::size_t longest = takes_all ? light_count : std::min<std::size_t>(longest_list_, light_count);
    slot.light_batches = is_unshaded(request.look) ? 1 : batches_for(longest);
    const std::size_t pixel_bytes = format_.output == gpu::output_nits ? sizeof(glm::vec4) : sizeof(std::uint32_t);
    const std::size_t picture_bytes = pixel_bytes * format_.size.x * format_.size.y;
    slot.pixels.reserve(*device_, picture_bytes * (format_.has_layers ? 2 : 1),
                        format_.for_host ? vk::Placement::download : vk::Placement::device, "finished pixels");
    ++slot.attempts;
    pose(request);

    FrameContext frame = prepare(slot);
    const int samples = history_ || request.look.debug_view != gpu::debug_none ? 1 : request.look.samples;
    const std::uint32_t subtracted = request.look.debug_view == gpu::debug_difference ? batches_for(light_count) : 0;
    frame.commands = device_->begin();
    slot.timer.switch_off();
    if (request.measure != Measure::nothing)
        slot.timer.start(*device_, frame.commands, (samples * slot.light_batches + subtracted) * most_timed_passes);

    acquire_lists(frame, slot);
    pipelines_.bind(frame.commands, slot.number);
    maps_.draw(frame);
    draw_samples(frame, slot, samples);
    post_process(frame, slot);
    if (request.measure == Measure::times_and_lights) count_lights(frame);
    if (request.probe) probe_pixel(frame, *request.probe);
    if (format_.has_layers) store_layers(frame, slot.pixels.address() + picture_bytes);

    vk::copy(frame.commands, slot.feedback, slot.report, {0, 0, sizeof(gpu::Feedback)});
    frame.sync.signal = slot.feed->release(frame.commands, slot.number);
    slot.ticket = device_->submit(frame.commands, frame.sync);
}

}  // namespace froxel
