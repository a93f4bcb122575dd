// The window's controls, panels and overlays share this state.
#pragma once

#include "window/frame_times.hpp"
#include "window/orbit.hpp"
#include "window/recorder.hpp"
#include "window/window.hpp"
#include "window/window_renderer.hpp"

namespace froxel {

/// What a click on the scene does.
enum class Tool : std::uint8_t { pick, light, measure };

/// Why the next frame is to report the surface under the pointer.
enum class ProbeUse : std::uint8_t { none, hover, click, focus };

struct Picked {
    glm::dvec3 point;
    gpu::Probe probe;
};

/// All of this starts afresh with a new scene.
struct SceneState {
    std::optional<Orbit> orbit;  ///< Without it, the input's camera is used.
    double seconds = 0;
    bool is_playing = true;
    std::optional<Picked> hovered, picked;
    std::optional<std::size_t> light;  ///< This is the chosen one among the lights being edited.
    std::vector<glm::dvec3> measured;
    std::optional<FroxelGrid> frozen;
    int frozen_slice = 0;
};

struct ViewState {
    Window& window;
    Workspace& workspace;
    WindowRenderer& renderer;
    Recorder recorder;
    SceneState scene;
    Bounds bounds;
    FrameRequest request;  ///< The last picture was drawn from this.
    double step_seconds = 0;
    FrameTimes times;

    Tool tool = Tool::pick;
    ProbeUse probe_use = ProbeUse::none;
    glm::ivec2 probed_pixel{-1};
    bool is_stale = true;
    bool wants_screenshot = false;
    bool drag_looks = false;
    bool has_vsync = true;
    bool shows_panels = true;
    bool shows_times = false;  ///< The times were visible when the panels were last drawn.
    bool shows_keys = false;
    bool shows_volumes = false;
    bool shows_cell = false;
    bool asks_for_file = false;
    std::string message;
    bool is_error = false;

    [[nodiscard]] bool moves() const;
    [[nodiscard]] glm::dvec3 up() const { return workspace.settings().input.up.value_or(workspace.inputs().up); }
    [[nodiscard]] Camera camera() const { return scene.orbit ? scene.orbit->camera() : request.camera; }
    [[nodiscard]] std::optional<Camera> own_camera() const {
        return scene.orbit ? std::optional(camera()) : std::nullopt;
    }
    /// Returns the user's own camera, so that it can be moved. It starts where the input's camera is.
    Orbit& orbit();
    /// Without a camera, it goes back to the input's own.
    void go_to(const std::optional<Camera>& camera);
    void frame_all();

    void say(std::string text);
    /// Returns false, and shows the message, if `work` throws. A lost device is thrown on.
    bool attempt(const std::function<void()>& work);
    /// These change the settings, and show the message if the change is refused.
    void change(const SettingsChange& how) {
        attempt([&] { workspace.change(how); });
    }
    void set(auto field, const auto& value) {
        change([&](Settings& to) { to.set(field, value); });
    }
    void choose(auto field, const std::string& name) {
        change([&](Settings& to) { to.choose(field, name); });
    }

    void save_setup(const Path& path);
    /// Saves edits that would otherwise be lost, under a name of their own.
    void rescue_edits();
    void toggle_recording();
    void set_method(const Method* method);
    void set_tool(Tool chosen);
    void delete_light();
    /// Acts on the surface that the last picture found under the pointer.
    void use_probe(const Picture& picture);
};

}  // namespace froxel
