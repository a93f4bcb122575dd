// Inputs that can be read, but that are probably not what the user meant. Every command that loads inputs gets these
// warnings, and so does the window.
#pragma once

#include "setup/loading.hpp"

namespace froxel {

/// Warns if the scene is not the one that the capture or a setup was saved with.
void point_out_changed_scenes(Inputs& inputs, const InputOptions& options, const Path& capture);

/// Warns of options that do nothing, of lights that no camera sees, and of more shadows than there can be. Throws Error
/// where the work could only go wrong.
void point_out_doubts(Inputs& inputs, const InputOptions& options, Purpose purpose,
                      const std::optional<Path>& camera_file);

}  // namespace froxel
