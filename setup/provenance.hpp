// A capture says where it came from. That is written from one command's inputs, and read back into another's.
#pragma once

#include "setup/inputs.hpp"

namespace froxel {

/// Describes the inputs for a capture that is to be written to `path`. The caller adds how and where the lists were
/// made, and the scene's fingerprints, which take time to compute.
CaptureInfo provenance_of(const Settings& settings, const Inputs& inputs, const Path& path);

/// Returns where the scene files of the capture at `path` are, or should be. It adds a warning for each guess.
std::vector<Path> captured_scene_files(const CaptureInfo& info, const Path& path, std::vector<std::string>& warnings);

/// Adds the options and the edited materials that the capture was shown with, where `settings` has none of its own.
void restore_look(const CaptureInfo& info, const Path& path, Settings& settings);

/// Warns if the scene is not the one that the capture or a setup was saved with.
void warn_of_changed_scenes(Inputs& inputs, const InputOptions& options, const Path& capture);

/// Returns `info` with its files named for a copy of the capture at `to`.
CaptureInfo moved_to(CaptureInfo info, const Path& from, const Path& to);

}  // namespace froxel
