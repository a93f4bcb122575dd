#pragma once

#include "builder/grid.hpp"

namespace froxel {

/// Throws Error if a sample of the lights' runs shows that their lists would be past max_pairs. It takes milliseconds
/// and no memory, where binning would take seconds and gigabytes to find the same. Lists that are only just past the
/// limit are left for binning to refuse.
void refuse_too_many_pairs(const FroxelGrid& grid, const LightGeometry& lights);

}  // namespace froxel
