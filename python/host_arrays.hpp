// Binning for arrays on the host. It goes on working in a child that was forked at any moment.
#pragma once

#include "builder/binner.hpp"

namespace froxel::python {

/// False too in a child of a process that had started CUDA, which does not survive a fork.
bool has_cuda();

/// Any thread may call it.
LightLists bin_from_host(bool uses_cuda, const FroxelGrid& grid, const LightGeometry& lights);

}  // namespace froxel::python
