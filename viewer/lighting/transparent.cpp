// Shades blended and transmissive instances from far to near. Glass refracts a backdrop, which is a blurred copy of the
// picture so far. That is captured again when glass overlaps something that was drawn since the last capture.
#include "viewer/passes.hpp"

namespace froxel {
namespace {

constexpr int most_backdrops = 6;             // Each costs about 0.1 ms at 1080p.
constexpr std::size_t most_uncaptured = 256;  // Past so many boxes, the last one grows to hold the rest.

// Returns the part of the picture that a box may cover, in clip space and with no depth.
Bounds on_screen(const Bounds& bounds, const glm::dmat4& clip_from_eye, const glm::dvec3& eye) {
    Bounds covered;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec4 clip = clip_from_eye * glm::dvec4(bounds.corner(corner) - eye, 1);
        if (clip.w <= 0) return {glm::dvec3(-1), glm::dvec3(1)};
        covered.add({glm::dvec2(clip) / clip.w, 0});
    }
    return covered;
}

void capture_backdrop(const FrameContext& frame) {
    const PassScope pass(frame, "backdrop");
    frame.over_picture({FROXEL_SHADER(backdrop_comp)}, gpu::PyramidParameters{frame.targets.pyramid()});
    for (int level = 1; level <= gpu::last_level(frame.targets.size()); ++level) downsample(frame, level);
}

}  // namespace

void shade_transparent(const FrameContext& frame, gpu::ShadingParameters parameters) {
    if (frame.draws.transparent.empty()) return;
    const PassScope pass(frame, "transparent shading", "see_through");
    parameters.pyramid = frame.targets.pyramid();
    int backdrops = 0;
    std::vector<Bounds> uncaptured;
    const auto draw = [&](Draws instance) {
        const DrawStyle& style = instance.front()->style;
        const Bounds covered = on_screen(frame.scene.instance_bounds()[instance.front()->instance],
                                         parameters.raster.clip_from_eye, frame.grid.camera().eye());
        const auto overlaps = [&](const Bounds& other) {
            return all(lessThanEqual(max(covered.low, other.low), min(covered.high, other.high)));
        };
        if (style.refracts && backdrops < most_backdrops &&
            (backdrops == 0 || std::ranges::any_of(uncaptured, overlaps))) {
            vk::end_rendering(frame.commands);
            capture_backdrop(frame);
            frame.push(parameters);
            vk::begin_rendering(frame.commands, frame.targets.for_color());
            uncaptured.clear();
            ++backdrops;
        }
        if (uncaptured.size() < most_uncaptured) uncaptured.emplace_back();
        uncaptured.back().add(covered);

        frame.pipelines.use(frame.commands, shading_pipeline(frame.choices, frame.scene, style.variant));
        // Backs before fronts is right for anything convex. What hides its own back is drawn the cheaper way round.
        const bool hides = frame.scene.variants()[style.variant].hides;
        record_draws(frame.commands, instance, hides ? Faces::fronts : Faces::backs, frame.draws.is_mirrored);
        record_draws(frame.commands, instance, hides ? Faces::backs : Faces::fronts, frame.draws.is_mirrored);
    };
    frame.push(parameters);
    vk::begin_rendering(frame.commands, frame.targets.for_color());
    for_each_run(frame.draws.transparent, [](const Draw& each) { return each.instance; }, draw);
    vk::end_rendering(frame.commands);
}

}  // namespace froxel
