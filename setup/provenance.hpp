// What a capture says of where it came from: written from a command's inputs, and read back into another's.
#pragma once

#include "setup/inputs.hpp"

namespace froxel {

/// All but how and where the lists were made, for a capture that is to be written to `path`. It leaves out the scene's
/// fingerprints, which take time; see Inputs::scene_fingerprints.
CaptureInfo provenance_of(const Settings& settings, const Inputs& inputs, const Path& path);

/// Where the scene files of the capture at `path` are, or should be. Any doubt is added to `warnings`.
std::vector<Path> captured_scene_files(const CaptureInfo& info, const Path& path, std::vector<std::string>& warnings);

/// Adds the options and the edited materials that the capture was shown with, where `settings` has none of its own.
void take_in_look(const CaptureInfo& info, const Path& path, Settings& settings);

/// The same capture's names, for a copy of it at `to`.
CaptureInfo moved_to(CaptureInfo info, const Path& from, const Path& to);

}  // namespace froxel
