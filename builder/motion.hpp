// Lights that swing about their places, so that a device can move a million of them with no upload.
#pragma once

#include "builder/lights.hpp"
#include "builder/method.hpp"

namespace froxel {

struct Motion {
    double seconds = 0;
    std::uint32_t first_light = 0;  ///< Those before it stay. The others must cast no shadow.
};

LightGeometry moved_geometry(LightGeometry at_rest, const Motion& motion);

/// The same on a device. Both addresses hold `count` gpu::LightSpheres, which must not be 0. Needs no scratch.
Plan plan_motion(Address at_rest, Address moved, std::size_t count, const Motion& motion);

}  // namespace froxel
