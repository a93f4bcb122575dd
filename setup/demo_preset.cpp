#include "scene/demo/demo.hpp"
#include "setup/preset.hpp"

namespace froxel {
namespace {

constexpr std::size_t usual_lamp_count = 6000;

std::shared_ptr<const Environment> night_sky() {
    static const auto sky = std::make_shared<const Environment>(make_night_sky(demo_moon()));
    return sky;
}

Lights make_lamps(const InputOptions& options, Scene& scene) {
    DemoLamps lamps = make_demo_lamps(options.lamp_count.value_or(usual_lamp_count), options.seed, options.overlap);
    if (!options.edits.replaces_scene_lights) scene.lights = std::move(lamps.fixed);
    return std::move(lamps.drifting);
}

}  // namespace

Preset demo_preset(const InputOptions& options, const std::optional<CaptureInfo>& capture) {
    // The demo has its own lamps unless --lights replaces them. A capture of it holds them already.
    const bool has_lamps = capture ? capture->look.built_in.lamps : !options.scatter_count && !options.light_table;
    const bool makes_lamps = has_lamps && !capture;
    return {.sky = night_sky,
            .sun_diameter_degrees = 2.8,
            .exposure = has_lamps ? std::optional(2.2F) : std::nullopt,
            .glow = has_lamps ? 0.06 : 0,
            .make_lamps = makes_lamps ? make_lamps : nullptr,
            .circling = makes_lamps ? std::optional(demo_circling) : std::nullopt,
            .workstation_lamp_count = makes_lamps ? std::optional(50'000) : std::nullopt,
            .software_window_size = glm::ivec2(960, 540),
            .bins_animation = false,
            .built_in = {.scene = true, .lamps = has_lamps}};
}

}  // namespace froxel
