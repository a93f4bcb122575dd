#pragma once

#include "setup/preset.hpp"

namespace froxel {

inline constexpr double frames_per_second = 30;

/// The lights of a table or a capture.
struct LightSource {
    std::size_t frames = 1;  ///< This counts the whole path, though a shard holds only a part of it.
    std::function<std::shared_ptr<const Lights>(std::size_t frame)> at;
    Path table;               ///< It is empty for a capture.
    bool is_still = true;     ///< Its frames are all the same.
    std::string fingerprint;  ///< A capture gives this for its moving lights.
};

/// One frame of the input.
struct Shot {
    Camera camera;
    std::shared_ptr<const Lights> lights;  ///< It is the same object in every frame, unless the lights move.
    std::vector<DistantLight> distant_lights;
    Poses poses;
};

/// All the files of a command, combined. A frame goes by its number in the path, also where a shard holds only some
/// of them. Only one thread may use it at a time.
struct Inputs {
    Scene scene;
    Preset preset;
    bool has_scene = false;  ///< There is a scene other than the floor that lights alone are given.
    Bounds scene_bounds;
    std::vector<Path> scene_files;
    std::vector<Path> scene_sources;  ///< These were read for the scene, and include buffers, materials and textures.
    glm::dvec3 up{0, 1, 0};
    double metres_per_unit = 1;
    /// Recorded lights come first in a frame, so that their indices are their rows. The scene's own lights follow, then
    /// the edited ones, and last the scattered ones.
    std::vector<LightSource> recorded;
    Lights edited;
    std::shared_ptr<const Lights> scattered = std::make_shared<const Lights>();
    std::shared_ptr<const Lights> still_lights;  ///< It holds all of those lights if none moves, and is null otherwise.
    std::vector<Camera> cameras;             ///< There is one, or one for each frame. With none, the scene's is used.
    std::shared_ptr<CaptureReader> capture;  ///< It is set only if its lists fit every frame's camera and lights.
    std::optional<CaptureInfo> captured;     ///< This describes the last capture among the files.
    bool has_captured_cameras = false;       ///< The cameras are that capture's, from its first frame on.
    std::vector<double> captured_ends;       ///< Each of that capture's grids ends at this depth.
    std::optional<FrameRange> shard;         ///< Only these frames exist, if a capture gives the path or the lights.
    glm::ivec2 size{1920, 1080};
    bool marks_shadows = false;   ///< A table says which lights cast shadows.
    FrameRange frames{0, 1};      ///< These are the frames that were asked for.
    std::size_t path_frames = 1;  ///< They are a part of a path of this length.

    /// Returns the length of the camera path or of the recorded lights. A scene's animation repeats along them.
    [[nodiscard]] std::size_t recorded_frames() const;
    [[nodiscard]] std::size_t animated_frames() const;
    [[nodiscard]] std::size_t frame_count() const {
        return recorded_frames() > 1 ? recorded_frames() : animated_frames();
    }
    [[nodiscard]] FrameRange held_frames() const { return shard.value_or(FrameRange{0, frame_count()}); }
    /// Returns where a frame stands among the capture's own.
    [[nodiscard]] std::size_t captured_index(std::size_t frame) const;
    /// A flight is a capture that the window recorded.
    [[nodiscard]] bool is_flight() const {
        return has_captured_cameras && !captured.value().look.scene_seconds.empty();
    }
    /// Returns whether any frame has any light.
    [[nodiscard]] bool brings_light() const;
    /// Returns whether there are lights other than the scene's own.
    [[nodiscard]] bool has_added_lights() const;

    /// Call this after any change to the lights above.
    void gather_lights();
    /// Makes the scattered lights, or the preset's lamps, anew.
    void scatter(const InputOptions& options);
    /// Throws Error if there is no such material or input.
    void edit_material(std::uint32_t material, const std::string& input, std::span<const float> value);

    /// `between` is the share of a frame that has passed since `frame`. Only a scene's animation follows it.
    [[nodiscard]] double scene_seconds_at(std::size_t frame, double between = 0) const;
    [[nodiscard]] Shot shot_at(std::size_t frame, double between = 0) const;
    [[nodiscard]] std::shared_ptr<const Lights> lights_at(std::size_t frame, Lights of_scene) const;
    /// Returns up to `most` frames, spread evenly from the first to the last.
    [[nodiscard]] std::vector<std::size_t> some_frames(std::size_t most = 16) const;
    /// Returns enough frames to show how the lights move, which is one if they do not.
    [[nodiscard]] std::vector<std::size_t> some_light_frames() const {
        return still_lights ? some_frames(1) : some_frames();
    }
    /// Returns the depth at which the scene ends, for a camera with no far plane.
    [[nodiscard]] std::optional<double> scene_end(const Camera& camera, std::size_t frame) const;
    /// Reads the scene's files again. If they were not opened, it returns what the capture says of them.
    [[nodiscard]] FileFingerprints scene_fingerprints() const;
    void print_warnings() const;
};

}  // namespace froxel
