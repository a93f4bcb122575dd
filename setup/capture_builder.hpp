// Bins frames into a capture. Reading, binning, packing and writing all go on at once.
#pragma once

#include "scene/captures/capture.hpp"

namespace froxel {

/// More binners than this are of no use.
inline constexpr std::size_t most_frames_at_once = 12;

struct FrameToBin {
    Camera camera;
    GridSpec grid;
    std::shared_ptr<const Lights> lights;
    std::optional<double> scene_end;  ///< The grid may end here if the camera has no far plane; see far_depth.
};

struct BuildSummary {
    std::uint64_t bytes = 0;
    std::uint64_t pairs = 0;
    std::size_t last_light_count = 0;
    std::string last_grid;
};

/// `frame_at` is called in order and only on this thread. So is `progress`, which gets the number of frames written.
/// The binners take turns on other threads.
BuildSummary build_capture(const Path& path, const CaptureInfo& info, std::size_t frames,
                           const std::function<FrameToBin(std::size_t)>& frame_at,
                           std::span<const std::unique_ptr<Binner>> binners,
                           const std::function<void(std::size_t)>& progress = {});

}  // namespace froxel
