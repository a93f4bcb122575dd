#pragma once

#include "window/view_state.hpp"

namespace froxel {

void draw_panels(ViewState& state);
/// Draws lines and marks over the last picture, and under the panels.
void draw_overlays(const ViewState& state);
/// Returns the distance between the two measured points, with its unit.
std::string measured_text(const ViewState& state);

/// These fill the sections of the side panel.
void binning_section(ViewState& state);
void debug_section(ViewState& state);
void lighting_section(ViewState& state);
void lights_section(ViewState& state);
void material_section(ViewState& state);
void camera_section(ViewState& state);

}  // namespace froxel
