// OpenPBR materials from MaterialX files. docs/materials.md lists what is read.
#pragma once

#include "base/files.hpp"
#include "scene/scene.hpp"

namespace froxel {

/// Returns a scene of nothing but materials, with their textures and images. Errors and warnings name the file.
Scene read_materialx(const Path& path);

/// Replaces the scene's materials of a name, or with no name all of them, by the one material of a file. If the file
/// has several, each replaces those of its own name instead. Throws Error if that replaces nothing.
void assign_materials(Scene& scene, const Path& path, const std::optional<std::string>& name);

}  // namespace froxel
