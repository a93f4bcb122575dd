#include <glm/gtc/matrix_transform.hpp>

#include "viewer/passes.hpp"

namespace froxel {

void accumulate(FrameContext& frame, float weight) {
    const PassScope pass(frame, "accumulation", is_unshaded(frame.look) ? "debug" : "anti_aliasing");
    frame.over_picture({FROXEL_SHADER(accumulate_comp)},
                       gpu::AccumulateParameters{frame.targets.radiance(), weight, frame.has_radiance ? 0U : 1U});
    frame.has_radiance = true;
}

gpu::Address blend_with_history(const FrameContext& frame, const std::optional<History>& last, std::uint32_t repeats,
                                std::uint32_t most_listed) {
    constexpr float moving_history_weight = 0.9F;
    const PassScope pass(frame, "temporal anti-aliasing", "anti_aliasing");
    const auto picture_of = [&](std::uint32_t number) {
        return frame.targets.per_pixel(number % 2 == 0 ? "even history" : "odd history", sizeof(glm::vec4));
    };
    const std::uint32_t length = last ? last->length + 1 : 0;
    gpu::TemporalParameters parameters{.radiance = frame.targets.radiance(),
                                       .blended = picture_of(length),
                                       .spoiled = frame.targets.spoiled(),
                                       .most_listed = most_listed,
                                       .is_still = repeats > 0 ? 1U : 0U};
    if (last) {
        const auto alike = static_cast<float>(std::min(length, repeats));  // Still frames all get the same weight.
        parameters.previous_clip_from_eye = translate(last->clip_from_eye, frame.grid.camera().eye() - last->eye);
        parameters.history = picture_of(last->length);
        parameters.history_weight =
            repeats > 0 ? alike / (alike + 1) : std::min(moving_history_weight, 1 - 1 / static_cast<float>(length + 1));
    }
    frame.over_picture({FROXEL_SHADER(temporal_comp)}, parameters);
    return picture_of(length);
}

}  // namespace froxel
