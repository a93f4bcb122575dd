#include "viewer/window/recorder.hpp"

#include <algorithm>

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

void Recorder::stop(const Path& path, const Inputs& inputs, glm::ivec2 picture) {
    is_recording_ = false;
    if (frames_.empty()) return;
    const auto moves = [this](const Frame& frame) { return frame.motion || frame.lights != frames_.front().lights; };
    const CaptureInfo info{.picture = picture, .method = "froxel", .backend = "cpu", .device = make_cpu_binner()->device_name(),
                           .scene_files = inputs.scene_files, .lights_move = std::ranges::any_of(frames_, moves), .up = inputs.up,
                           .metres_per_unit = inputs.metres_per_unit};
    writing_ = std::async(std::launch::async, [path, info, frames = std::exchange(frames_, {}), scene = inputs.scene.bounds()] {
        write(path, info, frames, scene);
        return path;
    });
}

void Recorder::write(const Path& path, const CaptureInfo& info, std::span<const Frame> frames, const Bounds& scene) {
    const auto binner = make_cpu_binner();
    CaptureWriter capture(path, info);
    for (const Frame& frame : frames) {
        const Lights moved = frame.motion ? moved_lights(*frame.lights, *frame.motion) : Lights();
        const Lights& lights = frame.motion ? moved : *frame.lights;
        const FroxelGrid grid = grid_for_lights(frame.camera, info.picture, frame.grid, lights, depth_range(frame.camera, scene).y);
        capture.add_frame(frame.camera, grid, lights, binner->bin(grid, pack_geometry(lights, grid.origin())), {});
    }
    capture.finish();
}

std::optional<Path> Recorder::take_written(bool waits) {
    if (!is_writing() || (!waits && writing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)) return std::nullopt;
    return writing_.get();
}

}  // namespace froxel
