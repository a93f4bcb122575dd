// A whole setup as one JSON file. docs/formats.md describes it.
#pragma once

#include <array>

#include "setup/settings.hpp"

namespace froxel {

/// These belong to the machine, so a setup leaves them out and the window keeps them from scene to scene.
inline constexpr std::array machine_options{"backend", "handover", "device", "validate"};

[[nodiscard]] bool is_setup_file(const Path& path);

/// Puts in the place of each setup among the files its own files, its edits, and those of its options that were not
/// given.
void take_in_setups(Settings& settings);

/// All but the machine_options. Files are named from the setup's folder.
void write_setup(const Path& path, const Settings& settings, glm::ivec2 picture);

}  // namespace froxel
