#pragma once

#include "viewer/renderer.hpp"
#include "viewer/window/controls.hpp"

namespace froxel {

/// What the window plays.
struct Show {
    std::string title;
    /// The frame at a moment, with the scene's up axis or another. Its camera and its stored lists are used until the
    /// user takes over.
    std::function<FrameRequest(double seconds, const std::optional<glm::dvec3>& up)> frame_at;
    bool moves = false;
};

/// Runs until the window closes. Throws Error if shading every light at every pixel would be too slow to watch.
void run_viewer(Controls& controls, VkSurfaceKHR surface, vk::Device& device, const Scene& scene,
                std::unique_ptr<LightFeed> feed, const Show& show);

}  // namespace froxel
