#include "viewer/geometry/device_geometry.hpp"

namespace froxel {

constexpr std::size_t array_points = std::size_t{1} << 25;  // So many fit in one buffer of any device.

std::vector<Bytes> arrays_of(const PointCloud& cloud) {
    const std::span points(cloud.points);
    std::vector<Bytes> arrays;
    for (std::size_t first = 0; first < points.size(); first += array_points)
        arrays.push_back(std::as_bytes(points.subspan(first, std::min(array_points, points.size() - first))));
    return arrays;
}

DeviceMeshlet meshlet_of(const PointCloud& cloud, Addresses arrays, std::size_t first, std::size_t count) {
    const auto points = std::span(cloud.points).subspan(first, count);
    // The radius is in a disc's highest bits, as a logarithm, so the mean of discs has the geometric mean radius.
    std::uint32_t widest = 0;
    std::uint64_t sum = 0;
    for (const CloudPoint& point : points) {
        widest = std::max(widest, point.disc);
        sum += point.disc;
    }
    const Bounds centres = bounds_of(points);
    const double reach = gpu::disc_radius(widest);
    return {{to_floats(centres.low - reach), to_floats(centres.high + reach)},
            {.primitives = arrays[first / array_points] + first % array_points * sizeof(CloudPoint),
             .primitive_radius = gpu::disc_radius(static_cast<std::uint32_t>(sum / count))}};
}

}  // namespace froxel
