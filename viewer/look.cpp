#include "viewer/look.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"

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
    static const auto sky = std::make_shared<const Environment>(make_sky());
    environment = sky;
    environment_scale = glm::dvec3(sun_lux);
}

glm::dmat3 Lighting::environment_from_world() const {
    const glm::dvec3 east = direction_at(environment_turn_degrees, 0, up);
    return transpose(glm::dmat3(east, up, cross(east, up)));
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
    const glm::dvec3 east = ground_axes(up)[0];
    const double azimuth = glm::radians(azimuth_degrees);
    const double elevation = glm::radians(elevation_degrees);
    return std::cos(elevation) * (std::cos(azimuth) * east + std::sin(azimuth) * cross(east, up)) +
           std::sin(elevation) * up;
}

bool is_unshaded(const Look& look) {
    return look.debug_view != gpu::debug_none && look.debug_view != gpu::debug_difference;
}

gpu::LampSize lamp_size(const Look& look, const Bounds& scene) {
    if (look.lamp_radius) return {static_cast<float>(*look.lamp_radius), 0.5F};
    constexpr double usual_metres = 0.05;
    constexpr float most_share = 0.02F;  // A radius is at most this share of the range, and of the scene.
    return {static_cast<float>(std::min(usual_metres / look.metres_per_unit, most_share * scene.radius())), most_share};
}

float exposure_at(double ev100) { return static_cast<float>(1 / (1.2 * std::exp2(ev100))); }

}  // namespace froxel
