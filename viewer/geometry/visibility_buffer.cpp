// The visibility buffer holds only an id for each pixel. Later passes rebuild the surface from it.
#include "viewer/passes.hpp"

namespace froxel {

void draw_visibility_buffer(const FrameContext& frame, bool with_transparent) {
    const DrawList& draws = frame.draws;
    if (!draws.software.empty()) {
        const bool has_hardware_draws = !draws.opaque.empty() || !draws.transparent.empty();
        software_raster_picture(frame, has_hardware_draws);
        if (!has_hardware_draws) return;
    }
    const PassScope pass(frame, "visibility buffer", "triangles");
    const auto draw = [&](Draws run) {
        PipelineKey key{.shader = FROXEL_SHADER(visibility_frag), .raster = {{.color = vk::id_format}}};
        if (run.front()->style.coverage != Coverage::solid)
            key.constants = {.textured_inputs = for_any_material.textured_inputs, .has_holes = VK_TRUE};
        frame.pipelines.use(frame.commands, key);
        record_draws(frame.commands, run, Faces::visible, draws.is_mirrored);
    };
    frame.push(gpu::RasterParameters{frame.jittered_clip()});
    vk::begin_rendering(frame.commands, frame.targets.for_visibility(draws.software.empty()));
    for_each_run(draws.opaque, [](const Draw& each) { return each.style.coverage; }, draw);
    if (with_transparent && !draws.transparent.empty()) draw(draws.transparent);
    vk::end_rendering(frame.commands);
}

}  // namespace froxel
