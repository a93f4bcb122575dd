// The geometry that the workloads shine on: a rolling sheet that fills the picture and crosses their depths.
#pragma once

#include "builder/cell_depths.hpp"
#include "scene/scene.hpp"

namespace froxel {

Scene make_sheet();

/// The depths of all of the sheet in each cell of a grid for workload_camera(). It needs no Vulkan device.
CellDepths sheet_depths(const FroxelGrid& grid);

}  // namespace froxel
