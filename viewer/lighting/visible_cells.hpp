// A frame may bin only the cells that hold geometry, once it has drawn their depths.
#pragma once

#include "viewer/passes.hpp"

namespace froxel {

/// Returns whether a frame that can bin only its visible cells should. Debug views always show the whole grid.
bool wants_visible_cells(const Look& look, std::size_t light_count);

inline constexpr std::uint32_t most_transparent_boxes = 32;

/// Transparent draws leave no depth, so they are taken to fill their bounds. This writes those to `boxes`.
gpu::ResetDepthsParameters bound_transparent(const FroxelGrid& grid, const DeviceScene& scene, Draws draws,
                                             const vk::Buffer& boxes);

/// Empties each cell's range of depths, except where a box lies, for the shadow mask's pass to widen.
void reset_cell_depths(const FrameContext& frame, const gpu::ResetDepthsParameters& parameters);

}  // namespace froxel
