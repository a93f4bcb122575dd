// Brute force in doubles. It shares no geometry with the binners, so that one mistake cannot pass on both sides.
#pragma once

#include <array>
#include <optional>

#include "builder/binner.hpp"

namespace froxel {

/// A grid's cells as solids, in view space turned so that +z is depth.
class ReferenceGrid {
public:
    ReferenceGrid(const Camera& camera, glm::ivec2 picture, GridEdges edges);

    [[nodiscard]] const GridEdges& edges() const { return edges_; }
    [[nodiscard]] glm::ivec3 size() const;
    [[nodiscard]] glm::dvec3 from_world(const glm::dvec3& point) const;
    [[nodiscard]] glm::dvec3 direction_from_world(const glm::dvec3& direction) const;
    [[nodiscard]] glm::dvec3 to_world(const glm::dvec3& point) const;
    /// The point at `place`: a fraction of the picture from its left, one from its top, and a depth.
    [[nodiscard]] glm::dvec3 point_at(const glm::dvec3& place) const;
    /// The inverse of point_at.
    [[nodiscard]] glm::dvec3 place_of(const glm::dvec3& point) const;
    /// The places of a cell's first and last corner.
    [[nodiscard]] std::array<glm::dvec3, 2> places_of(glm::ivec3 cell) const;

private:
    Camera camera_;
    glm::dvec2 half_size_;
    GridEdges edges_;
};

struct Pair {
    glm::ivec3 cell;
    std::uint32_t light;
};

struct ListReport {
    std::uint64_t listed = 0;
    std::uint64_t touching = 0;   ///< Pairs that touch, and listed ones that graze to within 1e-4 of the light's range.
    std::uint64_t missed = 0;     ///< Pairs that more than graze and are not listed.
    std::uint64_t surplus = 0;    ///< Pairs that are listed and do not touch.
    std::uint64_t unordered = 0;  ///< Indices that are not above the one before them in their cell.
    std::optional<Pair> first_missed;

    [[nodiscard]] bool is_correct() const { return missed == 0 && unordered == 0; }
    [[nodiscard]] double listed_per_touching() const;
};

/// Tests lights against every cell near them: all of them, or only every `stride`th.
/// `lists` must have the grid's number of cells. With `depths`, a cell is only what lies between its own.
ListReport check_lists(const ReferenceGrid& grid, std::span<const Light> lights, const LightLists& lists,
                       std::uint32_t stride = 1, std::span<const gpu::DepthRange> depths = {});

}  // namespace froxel
