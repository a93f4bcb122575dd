#pragma once

#include "window/view_state.hpp"

namespace froxel {

void draw_panels(ViewState& state);

/// The sections of the side panel.
void binning_section(ViewState& state);
void debug_section(ViewState& state);
void lighting_section(ViewState& state);
void lights_section(ViewState& state);
void material_section(ViewState& state);
void camera_section(ViewState& state);

}  // namespace froxel
