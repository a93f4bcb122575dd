#include "builder/lights.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "builder/limits.hpp"

namespace froxel {
namespace {

constexpr std::size_t lights_per_task = 16384;

double cos_degrees(double degrees) { return std::cos(glm::radians(degrees)); }

glm::dvec3 unit_up(const Light& light) {
    const glm::dvec3 normal = normalize(glm::dvec3(light.direction));
    glm::dvec3 side = cross(glm::dvec3(light.up), normal);
    if (length(side) == 0)
        side = cross(std::abs(normal.y) < 0.999 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, -1), normal);
    return cross(normal, normalize(side));
}

}  // namespace

double Light::reach_degrees() const {
    if (type == LightType::spot) return outer_degrees;
    return type == LightType::rect ? 90 : 180;
}

void check_light_count(std::size_t count) {
    if (count > max_lights) throw Error(std::format("{} lights are past the limit of {}", count, max_lights));
}

LightGeometry pack_geometry(std::span<const Light> lights, const glm::dvec3& origin) {
    check_light_count(lights.size());
    const bool has_cones =
        std::ranges::any_of(lights, [](const Light& light) { return light.type != LightType::point; });
    LightGeometry geometry;
    geometry.spheres.resize(lights.size());
    geometry.cones.resize(has_cones ? lights.size() : 0);
    parallel_for(lights.size(), lights_per_task, [&](std::size_t i) {
        const Light& light = lights[i];
        geometry.spheres[i] = {.position = light.position - origin,
                               .range = static_cast<float>(std::min<double>(light.range, gpu::unbounded_range))};
        if (!has_cones) return;
        geometry.cones[i] = {
            .direction = light.type == LightType::point ? glm::dvec3(0) : normalize(glm::dvec3(light.direction)),
            .cos_outer = static_cast<float>(cos_degrees(light.reach_degrees()))};
    });
    return geometry;
}

void pack_emission(std::span<const Light> lights, double metres_per_unit, std::span<gpu::LightEmission> out) {
    const auto per_square_unit = static_cast<float>(1 / (metres_per_unit * metres_per_unit));
    parallel_for(lights.size(), lights_per_task, [&](std::size_t i) {
        const Light& light = lights[i];
        gpu::LightEmission emission{.intensity = light.color * light.intensity_candela * per_square_unit};
        if (light.type == LightType::spot) {
            const double fade = cos_degrees(light.inner_degrees) - cos_degrees(light.outer_degrees);
            emission.fade_scale = static_cast<float>(1 / std::max(fade, 1e-6));
        } else if (light.type == LightType::rect) {
            emission.half_up = glm::vec3(unit_up(light)) * (light.size.y / 2);
            emission.half_width = light.size.x / 2;
        }
        out[i] = emission;
    });
}

LitDepths lit_depths(const Camera& camera, std::span<const Light> lights) {
    const glm::dvec3 forward = camera.forward();
    LitDepths lit;
    for (const Light& light : lights) lit.add(dot(forward, light.position - camera.position), light.range);
    return lit;
}

double far_depth(const Camera& camera, const LitDepths& lit, std::optional<double> scene_end) {
    if (camera.far) return *camera.far;
    if (lit.deepest_unbounded && !scene_end && lit.bounded_end <= camera.near)
        throw Error("the lights in view reach for ever and there is no scene, so the camera needs a 'far'");
    double far = std::max({camera.near, lit.bounded_end, lit.deepest_unbounded.value_or(camera.near)});
    if (lit.deepest_unbounded || far == camera.near) far = std::max(far, scene_end.value_or(far));
    const double least_thickness = camera.lens.orthographic ? camera.lens.half_height : camera.near;
    return far > camera.near + 1e-3 * least_thickness ? far : camera.near + least_thickness;
}

}  // namespace froxel
