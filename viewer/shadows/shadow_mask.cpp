#include "viewer/passes.hpp"

namespace froxel {

PipelineKey shadow_mask_pipeline(const PipelineChoices& choices) {
    return {FROXEL_SHADER(shadow_mask_comp), {.has_casters = choices.lights.has_casters}};
}

gpu::Address compute_shadow_mask(const FrameContext& frame, std::uint32_t caster_count, bool finds_depths) {
    const PassScope pass(frame, "depths, normals and shadow mask", "shadows");
    const gpu::Address mask = frame.targets.per_pixel("shadow mask", sizeof(std::uint32_t) * (1 + caster_count / 4));
    frame.over_picture(shadow_mask_pipeline(frame.choices), gpu::ShadowMaskParameters{mask, finds_depths ? 1U : 0U});
    return mask;
}

}  // namespace froxel
