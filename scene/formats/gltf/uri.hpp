// What a glTF file's URIs refer to.
#pragma once

#include "base/files.hpp"

namespace froxel::gltf {

enum class Resource : std::uint8_t { image, buffer };

/// The bytes of a data URI, or of a file that the glTF file `scene` names.
///
/// Any bytes pass as a buffer, and so reach pictures and captures. Lest a scene from a stranger copy private files into
/// those, a buffer must lie within the scene's folder or be a .bin, both judged after all links are followed.
std::string read_uri(const Path& scene, std::string uri, Resource kind);

}  // namespace froxel::gltf
