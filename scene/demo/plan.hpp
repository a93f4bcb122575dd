// The measures that the demo's buildings and its lamps share, in metres.
#pragma once

#include <glm/glm.hpp>
#include <numbers>

namespace froxel::demo {

inline constexpr double turn = 2 * std::numbers::pi;
inline constexpr int column_count = 12;
inline constexpr double column_ring = 6.6;
inline constexpr double floor_height = 0.75;
inline constexpr double steps_ring = 9.5;
inline constexpr int bay_count = 40;
inline constexpr double arcade_ring = 31.2;
inline constexpr double storey_height = 5.2;
inline constexpr double moon_share = 0.59;

/// Returns the point that lies `share` of a turn round from +Z toward +X.
inline glm::dvec3 on_ring(double radius, double share, double height) {
    return {radius * std::sin(turn * share), height, radius * std::cos(turn * share)};
}

inline double column_share(int column) { return (column + 0.5) / column_count; }
inline double bay_share(int bay) { return double(bay) / bay_count; }
/// A low bay has only one storey, to let the moon in.
inline bool is_low_bay(int bay) { return std::abs(bay_share(bay) - moon_share) < 0.1; }

}  // namespace froxel::demo
