#include "setup/frame_source.hpp"

#include <algorithm>

#include "scene/formats/images/decode.hpp"
#include "setup/values.hpp"

namespace froxel {
namespace {

constexpr std::uint32_t usual_shadowed_lamps = 16;
constexpr float brightest_rig_nits = 100;
constexpr double usual_bloom = 0.08;
constexpr int usual_samples = 16;
constexpr int software_samples = 4;
constexpr std::uint64_t most_sampled_in_software = 500'000;  // This counts triangles and points.

bool outshines_the_rig(const Scene& scene) {
    return std::ranges::any_of(scene.materials, [](const Material& material) {
        return any(greaterThan(material.inputs.emission_luminance * material.inputs.emission_color,
                               glm::vec3(brightest_rig_nits)));
    });
}

bool is_all_unlit(const Scene& scene) {
    return std::ranges::all_of(scene.geometries, [&](const Geometry& geometry) {
        return (scene.materials[material_of(geometry)].flags & gpu::material_unlit) != 0;
    });
}

bool relights_unlit(const LookOptions& options, const Inputs& inputs) {
    return inputs.has_added_lights() || (options.sun && options.sun->is_on);
}

// The sun that was found in the panorama casts shadows, unless the scene has one of its own.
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

Lighting lighting_of(const LookOptions& options, const glm::dvec3& up, const Inputs& inputs, const Shot& shot,
                     const std::shared_ptr<const Environment>& environment) {
    // The window has its rig until the first lamp is placed, which may be in the middle of a flight.
    const bool is_unlit =
        inputs.is_flight() ? shot.lights->empty() && shot.distant_lights.empty() : !inputs.brings_light();
    const bool has_rig = is_unlit && !environment;
    Lighting lighting = has_rig ? default_rig(up) : Lighting{.up = up};
    if (const std::optional<SunOption>& sun = options.sun) {
        // The user's sun, or none, takes the place of the rig's two lights.
        lighting = {.up = up};
        if (sun->is_on)
            lighting.sun = {direction_at(sun->azimuth_degrees, sun->elevation_degrees, up), glm::dvec3(sun->lux)};
    }
    const Preset& preset = inputs.preset;
    if (preset.sky == nullptr || (!options.sun && !environment)) {
        lighting.add(shot.distant_lights);
        lighting.sun_diameter_degrees = preset.sun_diameter_degrees.value_or(lighting.sun_diameter_degrees);
    }
    lighting.relights_unlit = relights_unlit(options, inputs);
    lighting.environment_turn_degrees = options.environment_turn_degrees;

    lighting.environment = nullptr;
    if (environment) {
        add_environment(lighting, environment, options.environment_strength);
    } else if (options.environment ? options.environment == "sky" : has_rig) {
        lighting.set_sky(lighting.sun ? std::max({lighting.sun->lux.r, lighting.sun->lux.g, lighting.sun->lux.b})
                                      : default_sun_lux);
    } else if (preset.sky != nullptr && !options.sun && !options.environment) {
        lighting.environment = preset.sky();
    }
    lighting.environment_scale *= options.environment_strength;
    lighting.sun_diameter_degrees = options.sun_diameter_degrees.value_or(lighting.sun_diameter_degrees);
    return lighting;
}

int samples_for(const Scene& scene, const Hardware& hardware) {
    if (!hardware.gpu.is_software()) return usual_samples;
    return scene.triangle_count() + scene.point_count() > most_sampled_in_software ? 1 : software_samples;
}

Look look_of(const Settings& options, const Inputs& inputs, const Hardware& hardware, bool for_window) {
    const LookOptions& asked = options.look;
    Look look{.shadowed_lamps =
                  asked.shadowed_lamps.value_or(inputs.marks_shadows ? most_shadowed_lamps : usual_shadowed_lamps),
              .lamp_radius = asked.lamp_radius,
              .metres_per_unit = inputs.metres_per_unit,
              .occlusion = asked.occlusion,
              .path = asked.path,
              .has_visible_cells = asked.has_visible_cells,
              .debug_view = asked.debug_view,
              .samples = asked.samples.value_or(samples_for(inputs.scene, hardware)),
              .is_temporal = asked.is_temporal.value_or(for_window && !asked.samples),
              .has_background = !asked.is_transparent};
    // The rig's strength is known, so it needs no metering, which would turn a white model grey.
    const bool shows_own_colours = is_all_unlit(inputs.scene) && !relights_unlit(asked, inputs);
    const bool has_rig = !inputs.brings_light() && !asked.sun && asked.environment.value_or("sky") == "sky";
    if (shows_own_colours || (has_rig && !outshines_the_rig(inputs.scene))) look.exposure = 1;
    if (inputs.preset.exposure && !asked.sun && !asked.environment) look.exposure = inputs.preset.exposure;
    look.glow = static_cast<float>(asked.glow.value_or(inputs.preset.glow));
    if (asked.ev100) look.exposure = exposure_at(*asked.ev100);
    look.tone_map = asked.tone_map.value_or(shows_own_colours ? gpu::tone_none : gpu::tone_neutral);
    look.bloom = static_cast<float>(asked.bloom.value_or(look.tone_map == gpu::tone_none ? 0 : usual_bloom));
    return look;
}

}  // namespace

std::shared_ptr<const Environment> read_environment(const LookOptions& options) {
    const std::string name = options.environment.value_or("none");
    // The sky is made on first use, and this makes it while the scene loads.
    if (options.environment.value_or("sky") == "sky") Lighting().set_sky(1);
    if (!names_a_panorama(name)) return nullptr;
    return within(name, [&] {
        Image image = decode_image(read_file(name));
        if (image.floats.empty()) throw Error("an environment must be a Radiance or an OpenEXR image");
        return std::make_shared<const Environment>(make_environment(std::move(image), !options.sun));
    });
}

FrameSource::FrameSource(const Settings& options, const Inputs& inputs, std::shared_ptr<const Environment> environment,
                         const Hardware& hardware, bool for_window)
    : options_(&options),
      inputs_(&inputs),
      environment_(std::move(environment)),
      look_(look_of(options, inputs, hardware, for_window)) {}

FrameRequest FrameSource::request_at(std::size_t frame, double seconds, double between) const {
    Shot shot = inputs_->shot_at(frame, between);
    FrameRequest request{.camera = shot.camera,
                         .lights = shot.lights,
                         .grid = options_->binning.grid,
                         .look = look_,
                         .poses = std::move(shot.poses)};
    request.look.lighting =
        lighting_of(options_->look, options_->input.up.value_or(inputs_->up), *inputs_, shot, environment_);
    if (const auto& circling = inputs_->preset.circling; circling || options_->look.moves_lights) {
        const auto first_scattered = static_cast<std::uint32_t>(shot.lights->size() - inputs_->scattered->size());
        request.motion = {seconds, first_scattered, circling.value_or(gpu::Circling{})};
    }
    if (inputs_->capture && options_->given_that(affects_lists).empty()) {
        const std::size_t captured = inputs_->captured_index(frame);
        if (!stored_.second || stored_.first != captured)
            stored_ = {captured,
                       std::make_shared<const CapturedFrame>(inputs_->capture->frame(captured, shot.lights->size()))};
        request.stored = stored_.second;
    }
    return request;
}

}  // namespace froxel
