#include "window/recorder.hpp"

#include <algorithm>

#include "setup/capture_builder.hpp"
#include "setup/provenance.hpp"

namespace froxel {

void Recorder::start() {
    if (is_writing()) throw Error("the last flight is still being saved");
    is_recording_ = true;
    seconds_ = 0;
}

void Recorder::add(const FrameRequest& request, double seconds, double scene_seconds) {
    seconds_ += seconds;
    while (is_recording_ && double(frames_.size()) <= seconds_ * frames_per_second && frames_.size() < max_frames)
        frames_.push_back({request.camera, request.grid, request.lights, request.motion, scene_seconds});
}

void Recorder::stop(const Path& path, const Workspace& workspace, const Bounds& scene, glm::ivec2 picture) {
    is_recording_ = false;
    if (frames_.empty()) return;
    const auto moves = [this](const Frame& frame) { return frame.motion || frame.lights != frames_.front().lights; };
    CaptureInfo info = provenance_of(workspace.settings(), workspace.inputs(), path);
    info.picture = picture;
    info.method = "froxel";
    info.backend = "cpu";
    info.up = workspace.settings().input.up ? workspace.settings().input.up : info.up;
    info.device = make_cpu_binner()->device_name();
    // A flight is a path of its own.
    info.first_frame = 0;
    info.path_frames = frames_.size();
    info.lights_move = std::ranges::any_of(frames_, moves);
    info.look.scene_seconds.clear();
    Fingerprint flight;
    for (const Frame& frame : frames_) {
        info.look.scene_seconds.push_back(frame.scene_seconds);
        flight.add(frame.camera.position, frame.camera.view_from_world, frame.scene_seconds);
    }
    info.path_fingerprint = info.lights_fingerprint = flight.text();
    writing_ = std::async(std::launch::async, [path, info, frames = std::exchange(frames_, {}), scene,
                                               sources = workspace.inputs().scene_sources]() mutable {
        info.scene_fingerprints = fingerprints_of(sources);
        const auto frame_at = [&](std::size_t i) {
            const auto& [camera, grid, lights, motion, scene_seconds] = frames[i];
            return FrameToBin{camera, grid,
                              motion ? std::make_shared<const Lights>(moved_lights(*lights, *motion)) : lights,
                              depth_range(camera, scene).y};
        };
        build_capture(path, info, frames.size(), frame_at, std::array{make_cpu_binner()});
        return path;
    });
}

std::optional<Path> Recorder::take_written(bool waits) {
    if (!is_writing() || (!waits && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready))
        return std::nullopt;
    return writing_.get();
}

}  // namespace froxel
