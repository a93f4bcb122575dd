#pragma once

#include "scene/scene.hpp"

namespace froxel {

struct Scatter {
    std::size_t count = 0;
    std::uint64_t seed = 1;
    double overlap = 8;  ///< How many lights reach a point of the surface, on average.
    double metres_per_unit = 1;
    glm::dvec3 up{0, 1, 0};
};

/// Returns point lights spread over the scene's surfaces by area, a little off them. Throws Error if it has no surface.
Lights scatter_lights(const Scene& scene, const Scatter& scatter);

/// Returns a bright colour. The hues repeat with a period of 1.
glm::vec3 lamp_color(double hue);

}  // namespace froxel
