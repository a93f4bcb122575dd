// Moves lights by a formula of time, so that a device can move a million of them with no upload.
#pragma once

#include "builder/lights.hpp"
#include "builder/method.hpp"
#include "shaders/shared/motion.h"

namespace froxel {

struct Motion {
    double seconds = 0;
    std::uint32_t first_light = 0;  ///< The lights before this one stay. Those that move must cast no shadow.
    gpu::Circling circling{};       ///< Without it, each light swings about its place.
};

Light moved_light(Light at_rest, std::uint32_t index, const Motion& motion);
Lights moved_lights(Lights at_rest, const Motion& motion);
LightGeometry moved_geometry(LightGeometry at_rest, const glm::dvec3& origin, const Motion& motion);

/// Does the same on a device, with no scratch. Both addresses hold `count` gpu::LightSpheres, and `count` is not 0.
Plan plan_motion(Address at_rest, Address moved, std::size_t count, const glm::dvec3& origin, const Motion& motion);

}  // namespace froxel
