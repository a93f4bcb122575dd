#pragma once

#include "scene/formats/read_scene.hpp"

namespace froxel {

/// glTF 2 or GLB. Its clouds are raw; see formats/scans/cloud.hpp.
Scene read_gltf(const InputFile& file, const SceneOptions& options);

}  // namespace froxel
