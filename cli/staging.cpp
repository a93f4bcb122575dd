#include "cli/staging.hpp"

#include <algorithm>
#include <format>

namespace froxel::cli {
namespace {

constexpr glm::vec3 night_sky_nits{0.016F, 0.024F, 0.055F};

bool brings_light(const Inputs& inputs) {
    return !inputs.scene.distant_lights.empty() ||
           std::ranges::any_of(inputs.lights, [](const auto& lights) { return !lights->empty(); });
}

bool is_all_unlit(const Scene& scene) {
    return std::ranges::all_of(scene.meshes, [&](const Mesh& mesh) {
        return (scene.materials[mesh.material].flags & gpu::material_unlit) != 0;
    });
}

Lighting lighting_of(const LookOptions& options, const glm::dvec3& up, const Inputs& inputs) {
    const bool has_rig = !brings_light(inputs);
    Lighting lighting = has_rig ? default_rig(up) : Lighting{.up = up};
    if (const std::optional<SunOption>& sun = options.sun) {
        // The user's sun, or none, takes the place of the rig's two lights.
        lighting = {.up = up, .relights_unlit = sun->is_on};
        if (sun->is_on)
            lighting.sun = {direction_at(sun->azimuth_degrees, sun->elevation_degrees, up), glm::dvec3(sun->lux)};
    }
    if (!inputs.is_demo || !options.sun) lighting.add(inputs.scene.distant_lights);
    lighting.sun_diameter_degrees = options.sun_diameter_degrees.value_or(lighting.sun_diameter_degrees);
    lighting.relights_unlit |= inputs.has_added_lights;

    const double sun_lux =
        lighting.sun ? std::max({lighting.sun->lux.r, lighting.sun->lux.g, lighting.sun->lux.b}) : default_sun_lux;
    lighting.set_sky(options.sky.value_or(has_rig) ? sun_lux : 0);
    if (inputs.is_demo && !options.sun && !options.sky) {
        lighting.sky_nits = night_sky_nits;
        lighting.ground_nits = 0.3F * night_sky_nits;
    }
    return lighting;
}

}  // namespace

Look look_of(const Options& options, const Inputs& inputs, int default_samples) {
    const LookOptions& wished = options.look;
    Look look{.lighting = lighting_of(wished, options.input.up, inputs),
              .metres_per_unit = options.input.metres_per_unit,
              .ambient_occlusion = wished.ambient_occlusion,
              .debug_view = wished.debug_view,
              .samples = wished.samples.value_or(default_samples)};
    // The rig's strength is known, so it needs no metering, which would turn a white model grey.
    const bool shows_own_colours = is_all_unlit(inputs.scene) && !look.lighting.relights_unlit;
    if (shows_own_colours || (!brings_light(inputs) && !wished.sun && wished.sky.value_or(true))) look.exposure = 1;
    if (wished.ev100) look.exposure = exposure_at(*wished.ev100);
    look.tone_maps = wished.tone_maps.value_or(!shows_own_colours);
    return look;
}

std::string describe(const Hardware& hardware, const Method* method) {
    if (method == nullptr) return "every light at every pixel, on " + hardware.gpu.name();
    return hardware.description() +
           (hardware.why_not_cuda.empty() ? "" : std::format("; not cuda, as {}", hardware.why_not_cuda));
}

}  // namespace froxel::cli
