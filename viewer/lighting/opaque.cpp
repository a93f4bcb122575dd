// Fills the colour target with the background and the opaque surfaces, in a fragment or a compute shader.
#include <set>

#include "viewer/passes.hpp"

namespace froxel {
namespace {

void shade_forward(const FrameContext& frame, const gpu::ShadingParameters& parameters,
                   std::vector<const Draw*> draws) {
    if (draws.empty()) return;
    const PassScope pass(frame, "forward shading", "forward");
    const auto variant_of = [](const Draw& draw) { return draw.style.variant; };
    std::ranges::sort(draws, {}, [&](const Draw* draw) { return std::pair(variant_of(*draw), draw); });
    frame.push(parameters);
    vk::begin_rendering(frame.commands, frame.targets.for_color());
    for_each_run(draws, variant_of, [&](Draws run) {
        frame.pipelines.use(frame.commands, shading_pipeline(frame.choices, frame.scene, variant_of(*run.front())));
        record_draws(frame.commands, run, Faces::visible, frame.draws.is_mirrored);
    });
    vk::end_rendering(frame.commands);
}

void resolve(const FrameContext& frame, const gpu::ShadingParameters& parameters, Draws draws) {
    if (draws.empty()) return;
    const PassScope pass(frame, "visibility buffer resolve", "resolve");
    std::set<std::uint32_t> variants;
    for (const Draw* draw : draws) variants.insert(draw->style.variant);
    for (const std::uint32_t variant : variants)
        frame.over_picture(shading_pipeline(frame.choices, frame.scene, variant), parameters);
}

}  // namespace

PipelineKey shading_pipeline(const PipelineChoices& choices, const DeviceScene& scene, std::uint32_t variant) {
    const ShadingVariant& wanted = scene.variants()[variant];
    PipelineKey key{FROXEL_SHADER(forward_frag), choices.lights};
    key.constants.lobes = wanted.lobes;
    key.constants.textured_inputs = std::bit_cast<std::array<std::uint32_t, 2>>(wanted.textured_inputs);
    if (wanted.is_transparent) {
        key.constants.is_transparent = VK_TRUE;
        key.raster = {vk::color_format, VK_COMPARE_OP_GREATER_OR_EQUAL, wanted.hides, true};
    } else if (choices.path == ShadingPath::forward && !wanted.is_always_resolved) {
        key.raster = {.color = vk::color_format, .depth_test = VK_COMPARE_OP_EQUAL, .writes_depth = false};
    } else {
        key.shader = FROXEL_SHADER(resolve_comp);
        key.constants.shading_variant = variant;
    }
    return key;
}

void draw_background(const FrameContext& frame, const gpu::BackgroundParameters& parameters) {
    const PassScope pass(frame, "background", "background");
    frame.over_picture({FROXEL_SHADER(background_comp)}, parameters);
}

void shade_opaque(const FrameContext& frame, const gpu::ShadingParameters& parameters) {
    if (frame.choices.path == ShadingPath::forward) {
        shade_forward(frame, parameters, frame.draws.opaque);
    } else {
        resolve(frame, parameters, frame.draws.opaque);
    }
    resolve(frame, parameters, frame.draws.software);
}

}  // namespace froxel
