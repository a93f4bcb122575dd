// What a frame costs besides its binning kernels: the hand-over to Vulkan, and shading.
#pragma once

#include "bench/measure.hpp"
#include "viewer/renderer.hpp"

namespace froxel {

struct Handover {
    Route route;
    std::uint32_t batch = 1;  ///< So many frames share one hand-over.
    double us_per_frame = 0;
};

/// Returns what a small frame's lists cost beyond the work of its kernel: in wall time from CUDA's stream, and on the
/// device within Vulkan's queue.
Handover measure_handover(vk::Device& device, BenchBackend& backend, std::uint32_t batch);

/// Times the shading pass over a rolling sheet that fills the picture and crosses the depths of the workloads.
class ShadingTimer {
public:
    /// `scene` is the user's, or null for the sheet.
    ShadingTimer(vk::Device& device, const Scene* scene, glm::ivec2 size);

    /// Throws Error if the lists are too long to time, or do not fit. The timer is then of no further use.
    double measure(const FrameRequest& request, const Measurement& binning);

    /// Returns the depths of the cells that the frame shows.
    CellDepths find_depths(const FrameRequest& request);

private:
    vk::Device* device_;
    Renderer renderer_;
};

}  // namespace froxel
