#pragma once

#include "window/view_state.hpp"

namespace froxel {

/// Lines and marks over the last picture, and under the panels.
void draw_overlays(const ViewState& state);

/// The distance between the two measured points, with its unit.
std::string measured_text(const ViewState& state);

}  // namespace froxel
