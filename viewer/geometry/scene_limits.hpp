#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// Throws Error if no device could draw the scene, so that it can be refused before one is started.
void check_scene_limits(const Scene& scene);

}  // namespace froxel
