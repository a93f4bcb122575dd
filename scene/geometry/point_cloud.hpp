#pragma once

#include <memory>
#include <optional>
#include <span>

#include "scene/geometry/bounds.hpp"
#include "shaders/shared/cloud.h"

namespace froxel {

/// Asks for huge pages under a large array, which are faster to touch first and to scatter into.
void advise_huge_pages(void* array, std::size_t bytes);

/// Leaves new elements as they are, so that the threads which fill them are the first to touch their pages.
template <class Element>
struct Uninitialised : std::allocator<Element> {
    Element* allocate(std::size_t count) {
        Element* const array = std::allocator<Element>::allocate(count);
        advise_huge_pages(array, count * sizeof(Element));
        return array;
    }
    template <class Other>
    void construct(Other* /*place*/) {}
    template <class Other>
    void construct(Other* place, const Other& value) {
        *place = value;
    }
};

using gpu::CloudPoint;
using CloudPoints = std::vector<CloudPoint, Uninitialised<CloudPoint>>;

enum class CloudColor : std::uint8_t { rgb, intensity, height, classes };

Bounds bounds_of(std::span<const CloudPoint> points);

/// Points of one material, each of which is drawn as a disc.
struct PointCloud {
    CloudPoints points;
    std::optional<CloudColor> coloring;  ///< It is set only while the points are raw; see formats/scans/cloud.hpp.
    std::uint32_t material = 0;

    [[nodiscard]] std::size_t primitive_count() const { return points.size(); }
    [[nodiscard]] std::size_t corner_count() const { return points.size(); }
    [[nodiscard]] glm::vec3 corner(std::size_t i) const { return points[i].position; }
    [[nodiscard]] Facet facet(std::size_t point, const glm::dmat4& world_from_mesh) const;
};

}  // namespace froxel
