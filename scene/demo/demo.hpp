// The demo: a round temple in a wet square at night, within a ring of arcades.
#pragma once

#include "scene/scene.hpp"
#include "shaders/shared/motion.h"

namespace froxel {

/// The drifting lamps circle the temple at a walking pace.
inline constexpr gpu::Circling demo_circling{.band_width = 2.4F, .inner_turns = 120};

/// The scene includes a moon, and a camera that tours it in a minute.
Scene make_demo_scene();
/// Returns the direction toward the moon.
glm::dvec3 demo_moon();

struct DemoLamps {
    Lights fixed;
    Lights drifting;
};

/// The more lamps there are, the smaller they get, so that about `overlap` of them reach a point in their streams.
DemoLamps make_demo_lamps(std::size_t count, std::uint64_t seed, double overlap);

}  // namespace froxel
