#include "viewer/look.hpp"

#include <algorithm>
#include <format>

#include "builder/error.hpp"

namespace froxel {

void Lighting::add(std::vector<DistantLight> lights) {
    constexpr std::size_t most = gpu::most_distant_lights - 2;  // A sun and a rim light may join them.
    if (lights.size() > most)
        throw Error(std::format("{} directional lights are past the limit of {}", lights.size(), most));
    if (!sun && !lights.empty()) {
        const auto brightest =
            std::ranges::max_element(lights, {}, [](const DistantLight& light) { return length(light.lux); });
        sun = *brightest;
        lights.erase(brightest);
    }
    unshadowed = std::move(lights);
}

void Lighting::set_sky(double sun_lux) {
    sky_nits = glm::dvec3(0.115, 0.13, 0.16) * sun_lux;
    ground_nits = glm::dvec3(0.04, 0.037, 0.035) * sun_lux;
}

Lighting default_rig(const glm::dvec3& up) {
    Lighting rig{.sun = DistantLight{direction_at(125, 48, up), glm::dvec3(1, 0.96, 0.9) * default_sun_lux},
                 .sun_diameter_degrees = 3,
                 .rim = DistantLight{direction_at(-40, 25, up), glm::dvec3(0.24, 0.27, 0.33) * default_sun_lux},
                 .up = up};
    rig.set_sky(default_sun_lux);
    return rig;
}

glm::dvec3 direction_at(double azimuth_degrees, double elevation_degrees, const glm::dvec3& up) {
    const glm::dvec3 east(1, 0, 0);
    const double azimuth = glm::radians(azimuth_degrees);
    const double elevation = glm::radians(elevation_degrees);
    return std::cos(elevation) * (std::cos(azimuth) * east + std::sin(azimuth) * cross(east, up)) +
           std::sin(elevation) * up;
}

float exposure_at(double ev100) { return static_cast<float>(1 / (1.2 * std::exp2(ev100))); }

}  // namespace froxel
