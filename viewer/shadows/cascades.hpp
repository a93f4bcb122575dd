// Fits maps that look along parallel rays: the sun's cascades, and the height map of AO.
#pragma once

#include "viewer/shadows/depth_maps.hpp"

namespace froxel {

struct Cascades {
    gpu::ParallelMap map{};  ///< Its cascades' layers are not set until DepthMaps::hold has found them room.
    std::vector<MapLayer> layers;
    int side = 0;
};

/// Returns one map over the whole scene, which must not be empty.
Cascades whole_scene_map(const glm::dvec3& toward, const Bounds& scene, const glm::dvec3& eye, int side);

/// Returns that map after finer ones over slices of the view, where they help. `visible` bounds what is in view.
///
/// Their sizes go in steps and they move in strides of many texels. So their texels stay put as the camera moves, and
/// most frames draw none of them again.
Cascades sun_cascades(const glm::dvec3& toward, const Bounds& scene, const Bounds& visible, const FroxelGrid& grid);

}  // namespace froxel
