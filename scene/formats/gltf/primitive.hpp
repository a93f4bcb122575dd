#pragma once

#include "scene/formats/gltf/document.hpp"

namespace froxel::gltf {

/// What a primitive takes from its mesh, its node and the materials.
struct PrimitiveUse {
    std::string label;                ///< The mesh's, for warnings.
    std::span<const UvSets> uv_sets;  ///< Of each material, and last of the default one.
    std::span<const float> morph_weights;
    std::span<const glm::dmat4> joints;  ///< Those of the node's Skin, if it has one.
};

/// Whether it follows a skin's joints, where its node has a skin.
bool is_skinned(const json& primitive);

/// Morphs it, and then skins it. Points become a raw cloud, and lines thin tubes.
Mesh read_primitive(Document& document, const json& primitive, const PrimitiveUse& use);

}  // namespace froxel::gltf
