// Lights that swing about their places, so that a device can move a million of them with no upload.
#pragma once

#include "builder/lights.hpp"
#include "builder/method.hpp"

namespace froxel {

struct Motion {
    double seconds = 0;
    std::uint32_t first_light = 0;  ///< Those before it stay. The others must cast no shadow.
    bool circles = false;           ///< About the world's Y axis, instead of swinging.
};

Light moved_light(Light at_rest, std::uint32_t index, const Motion& motion);
Lights moved_lights(Lights at_rest, const Motion& motion);
LightGeometry moved_geometry(LightGeometry at_rest, const glm::dvec3& origin, const Motion& motion);

/// The same on a device. Both addresses hold `count` gpu::LightSpheres, which must not be 0. Needs no scratch.
Plan plan_motion(Address at_rest, Address moved, std::size_t count, const glm::dvec3& origin, const Motion& motion);

}  // namespace froxel
