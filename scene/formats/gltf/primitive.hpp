#pragma once

#include "scene/formats/gltf/document.hpp"

namespace froxel::gltf {

/// What a primitive takes from its mesh, its node and the materials.
struct PrimitiveUse {
    std::string label;                ///< Warnings call the mesh by this.
    std::span<const UvSets> uv_sets;  ///< Each material has an entry, and the default material has the last.
    std::span<const float> morph_weights;
    std::span<const glm::dmat4> joints;  ///< They are empty unless the node has a skin.
};

/// Returns whether it follows a skin's joints, where its node has a skin.
bool is_skinned(const json& primitive);

/// Reads, morphs and then skins a primitive. Points become a raw cloud, and lines become thin tubes.
Mesh read_primitive(Document& document, const json& primitive, const PrimitiveUse& use);

}  // namespace froxel::gltf
