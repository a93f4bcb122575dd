#pragma once

#include "scene/geometry/bounds.hpp"

namespace froxel {

/// Triangles of one material. Each array of the vertices is empty or as long as `positions`.
struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< Where they are absent or 0, faces are flat.
    std::vector<glm::vec4> tangents;
    std::array<std::vector<glm::vec2>, 2> uvs;
    std::vector<glm::vec4> colors;
    std::vector<std::uint32_t> indices;
    bool stands_for_lines = false;
    std::uint32_t material = 0;

    [[nodiscard]] std::size_t primitive_count() const { return indices.size() / 3; }
    [[nodiscard]] std::size_t corner_count() const { return indices.size(); }
    [[nodiscard]] glm::vec3 corner(std::size_t i) const { return positions[indices[i]]; }
    [[nodiscard]] Facet facet(std::size_t triangle, const glm::dmat4& world_from_mesh) const {
        const auto at = [&](std::size_t i) { return to_world(world_from_mesh, corner(3 * triangle + i)); };
        const std::array corners{at(0), at(1), at(2)};
        const double half = std::copysign(0.5, determinant(glm::dmat3(world_from_mesh)));
        return {corners, half * cross(corners[1] - corners[0], corners[2] - corners[0])};
    }
};

}  // namespace froxel
