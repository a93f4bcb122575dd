// A whole setup as one JSON file. docs/formats.md describes it.
#pragma once

#include <array>

#include "setup/settings.hpp"

namespace froxel {

/// These belong to the machine, so a setup leaves them out and the window keeps them from scene to scene.
inline constexpr std::array machine_options{"backend", "handover", "device", "validate"};

/// Puts in the place of each setup among the files its own files, its edits, and those of its options that were not
/// given. A capture adds its look after those.
///
/// A capture holds all of its lights and cameras, so beside one that the setup does not name, the setup's give way.
void take_in_setups(Settings& settings);

/// All but the machine_options. It may replace a setup that was read, but no other input.
void write_setup(const Path& path, const Settings& settings, glm::ivec2 picture, const FileFingerprints& scene = {});

}  // namespace froxel
