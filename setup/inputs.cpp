#include "setup/inputs.hpp"

#include <algorithm>
#include <format>

#include "scene/lights/scatter.hpp"
#include "setup/messages.hpp"

namespace froxel {

std::size_t Inputs::recorded_frames() const {
    std::size_t count = has_captured_cameras ? captured.value().path_frames : std::max<std::size_t>(cameras.size(), 1);
    for (const LightSource& source : recorded) count = std::max(count, source.frames);
    return count;
}

std::size_t Inputs::animated_frames() const {
    return 1 + static_cast<std::size_t>(
                   std::clamp(scene.animation.duration_seconds() * frames_per_second + 1e-3, 0.0, max_frames - 1.0));
}

std::size_t Inputs::captured_index(std::size_t frame) const {
    return captured.value().path_frames > 1 ? frame - captured.value().first_frame : 0;
}

bool Inputs::has_added_lights() const {
    const auto adds = [this](const LightSource& source) {
        return !source.table.empty() || captured.value().look.adds_lights;
    };
    return std::ranges::any_of(recorded, adds) || !edited.empty() || !scattered->empty();
}

bool Inputs::brings_light() const { return !scene.distant_lights.empty() || !still_lights || !still_lights->empty(); }

std::shared_ptr<const Lights> Inputs::lights_at(std::size_t frame, Lights of_scene) const {
    if (still_lights) return still_lights;
    std::vector<std::shared_ptr<const Lights>> parts;
    parts.reserve(recorded.size() + 3);
    for (const LightSource& source : recorded) parts.push_back(source.at(source.frames > 1 ? frame : 0));
    parts.push_back(std::make_shared<const Lights>(std::move(of_scene)));
    parts.push_back(std::make_shared<const Lights>(edited));
    parts.push_back(scattered);
    std::erase_if(parts, [](const auto& part) { return part->empty(); });
    if (parts.size() == 1) return parts.front();
    Lights all;
    for (const auto& part : parts) append(all, *part);
    return std::make_shared<const Lights>(std::move(all));
}

void Inputs::gather_lights() {
    still_lights = nullptr;
    if (scene.animation.lights.empty() && std::ranges::all_of(recorded, &LightSource::is_still))
        still_lights = lights_at(held_frames().first, scene.lights);
    if (!edited.empty() || !scattered->empty()) capture = nullptr;
}

void Inputs::scatter(const InputOptions& options) {
    Lights lights;
    if (preset.make_lamps != nullptr) {
        lights = preset.make_lamps(options, scene);
    } else if (options.scatter_count) {
        const Scatter how{*options.scatter_count, options.seed, options.overlap, metres_per_unit, up};
        lights = within("--lights", [&] { return scatter_lights(scene, how); });
    }
    scattered = std::make_shared<const Lights>(std::move(lights));
    gather_lights();
}

void Inputs::edit_material(std::uint32_t material, const std::string& input, std::span<const float> value) {
    if (material >= scene.materials.size())
        throw Error(std::format("the setup edits material {}, which the scene does not have", material));
    const auto inputs = inputs_of(scene.materials[material]);
    const auto* const found = std::ranges::find(inputs, input, &MaterialInput::name);
    if (found == inputs.end() || found->value.size() != value.size())
        throw Error(std::format("the setup edits {}, which is not an input of {}", in_quotes(input),
                                counted(value.size(), "number")));
    std::ranges::copy(value, found->value.begin());
    found->texture->texture = -1;
    clamp_inputs(scene.materials[material]);
}

double Inputs::scene_seconds_at(std::size_t frame, double between) const {
    if (is_flight()) return captured.value().look.scene_seconds[captured_index(frame)];
    return (double(frame % animated_frames()) + between) / frames_per_second;
}

Shot Inputs::shot_at(std::size_t frame, double between) const {
    Moment moment = moment_of(scene, scene_seconds_at(frame, between));
    const std::size_t camera = has_captured_cameras ? captured_index(frame) : cameras.size() > 1 ? frame : 0;
    return {.camera = cameras.empty() ? moment.cameras.front() : cameras[camera],
            .lights = lights_at(frame, std::move(moment.lights)),
            .distant_lights = std::move(moment.distant_lights),
            .poses = std::move(moment.instances)};
}

std::vector<std::size_t> Inputs::some_frames(std::size_t most) const {
    const FrameRange held = held_frames();
    std::vector<std::size_t> some(std::min(held.size(), most), held.first);
    for (std::size_t i = 1; i < some.size(); ++i) some[i] += i * (held.size() - 1) / (some.size() - 1);
    return some;
}

std::optional<double> Inputs::scene_end(const Camera& camera, std::size_t frame) const {
    if (!scene_bounds.is_empty()) return depth_range(camera, scene_bounds).y;
    return has_captured_cameras ? std::optional(captured_ends[captured_index(frame)]) : std::nullopt;
}

FileFingerprints Inputs::scene_fingerprints() const {
    return scene_sources.empty() && captured ? captured->scene_fingerprints : fingerprints_of(scene_sources);
}

void Inputs::print_warnings() const {
    for (const std::string& warning : scene.warnings) print_warning(warning);
}

}  // namespace froxel
