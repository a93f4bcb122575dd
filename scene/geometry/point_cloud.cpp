#include <sys/mman.h>

#include "scene/scene.hpp"

namespace froxel {

void advise_huge_pages(void* array, std::size_t bytes) {
    constexpr std::size_t page = std::size_t{2} << 20;
    if (bytes > 16 * page && std::align(page, page, array, bytes) != nullptr)
        madvise(array, bytes / page * page, MADV_HUGEPAGE);
}

Bounds bounds_of(std::span<const CloudPoint> points) {
    return bounds_over(points.size(), [points](std::size_t i) { return points[i].position; });
}

Facet PointCloud::facet(std::size_t point, const glm::dmat4& world_from_mesh) const {
    const std::uint32_t disc = points[point].disc;
    const glm::dmat3 axes =
        ground_axes(gpu::disc_normal(disc)) * double(gpu::disc_radius(disc) / gpu::radius_per_spacing);
    const glm::dmat3 linear(world_from_mesh);
    const glm::dvec3 centre = to_world(world_from_mesh, corner(point));
    return {{centre, centre, centre}, cross(linear * axes[2], linear * axes[0]), true};
}

}  // namespace froxel
