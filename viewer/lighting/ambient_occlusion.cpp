#include "viewer/passes.hpp"

namespace froxel {

PipelineKey occlusion_pipeline(const PipelineChoices& choices) {
    return {choices.occlusion == Occlusion::screen ? FROXEL_SHADER(gtao_comp) : FROXEL_SHADER(height_ao_comp)};
}

gpu::Address compute_occlusion(const FrameContext& frame) {
    if (frame.choices.occlusion == Occlusion::off) return {};
    const PassScope pass(frame, "ambient occlusion", "ao");
    const gpu::Address occlusion = frame.targets.per_pixel("occlusion", sizeof(float));
    const gpu::OcclusionParameters parameters{frame.targets.per_pixel("noisy occlusion", sizeof(float)), occlusion};
    frame.over_picture(occlusion_pipeline(frame.choices), parameters);
    frame.over_picture({FROXEL_SHADER(ao_blur_comp)}, parameters);
    return occlusion;
}

}  // namespace froxel
