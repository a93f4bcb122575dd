// When a frame bins only the cells that hold geometry, and where its see-through things may lie.
#pragma once

#include "builder/grid.hpp"
#include "viewer/geometry/draw_list.hpp"
#include "viewer/look.hpp"

namespace froxel {

/// Whether a frame that can bin after its depth pass should. Debug views always show the whole grid.
bool wants_visible_cells(const Look& look, std::size_t light_count);

/// They leave no depth, so they are taken to fill their bounds.
void add_see_through_boxes(gpu::Frame& frame, const FroxelGrid& grid, const DeviceScene& scene, Draws draws);

}  // namespace froxel
