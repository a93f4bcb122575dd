#include "setup/inputs.hpp"

#include <algorithm>
#include <iostream>

namespace froxel {

std::size_t Inputs::recorded_frames() const {
    std::size_t frames = std::max<std::size_t>(cameras.size(), 1);
    for (const LightSource& source : recorded) frames = std::max(frames, source.frames);
    return frames;
}

std::size_t Inputs::animated_frames() const {
    return 1 + static_cast<std::size_t>(
                   std::clamp(scene.animation.duration_seconds() * frames_per_second + 1e-3, 0.0, max_frames - 1.0));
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
        still_lights = lights_at(0, scene.lights);
    if (!edited.empty() || !scattered->empty()) capture = nullptr;
}

Shot Inputs::shot_at(std::size_t frame, double between) const {
    Moment moment = moment_of(scene, (double(frame % animated_frames()) + between) / frames_per_second);
    return {.camera = cameras.empty() ? moment.cameras.front() : cameras[cameras.size() > 1 ? frame : 0],
            .lights = lights_at(frame, std::move(moment.lights)),
            .distant_lights = std::move(moment.distant_lights),
            .poses = std::move(moment.instances)};
}

std::vector<std::size_t> Inputs::some_frames(std::size_t most) const {
    std::vector<std::size_t> frames(std::min(frame_count(), most));
    for (std::size_t i = 1; i < frames.size(); ++i) frames[i] = i * (frame_count() - 1) / (frames.size() - 1);
    return frames;
}

void Inputs::print_warnings() const {
    for (const std::string& warning : scene.warnings) std::cerr << "froxel: warning: " << warning << '\n';
}

}  // namespace froxel
