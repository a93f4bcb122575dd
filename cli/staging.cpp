#include "cli/staging.hpp"

#include <algorithm>
#include <format>

#include "scene/images/decode.hpp"

namespace froxel::cli {
namespace {

constexpr glm::vec3 night_sky_scale{0.13F, 0.18F, 0.33F};
constexpr std::uint32_t usual_shadowed_lamps = 16;
constexpr float brightest_rig_nits = 100;
constexpr double usual_bloom = 0.08;
constexpr int usual_samples = 16;
constexpr int software_samples = 4;

bool brings_light(const Inputs& inputs) {
    return !inputs.scene.distant_lights.empty() ||
           std::ranges::any_of(inputs.lights, [](const auto& lights) { return !lights->empty(); });
}

bool outshines_the_rig(const Scene& scene) {
    return std::ranges::any_of(scene.materials, [](const Material& material) {
        return any(greaterThan(material.inputs.emission_luminance * material.inputs.emission_color,
                               glm::vec3(brightest_rig_nits)));
    });
}

bool is_all_unlit(const Scene& scene) {
    return std::ranges::all_of(scene.meshes, [&](const Mesh& mesh) {
        return (scene.materials[mesh.material].flags & gpu::material_unlit) != 0;
    });
}

// The sun that was found in it casts shadows, unless the scene has one of its own.
void add_environment(Lighting& lighting, std::shared_ptr<const Environment> environment, double strength) {
    lighting.environment = std::move(environment);
    if (const std::optional<DistantLight>& found = lighting.environment->sun) {
        const DistantLight sun{found->toward * lighting.environment_from_world(),
                               found->lux * static_cast<float>(strength)};
        if (lighting.sun) return lighting.unshadowed.push_back(sun);
        lighting.sun = sun;
        lighting.sun_diameter_degrees = lighting.environment->sun_diameter_degrees;
    }
}

Lighting lighting_of(const LookOptions& options, const glm::dvec3& up, const Inputs& inputs,
                     std::shared_ptr<const Environment> environment) {
    const bool has_rig = !brings_light(inputs) && !environment;
    Lighting lighting = has_rig ? default_rig(up) : Lighting{.up = up};
    if (const std::optional<SunOption>& sun = options.sun) {
        // The user's sun, or none, takes the place of the rig's two lights.
        lighting = {.up = up, .relights_unlit = sun->is_on};
        if (sun->is_on)
            lighting.sun = {direction_at(sun->azimuth_degrees, sun->elevation_degrees, up), glm::dvec3(sun->lux)};
    }
    if (!inputs.is_demo || (!options.sun && !environment)) lighting.add(inputs.scene.distant_lights);
    lighting.relights_unlit |= inputs.has_added_lights;
    lighting.environment_turn_degrees = options.environment_turn_degrees;

    lighting.environment = nullptr;
    if (environment) {
        add_environment(lighting, std::move(environment), options.environment_strength);
    } else if (options.environment ? options.environment == "sky" : has_rig) {
        lighting.set_sky(lighting.sun ? std::max({lighting.sun->lux.r, lighting.sun->lux.g, lighting.sun->lux.b})
                                      : default_sun_lux);
    } else if (inputs.is_demo && !options.sun && !options.environment) {
        lighting.set_sky(1);
        lighting.environment_scale = night_sky_scale;
    }
    lighting.environment_scale *= options.environment_strength;
    lighting.sun_diameter_degrees = options.sun_diameter_degrees.value_or(lighting.sun_diameter_degrees);
    return lighting;
}

}  // namespace

std::shared_ptr<const Environment> read_environment(const LookOptions& options) {
    const std::string name = options.environment.value_or("none");
    if (name == "none" || name == "sky") return nullptr;
    return within(name, [&] {
        Image image = decode_image(read_file(name));
        if (image.floats.empty()) throw Error("an environment must be a Radiance or an OpenEXR image");
        return std::make_shared<const Environment>(make_environment(std::move(image), !options.sun));
    });
}

Look look_of(const Options& options, const Inputs& inputs, std::shared_ptr<const Environment> environment,
             const Hardware& hardware, bool for_window) {
    const LookOptions& wished = options.look;
    const bool is_software = hardware.device->adapter().type == VK_PHYSICAL_DEVICE_TYPE_CPU;
    Look look{.lighting = lighting_of(wished, options.input.up, inputs, std::move(environment)),
              .shadowed_lamps =
                  wished.shadowed_lamps.value_or(inputs.marks_shadows ? most_shadowed_lamps : usual_shadowed_lamps),
              .lamp_radius = wished.lamp_radius,
              .metres_per_unit = options.input.metres_per_unit,
              .occlusion = wished.occlusion,
              .path = wished.path,
              .debug_view = wished.debug_view,
              .samples = wished.samples.value_or(is_software ? software_samples : usual_samples),
              .is_temporal = wished.is_temporal.value_or(for_window && !wished.samples),
              .has_background = !wished.is_transparent};
    // The rig's strength is known, so it needs no metering, which would turn a white model grey.
    const bool shows_own_colours = is_all_unlit(inputs.scene) && !look.lighting.relights_unlit;
    const bool has_rig = !brings_light(inputs) && !wished.sun && wished.environment.value_or("sky") == "sky";
    if (shows_own_colours || (has_rig && !outshines_the_rig(inputs.scene))) look.exposure = 1;
    if (wished.ev100) look.exposure = exposure_at(*wished.ev100);
    look.tone_map = wished.tone_map.value_or(shows_own_colours ? gpu::tone_none : gpu::tone_neutral);
    look.bloom = static_cast<float>(wished.bloom.value_or(look.tone_map == gpu::tone_none ? 0 : usual_bloom));
    return look;
}

std::optional<Motion> motion_at(const Options& options, const Inputs& inputs, double seconds) {
    if (!options.look.moves_lights) return std::nullopt;
    return Motion{seconds, static_cast<std::uint32_t>(inputs.first_scattered)};
}

std::string describe(const Hardware& hardware, const Method* method) {
    if (method == nullptr) return "every light at every pixel, on " + hardware.gpu.name();
    return hardware.description() +
           (hardware.why_not_cuda.empty() ? "" : std::format("; not cuda, as {}", hardware.why_not_cuda));
}

}  // namespace froxel::cli
