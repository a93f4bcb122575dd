// The tree of a glTF scene's nodes, and where each one lies.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "scene/formats/gltf/document.hpp"

namespace froxel::gltf {

struct Trs {
    glm::dvec3 translation;
    glm::dvec4 rotation;  ///< A quaternion with w last.
    glm::dvec3 scale;
};

/// Returns a node's own transform in its parts, also where the file gives it as a matrix.
Trs trs_of(const json& node);

/// Throws Error if the transform is NaN or too large.
void check_finite(const glm::dmat4& matrix);

struct Place {
    glm::dmat4 world_from_own{1};
    std::optional<std::uint32_t> animated_node;  ///< It is the nearest one that the place hangs on.
    glm::dmat4 node_from_own{1};
    glm::dquat orientation{1, 0, 0, 0};  ///< The product of the nodes' rotations, without their scales.
    bool is_visible = true;

    [[nodiscard]] Place child(const glm::dmat4& own_from_child) const {
        return {world_from_own * own_from_child, animated_node, node_from_own * own_from_child, orientation,
                is_visible};
    }
};

class Nodes {
public:
    /// Walks the file's default scene, and adds the nodes that have keyframes to the scene's animation.
    Nodes(Document& document, Scene& scene);

    /// Returns the scene's nodes, depth first and in the file's order.
    [[nodiscard]] const std::vector<std::size_t>& in_order() const { return in_order_; }
    /// It may be a node outside the scene, as some exporters leave a skin's joints.
    const Place& place_of(std::size_t node);

private:
    [[nodiscard]] json roots() const;
    void walk(Scene& scene);
    [[nodiscard]] Place place_under(const Place& parent, std::size_t node) const;

    Document* document_;
    Place top_;
    std::map<std::size_t, std::size_t> parents_;
    std::map<std::size_t, Place> places_;
    std::vector<std::size_t> in_order_;
};

}  // namespace froxel::gltf
