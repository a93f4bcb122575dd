// Which cells hold geometry, and at which depths: what binning for visible cells is given.
#pragma once

#include <vector>

#include "builder/grid.hpp"
#include "builder/method.hpp"

namespace froxel {

/// There is one range for each cell.
using CellDepths = std::vector<gpu::DepthRange>;

inline constexpr gpu::DepthRange no_geometry{HUGE_VALF, -HUGE_VALF};

/// Widens the depths of the cell that a shader looks up for a point, and of any that rounding might make it look up.
/// The point is in grid space.
void add_point(const gpu::Grid& grid, const glm::vec3& point, std::span<gpu::DepthRange> depths);

/// Widens the depths to hold all that a picture shows. `view_depths` has its pixels row by row from the top, and one
/// that lies outside the grid shows nothing.
void add_picture(const FroxelGrid& grid, std::span<const float> view_depths, std::span<gpu::DepthRange> depths);

/// Sets the depths on a device to hold what so many such pictures show, which follow each other.
Plan plan_depths(const FroxelGrid& grid, Address pictures, std::uint32_t count, Address depths, const Target& target);

}  // namespace froxel
