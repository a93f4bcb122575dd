// Rigid motion: a tree of nodes with keyframes, and the things that hang on them.
#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <vector>

namespace froxel {

enum class Interpolation : std::uint8_t { step, linear, cubic };

/// A translation, a quaternion with w last, or a scale, over time. Without times it has one value.
struct Track {
    std::vector<float> seconds;      ///< The keys' times never fall.
    std::vector<glm::dvec4> values;  ///< A cubic key has three: its tangent in, its value and its tangent out.
    Interpolation interpolation = Interpolation::linear;

    /// It holds its first value before its start, and its last after its end.
    [[nodiscard]] glm::dvec4 at(double time, bool is_rotation) const;
};

/// A node whose own transform has keys.
struct AnimatedNode {
    std::optional<std::uint32_t> parent;  ///< A parent comes before its children.
    glm::dmat4 parent_from_place{1};      ///< This is the product of the still nodes in between.
    Track translation, rotation, scale;
};

/// Hangs one of a scene's instances, lights or cameras on an animated node.
struct Attachment {
    std::uint32_t index = 0;
    std::uint32_t node = 0;
    glm::dmat4 node_from_own{1};
};

struct Animation {
    std::vector<AnimatedNode> nodes;
    std::vector<Attachment> instances, lights, distant_lights, cameras;

    [[nodiscard]] double duration_seconds() const;
    /// Returns each node's transform to the world.
    [[nodiscard]] std::vector<glm::dmat4> nodes_at(double seconds) const;
};

/// Scales, then turns by a quaternion with w last, then moves.
glm::dmat4 transform_of(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale);

}  // namespace froxel
