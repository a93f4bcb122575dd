// The built-in scene: a round temple at night, among drifting lamps.
#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// With a moon and a camera, and without the lamps.
Scene make_demo_scene();

/// The lamps at a moment.
Lights demo_lights(double seconds);

}  // namespace froxel
