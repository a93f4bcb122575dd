// The demo: a round temple in a wet square at night, within a ring of arcades.
#pragma once

#include "scene/scene.hpp"

namespace froxel {

inline constexpr std::size_t usual_demo_lamps = 6000;
inline constexpr double demo_moon_degrees = 2.8;

/// With a moon, and a camera that tours it in a minute.
Scene make_demo_scene();
glm::dvec3 demo_moon();

struct DemoLamps {
    Lights fixed;
    Lights drifting;  ///< Meant for a Motion that circles.
};

/// More lamps are smaller lamps, so that about `overlap` reach a point in their streams.
DemoLamps make_demo_lamps(std::size_t count, std::uint64_t seed, double overlap);

}  // namespace froxel
