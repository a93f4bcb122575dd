#pragma once

#include "scene/formats/scans/polygons.hpp"

namespace froxel {

/// Adds the materials of these names to the scene, in order, from the MTL files that an OBJ names. One that is not
/// found is a plain grey.
void add_mtl_materials(Scene& scene, const Path& obj, std::span<const std::string_view> libraries,
                       std::span<const std::string_view> names, bool has_vertex_colors);

}  // namespace froxel
