#pragma once

#include "setup/settings.hpp"

namespace froxel {

/// The defaults that a scene brings with it, which give way to the user's options. A scene from files brings none.
struct Preset {
    /// If the scene has a sky, its distant lights are part of it, and they leave when the user gives a sun or a
    /// panorama.
    std::shared_ptr<const Environment> (*sky)() = nullptr;
    std::optional<double> sun_diameter_degrees;  ///< This goes with those distant lights.
    std::optional<float> exposure;               ///< This goes with that sky.
    double glow = 0;
    /// Returns lamps that take the place of scattered lights, and may put some fixed ones into the scene.
    Lights (*make_lamps)(const InputOptions& options, Scene& scene) = nullptr;
    std::optional<gpu::Circling> circling;              ///< If it is set, those lamps always move, and in this way.
    std::optional<std::size_t> workstation_lamp_count;  ///< A window on an NVIDIA card starts with this many.
    std::optional<glm::ivec2> software_window_size;
    bool bins_animation = true;  ///< `build` takes every frame of the scene's animation without being asked to.
    BuiltIn built_in;            ///< A capture stores this, so that it gets the same scene and preset again.
};

/// `capture` is the capture that the demo is shown for, if there is one.
Preset demo_preset(const InputOptions& options, const std::optional<CaptureInfo>& capture);

}  // namespace froxel
