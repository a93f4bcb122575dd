// The host's arithmetic for one frame: its grid, its matrices and what it draws.
#pragma once

#include "builder/grid.hpp"
#include "viewer/device_scene.hpp"
#include "viewer/look.hpp"

namespace froxel {

/// The grid covers all of the scene that the camera can see. An automatic one covers no more.
FroxelGrid grid_for_scene(const Camera& camera, glm::ivec2 size, const GridSpec& spec, std::size_t light_count,
                          const Bounds& scene);

/// Everything in a gpu::Frame but its buffers and its output format.
gpu::Frame frame_constants(const FroxelGrid& grid, const Look& look, const Bounds& scene);

/// The instances in view: solid ones, then those with holes, each from near to far, and then blended ones from far to
/// near.
std::vector<const DeviceScene::Draw*> visible_draws(const FroxelGrid& grid, const DeviceScene& scene);

/// In clip space. A single sample lies at the pixel's centre.
glm::vec2 sample_jitter(int sample, int samples, glm::ivec2 size);

}  // namespace froxel
