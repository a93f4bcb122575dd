#pragma once

#include "scene/capture.hpp"
#include "setup/settings.hpp"

namespace froxel {

inline constexpr double frames_per_second = 30;

/// The lights of a table or a capture.
struct LightSource {
    std::size_t frames = 1;
    std::function<std::shared_ptr<const Lights>(std::size_t frame)> at;
    Path table;            ///< Empty for a capture.
    bool is_still = true;  ///< Its frames are all the same.
};

/// One frame of the input.
struct Shot {
    Camera camera;
    std::shared_ptr<const Lights> lights;  ///< The same object in every frame, unless they move.
    std::vector<DistantLight> distant_lights;
    Poses poses;
};

/// All the files of a command, combined. It serves one thread at a time.
struct Inputs {
    Scene scene;
    Bounds scene_bounds;
    std::vector<std::string> scene_files;
    glm::dvec3 up{0, 1, 0};
    double metres_per_unit = 1;
    /// Recorded lights come first, so that their indices are their rows; then the scene's, the edited and the scattered
    /// ones.
    std::vector<LightSource> recorded;
    Lights edited;
    std::shared_ptr<const Lights> scattered = std::make_shared<const Lights>();
    std::shared_ptr<const Lights> still_lights;  ///< All of them, if none moves.
    std::vector<Camera> cameras;                 ///< One, one for each frame, or none to use the scene's.
    std::shared_ptr<CaptureReader> capture;      ///< Only if its lists are those of every frame's camera and lights.
    glm::ivec2 size{1920, 1080};
    bool is_demo = false;
    bool has_demo_lights = false;
    bool marks_shadows = false;   ///< Whether a table says which lights cast one.
    std::size_t first_frame = 0;  ///< The frames that were asked for.
    std::size_t end_frame = 1;

    /// Of a path or of recorded lights. A scene's animation repeats along them.
    [[nodiscard]] std::size_t recorded_frames() const;
    [[nodiscard]] std::size_t animated_frames() const;
    [[nodiscard]] std::size_t frame_count() const {
        return recorded_frames() > 1 ? recorded_frames() : animated_frames();
    }
    [[nodiscard]] bool brings_light() const;
    /// Besides those of the scenes.
    [[nodiscard]] bool has_added_lights() const { return !recorded.empty() || !edited.empty() || !scattered->empty(); }
    /// Must follow any change to the lights above.
    void gather_lights();

    /// `between` is the share of a frame that has passed since, which only a scene's animation follows.
    [[nodiscard]] Shot shot_at(std::size_t frame, double between = 0) const;
    [[nodiscard]] std::shared_ptr<const Lights> lights_at(std::size_t frame, Lights of_scene) const;
    /// Up to `most` frames, evenly from the first to the last.
    [[nodiscard]] std::vector<std::size_t> some_frames(std::size_t most) const;
    void print_warnings() const;
};

}  // namespace froxel
