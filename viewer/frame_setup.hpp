// The host's arithmetic for one frame: its grid and its matrices.
#pragma once

#include "builder/grid.hpp"
#include "viewer/look.hpp"

namespace froxel {

/// The grid covers all of the scene that the camera can see. An automatic one covers no more.
FroxelGrid grid_for_scene(const Camera& camera, glm::ivec2 size, const GridSpec& spec, std::size_t light_count,
                          const Bounds& scene);

/// Depth is reversed: 1 at the near plane, where floats are coarse, and 0 at the far one. Both planes hug the scene, so
/// that every grid draws exactly the same pixels.
glm::dmat4 clip_from_eye(const FroxelGrid& grid, const Bounds& scene);

/// LightingMaps::prepare fills in what depends on the environment's images.
gpu::FrameLighting frame_lighting(const Look& look, const Bounds& scene);

/// Returns a sample's offset from its pixel's centre, in pixels. A single sample lies at the centre.
glm::vec2 sample_jitter(int sample, int samples);
/// Returns a temporal frame's offset, which is even over any run of frames.
glm::vec2 frame_jitter(std::uint32_t frame);

glm::mat4 jittered(const glm::mat4& clip_from_eye, glm::vec2 jitter, glm::ivec2 size);

}  // namespace froxel
