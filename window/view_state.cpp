#include "window/view_state.hpp"

#include <unistd.h>

#include <iostream>

#include "scene/framing.hpp"

namespace froxel {
namespace {

// A new light stands a little off the surface, and makes it about as bright as what is seen already.
Light light_over(const Picked& place, double distance, double metres_per_unit, float exposure) {
    constexpr double range_per_distance = 0.35;
    constexpr double lift_per_range = 0.2;
    const double range = range_per_distance * distance;
    const double lift = lift_per_range * range;
    return {.position = place.point + lift * glm::dvec3(place.probe.normal),
            .range = range,
            .color = {1.0F, 0.85F, 0.7F},
            .intensity_candela = static_cast<float>(4 * std::pow(lift * metres_per_unit, 2) / exposure)};
}

}  // namespace

bool ViewState::moves() const { return request.motion || workspace.inputs().frames.size() > 1; }

Orbit& ViewState::orbit() {
    is_stale = true;
    return scene.orbit ? *scene.orbit : scene.orbit.emplace(request.camera, bounds, up());
}

void ViewState::go_to(const std::optional<Camera>& camera) {
    scene.orbit = camera ? std::optional(Orbit(*camera, bounds, up())) : std::nullopt;
    is_stale = true;
}

void ViewState::frame_all() { go_to(framing_camera(workspace.inputs().scene, up(), max(window.size(), 1))); }

void ViewState::say(std::string text) {
    std::cout << text << '\n' << std::flush;
    message = std::move(text);
    is_error = false;
}

bool ViewState::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const DeviceLost&) {
        throw;
    } catch (const std::exception& error) {
        if (std::exchange(message, cause_of(error)) != cause_of(error)) std::cerr << "froxel: " << message << '\n';
        is_error = true;
        return false;
    }
}

void ViewState::save_setup(const Path& path) {
    workspace.save_setup(path, own_camera(), max(window.size(), 1));
    say("saved " + path.string());
}

void ViewState::rescue_edits() {
    if (!workspace.has_unsaved_edits()) return;
    const Path path = unused_name("froxel-unsaved", ".json");
    try {
        save_setup(path);
    } catch (const Error&) {
        save_setup(unused_name((std::filesystem::temp_directory_path() / "froxel-unsaved").string(), ".json"));
    }
}

void ViewState::toggle_recording() {
    if (!recorder.is_recording()) return recorder.start();
    // A flight cannot be flown again, so it goes to the temporary folder if this one is closed to it.
    const Path stem = access(".", W_OK) == 0 ? Path("froxel") : std::filesystem::temp_directory_path() / "froxel";
    recorder.stop(unused_name(stem.string(), ".npz"), workspace, bounds, max(window.size(), 1));
}

void ViewState::set_method(const Method* method) {
    change([&](Settings& to) {
        to.set(&BinningOptions::method, method);
        to.reset(&BinningOptions::cap);
    });
}

void ViewState::set_tool(Tool chosen) {
    if (chosen == Tool::light) workspace.make_lights_editable();
    tool = chosen;
    scene.measured.clear();
    scene.light.reset();
}

void ViewState::delete_light() {
    if (!scene.light) return;
    workspace.edit_lights(
        [index = std::ptrdiff_t(*scene.light)](Lights& lights) { lights.erase(lights.begin() + index); });
    scene.light.reset();
}

void ViewState::use_probe(const Picture& picture) {
    const ProbeUse asked = std::exchange(probe_use, ProbeUse::none);
    if (asked == ProbeUse::none) return;
    const gpu::Probe& probe = picture.feedback.probe;
    scene.hovered.reset();
    if (probe.has_surface != 0) scene.hovered = {request.camera.eye() + glm::dvec3(probe.from_eye), probe};
    if (asked == ProbeUse::click && tool == Tool::pick) scene.picked = scene.hovered;
    if (!scene.hovered) return;
    const Picked place = *scene.hovered;
    if (asked == ProbeUse::focus) orbit().focus(place.point);
    if (asked == ProbeUse::click && tool == Tool::measure) {
        if (scene.measured.size() == 2) scene.measured.clear();
        scene.measured.push_back(place.point);
    }
    if (asked == ProbeUse::click && tool == Tool::light) {
        const double distance =
            request.camera.lens.orthographic ? 3 * request.camera.lens.half_height : length(probe.from_eye);
        const Light light =
            light_over(place, distance, request.look.metres_per_unit, request.look.exposure.value_or(1));
        workspace.edit_lights([&](Lights& lights) { lights.push_back(light); });
        scene.light = workspace.inputs().edited.size() - 1;
    }
}

}  // namespace froxel
