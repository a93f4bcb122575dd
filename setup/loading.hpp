// Combines a command's files and options into its Inputs.
#pragma once

#include "base/input_file.hpp"
#include "setup/input_files.hpp"
#include "setup/inputs.hpp"

namespace froxel {

/// For a picture or a window, no files mean the demo, and lights with no geometry get a floor to shine on. A picture
/// shows only the start of a scene's animation, unless the options name frames.
enum class Purpose : std::uint8_t { facts, lists, picture, window };

/// If there is no `progress`, a terminal shows the progress instead.
Inputs load_inputs(const InputOptions& options, Purpose purpose, const Progress& progress = {});

/// load_inputs ends with this, which is in input_checks.cpp. It warns of options that do nothing, of lights that no
/// camera sees, and of more shadows than there can be. It throws Error where the work could only go wrong.
void check_inputs(Inputs& inputs, const InputFiles& files, const InputOptions& options, Purpose purpose);

}  // namespace froxel
