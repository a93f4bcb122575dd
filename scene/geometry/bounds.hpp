// Where geometry of any kind lies.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <vector>

#include "base/parallel.hpp"

namespace froxel {

struct Bounds {
    glm::dvec3 low{HUGE_VAL};
    glm::dvec3 high{-HUGE_VAL};

    void add(const glm::dvec3& point) { add(Bounds{point, point}); }
    void add(const Bounds& other) { *this = {min(low, other.low), max(high, other.high)}; }
    [[nodiscard]] bool is_empty() const { return low.x > high.x; }
    [[nodiscard]] bool holds(const glm::dvec3& point) const { return clamp(point, low, high) == point; }
    [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
    [[nodiscard]] double radius() const { return distance(low, high) / 2; }
    [[nodiscard]] glm::dvec3 corner(int i) const { return mix(low, high, glm::bvec3(i & 1, i & 2, i & 4)); }
    /// Returns the box about this one after an affine transform.
    [[nodiscard]] Bounds transformed(const glm::dmat4& matrix) const {
        Bounds result;
        for (int i = 0; i < 8 && !is_empty(); ++i) result.add(matrix * glm::dvec4(corner(i), 1));
        return result;
    }
};

/// Returns the box about `position_of(i)` for each i below `count`.
template <class Position>
Bounds bounds_over(std::size_t count, const Position& position_of) {
    constexpr std::size_t block = std::size_t{1} << 18;
    const auto of_block = [&](std::size_t first) {
        glm::vec3 low = position_of(first);
        glm::vec3 high = low;
        for (std::size_t i = first; i < std::min(first + block, count); ++i) {
            low = min(low, position_of(i));
            high = max(high, position_of(i));
        }
        return Bounds{low, high};
    };
    if (count <= block) return count == 0 ? Bounds{} : of_block(0);
    std::vector<Bounds> blocks((count + block - 1) / block);
    parallel_for(blocks.size(), 1, [&](std::size_t i) { blocks[i] = of_block(i * block); });
    for (const Bounds& each : blocks) blocks.front().add(each);
    return blocks.front();
}

/// A primitive in world space. A point counts as a triangle that has all its corners in one place, and no front.
struct Facet {
    std::array<glm::dvec3, 3> corners;
    glm::dvec3 area_normal;
    bool is_point = false;
};

inline glm::dvec3 to_world(const glm::dmat4& world_from_mesh, const glm::vec3& position) {
    return glm::dmat3(world_from_mesh) * glm::dvec3(position) + glm::dvec3(world_from_mesh[3]);
}

}  // namespace froxel
