// The passes that show what goes into shading, for --debug, --stats, --layers and the window's probe.
#include "viewer/passes.hpp"

namespace froxel {

PipelineKey debug_pipeline(const PipelineChoices& choices) {
    return {FROXEL_SHADER(debug_comp),
            {.textured_inputs = for_any_material.textured_inputs, .lookup = choices.lights.lookup}};
}

void draw_debug_view(const FrameContext& frame, gpu::Address shadow_mask, gpu::Address occlusion) {
    const PassScope pass(frame, "debug view", "debug");
    frame.over_picture(
        debug_pipeline(frame.choices),
        gpu::DebugParameters{shadow_mask, occlusion, frame.grid.aabb_space(AabbFrame::view), frame.look.debug_view});
}

void count_lights(const FrameContext& frame) {
    const PassScope pass(frame, "light statistics", "census");
    frame.reduce({FROXEL_SHADER(light_stats_comp), {.lookup = frame.choices.lights.lookup}},
                 gpu::LightStatsParameters{});
}

void probe_pixel(const FrameContext& frame, glm::ivec2 pixel) {
    if (!frame.draws.transparent.empty()) draw_visibility_buffer(frame, true);
    const PassScope pass(frame, "probe");
    frame.dispatch({FROXEL_SHADER(probe_comp), {.lookup = frame.choices.lights.lookup}}, gpu::ProbeParameters{pixel},
                   {1, 1});
}

void store_layers(FrameContext& frame, gpu::Address layers) {
    frame.subpixel = {};
    draw_visibility_buffer(frame, true);
    const PassScope pass(frame, "layers", "layers");
    frame.over_picture({FROXEL_SHADER(layers_comp), for_any_material}, gpu::LayersParameters{layers});
}

}  // namespace froxel
