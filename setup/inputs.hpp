#pragma once

#include "scene/captures/capture.hpp"
#include "setup/settings.hpp"

namespace froxel {

inline constexpr double frames_per_second = 30;

/// The lights of a table or a capture.
struct LightSource {
    std::size_t frames = 1;  ///< Of the whole path, though a shard holds only some.
    std::function<std::shared_ptr<const Lights>(std::size_t frame)> at;
    Path table;               ///< Empty for a capture.
    bool is_still = true;     ///< Its frames are all the same.
    std::string fingerprint;  ///< What a capture says of its moving lights.
};

/// From `first` up to, but without, `end`.
struct FrameRange {
    std::size_t first = 0;
    std::size_t end = 1;

    [[nodiscard]] std::size_t size() const { return end - first; }
};

/// One frame of the input.
struct Shot {
    Camera camera;
    std::shared_ptr<const Lights> lights;  ///< The same object in every frame, unless they move.
    std::vector<DistantLight> distant_lights;
    Poses poses;
};

/// All the files of a command, combined. A frame goes by its number in the path, also where a shard holds only some
/// of them. It serves one thread at a time.
struct Inputs {
    Scene scene;
    Bounds scene_bounds;
    std::vector<Path> scene_files;
    std::vector<Path> scene_sources;  ///< Those that were read, with their buffers, materials and textures.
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
    std::optional<CaptureInfo> captured;         ///< Of the last capture among the files.
    bool has_captured_cameras = false;           ///< They are that capture's, from its first frame on.
    std::vector<double> captured_ends;           ///< Where each of its grids ends.
    std::optional<FrameRange> shard;  ///< The frames that there are, if a capture holds the path or the lights.
    glm::ivec2 size{1920, 1080};
    bool is_demo = false;
    bool has_demo_lights = false;
    bool marks_shadows = false;   ///< Whether a table says which lights cast one.
    std::size_t first_frame = 0;  ///< The frames that were asked for.
    std::size_t end_frame = 1;
    std::size_t path_frames = 1;  ///< Of the whole that they are a part of.

    /// Of a path or of recorded lights. A scene's animation repeats along them.
    [[nodiscard]] std::size_t recorded_frames() const;
    [[nodiscard]] std::size_t animated_frames() const;
    [[nodiscard]] std::size_t frame_count() const {
        return recorded_frames() > 1 ? recorded_frames() : animated_frames();
    }
    [[nodiscard]] FrameRange held_frames() const { return shard.value_or(FrameRange{0, frame_count()}); }
    /// Where a frame stands among the capture's own.
    [[nodiscard]] std::size_t captured_index(std::size_t frame) const;
    [[nodiscard]] bool is_flight() const {
        return has_captured_cameras && !captured.value().look.scene_seconds.empty();
    }
    [[nodiscard]] bool shows_demo_lamps() const {
        return has_demo_lights || (is_demo && captured && captured->look.has_demo_lamps);
    }

    /// In any frame.
    [[nodiscard]] bool brings_light() const;
    /// Besides those of the scenes.
    [[nodiscard]] bool has_added_lights() const;
    /// Must follow any change to the lights above.
    void gather_lights();

    /// `between` is the share of a frame that has passed since, which only a scene's animation follows.
    [[nodiscard]] double scene_seconds_at(std::size_t frame, double between = 0) const;
    [[nodiscard]] Shot shot_at(std::size_t frame, double between = 0) const;
    [[nodiscard]] std::shared_ptr<const Lights> lights_at(std::size_t frame, Lights of_scene) const;
    /// Up to `most` frames, evenly from the first to the last.
    [[nodiscard]] std::vector<std::size_t> some_frames(std::size_t most) const;
    /// The depth at which the scene ends, for a camera with no far plane.
    [[nodiscard]] std::optional<double> scene_end(const Camera& camera, std::size_t frame) const;
    /// Reads the scene's files again. If they were not opened, it gives what the capture says of them.
    [[nodiscard]] FileFingerprints scene_fingerprints() const;
    void print_warnings() const;
};

}  // namespace froxel
