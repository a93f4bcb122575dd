// Sets of lights that each stress a binner in their own way. docs/benchmarks.md describes them.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "builder/lights.hpp"

namespace froxel {

inline constexpr std::array<std::string_view, 6> workload_families{"uniform", "clumped", "mixed",
                                                                   "spots",   "city",    "near"};

/// The first leaves lights as they are, which for a family is in no order.
inline constexpr std::array<std::string_view, 4> light_orders{"random", "x", "depth", "morton"};

inline constexpr std::array<std::string_view, 2> cell_choices{"all", "visible"};

struct Workload {
    std::string family = "uniform";
    std::size_t count = 0;
    double size = 1;  ///< Scales every range. At 1, about eight uniform lights reach a point.
    std::uint64_t seed = 1;
};

/// The camera is at the origin and looks down -Z. It sees 60 degrees high and from 0.1 to 200, in a 16:9 picture.
Camera workload_camera();

/// Makes the same lights on every machine. Throws Error for an unknown family.
Lights make_workload(const Workload& workload);

/// Sorts the lights from left to right in the world, from near to far for the camera, or along a Morton curve through
/// their bounding cube. Throws Error for an order that is not among light_orders.
Lights in_order(const Lights& lights, std::string_view order, const Camera& camera);

}  // namespace froxel
