#pragma once

#include "builder/grid.hpp"
#include "builder/method.hpp"

namespace froxel {

/// Fills `out`, which holds a gpu::Aabb for each cell. Needs no scratch.
Plan plan_aabbs(const FroxelGrid& grid, AabbFrame frame, Address out);

}  // namespace froxel
