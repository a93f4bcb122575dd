#pragma once

#include "scene/files.hpp"
#include "scene/scene.hpp"

namespace froxel {

/// Reads the default scene of a .gltf or .glb file. Errors and warnings name the file and the place in it.
Scene read_gltf(const Path& path);

}  // namespace froxel
