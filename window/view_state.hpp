// What the window's controls, panels and overlays share.
#pragma once

#include "window/frame_times.hpp"
#include "window/orbit.hpp"
#include "window/recorder.hpp"
#include "window/screen.hpp"
#include "window/window.hpp"

namespace froxel {

/// What a click on the scene does.
enum class Tool : std::uint8_t { pick, light, measure };

/// What the next picture is asked about the point under the pointer for.
enum class Question : std::uint8_t { nothing, hover, click, focus };

struct Picked {
    glm::dvec3 point;
    gpu::Probe probe;
};

/// All that a new scene starts afresh.
struct SceneState {
    std::optional<Orbit> orbit;  ///< Without it, the input's camera.
    double seconds = 0;
    bool is_playing = true;
    std::optional<Picked> hovered, picked;
    std::optional<std::size_t> light;  ///< Among those being edited.
    std::vector<glm::dvec3> measured;
    std::optional<FroxelGrid> frozen;
    int frozen_slice = 0;
};

struct ViewState {
    Window& window;
    Workspace& workspace;
    Screen& screen;
    Recorder recorder;
    SceneState scene;
    Bounds bounds;
    FrameRequest request;  ///< Of the last picture.
    double step_seconds = 0;
    FrameTimes times;

    Tool tool = Tool::pick;
    Question question = Question::nothing;
    glm::ivec2 asked_pixel{-1};
    bool is_stale = true;
    bool wants_screenshot = false;
    bool drag_looks = false;
    bool has_vsync = true;
    bool shows_panels = true;
    bool shows_times = false;  ///< As the panels were last drawn.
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
    /// Takes the camera over, to change it.
    Orbit& orbit();
    void go_to(const Camera& camera);
    void go_to_input_camera();
    void frame_all();

    void say(std::string text);
    /// Returns false, and shows the message, if `work` throws. A lost device goes on up.
    bool attempt(const std::function<void()>& work);

    void save_setup(const Path& path);
    /// Saves edits that would otherwise be lost, under a name of their own.
    void rescue_edits();
    void toggle_recording();
    void set_tool(Tool chosen);
    void delete_light();
    /// Takes the last picture's answer to `question`.
    void answer(const Picture& picture);
};

}  // namespace froxel
