#pragma once

#include "scene/formats/gltf/nodes.hpp"

namespace froxel::gltf {

struct Skin {
    /// Stands in for the place of the mesh's node, which glTF ignores. It follows the first joint, so that vertices
    /// stay small enough for floats, and a mirrored skeleton keeps its faces outwards.
    Place place;
    std::vector<glm::dmat4> joints;  ///< Each takes a vertex of the mesh into that place.
    bool would_bend = false;         ///< The animation moves its joints apart.
};

Skin read_skin(Document& document, const json& source, Nodes& nodes);

/// One pair of the attributes JOINTS_n and WEIGHTS_n.
struct Influences {
    std::vector<glm::vec4> joints;
    std::vector<glm::vec4> weights;
};

/// Moves positions, normals and tangents. Weights are scaled to add up to 1, and a vertex with none takes the first
/// joint.
void apply_skin(Mesh& mesh, std::span<const Influences> influences, std::span<const glm::dmat4> joints);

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
Geometry read_primitive(Document& document, const json& primitive, const PrimitiveUse& use);

}  // namespace froxel::gltf
