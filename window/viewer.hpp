#pragma once

#include "setup/settings.hpp"

namespace froxel {

/// Opens a window, and runs until it closes. Throws Error if the first picture cannot be made, or the device is lost.
void run_viewer(Settings settings);

}  // namespace froxel
