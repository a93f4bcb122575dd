// The light that comes from far away in all directions.
#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// Images by longitude and latitude, in nits. Their middle lies toward -Z, and their top toward +Y.
struct Environment {
    Image sharp;                 ///< Its alpha is the luminance that went to `sun`.
    std::vector<Image> blurred;  ///< They show it as GGX lobes see it; see gpu::roughness_per_level.
    std::optional<DistantLight> sun;
    double sun_diameter_degrees = 0;
    float background_roughness = 0;  ///< Above 0, it is blurred where it is seen directly.

    /// Returns a colour of luminance 1, or black if there is no sun.
    [[nodiscard]] glm::vec3 sun_color() const;
};

/// The image must hold floats. With `finds_sun`, a small spot that gives much of the light is taken out as a distant
/// light, which can cast shadows.
Environment make_environment(Image image, bool finds_sun);

/// Returns a sky with a few clouds over grey ground, as bright as goes with a sun of 1 lux.
Environment make_sky();

/// Returns a clear night, with the moon that the caller lights the scene by.
Environment make_night_sky(const glm::vec3& moon);

}  // namespace froxel
