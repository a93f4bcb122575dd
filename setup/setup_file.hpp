// Reads and writes a whole setup as one JSON file. docs/formats.md describes it.
#pragma once

#include "setup/settings.hpp"

namespace froxel {

/// Replaces each setup among the files with its own files, its edits, and those of its options that were not given. A
/// capture then adds its look. Since a capture holds all of its lights and cameras, a setup's own are dropped beside a
/// capture that it does not name.
void expand_setups(Settings& settings);

/// It leaves out the options that affect the machine. It may replace a setup that was read, but no other input.
void write_setup(const Path& path, const Settings& settings, glm::ivec2 picture, const FileFingerprints& scene = {});

}  // namespace froxel
