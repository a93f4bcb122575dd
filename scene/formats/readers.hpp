// There is one reader for each format of scene. The point clouds that they return are raw; see scans/cloud.hpp.
#pragma once

#include "scene/formats/read_scene.hpp"

namespace froxel {

Scene read_gltf(const InputFile& file, const SceneOptions& options);
Scene read_las(const InputFile& file, const SceneOptions& options);
Scene read_obj(const InputFile& file, const SceneOptions& options);
Scene read_ply(const InputFile& input, const SceneOptions& options);
Scene read_xyz(const InputFile& file, const SceneOptions& options);

}  // namespace froxel
