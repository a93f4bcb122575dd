#pragma once

#include "window/workspace.hpp"

namespace froxel {

/// Keeps a flight's cameras and lights, and then bins them into a capture on other threads.
class Recorder {
public:
    [[nodiscard]] bool is_recording() const { return is_recording_; }
    [[nodiscard]] bool is_writing() const { return writing_.valid(); }
    [[nodiscard]] std::size_t frame_count() const { return frames_.size(); }

    void start();
    /// Adds the request once for each of the capture's frames that falls within the `seconds` that it was shown for.
    void add(const FrameRequest& request, double seconds, double scene_seconds);
    /// The capture gets the look that the workspace has now.
    void stop(const Path& path, const Workspace& workspace, const Bounds& scene, glm::ivec2 picture);
    /// Returns the capture's path once it is written. Throws Error if that failed.
    std::optional<Path> take_written(bool waits);

private:
    struct Frame {
        Camera camera;
        GridSpec grid;
        std::shared_ptr<const Lights> lights;
        std::optional<Motion> motion;
        double scene_seconds;
    };

    bool is_recording_ = false;
    double seconds_ = 0;
    std::vector<Frame> frames_;
    std::future<Path> writing_;
};

}  // namespace froxel
