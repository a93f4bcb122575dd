#include "viewer/window/recorder.hpp"

#include <algorithm>

#include "setup/building.hpp"

namespace froxel {

void Recorder::start() {
    if (is_writing()) throw Error("the last flight is still being saved");
    is_recording_ = true;
    seconds_ = 0;
}

void Recorder::add(const FrameRequest& request, double seconds) {
    seconds_ += seconds;
    while (is_recording_ && double(frames_.size()) <= seconds_ * frames_per_second && frames_.size() < max_frames)
        frames_.push_back({request.camera, request.grid, request.lights, request.motion});
}

void Recorder::stop(const Path& path, const Inputs& inputs, const Bounds& scene, glm::ivec2 picture) {
    is_recording_ = false;
    if (frames_.empty()) return;
    const auto moves = [this](const Frame& frame) { return frame.motion || frame.lights != frames_.front().lights; };
    const CaptureInfo info{.picture = picture,
                           .method = "froxel",
                           .backend = "cpu",
                           .device = make_cpu_binner()->device_name(),
                           .scene_files = inputs.scene_files,
                           .lights_move = std::ranges::any_of(frames_, moves),
                           .up = inputs.up,
                           .metres_per_unit = inputs.metres_per_unit};
    writing_ = std::async(std::launch::async, [path, info, frames = std::exchange(frames_, {}), scene] {
        const auto frame_at = [&](std::size_t i) {
            const auto& [camera, grid, lights, motion] = frames[i];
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
