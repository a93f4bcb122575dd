#include "viewer/geometry/device_geometry.hpp"

namespace froxel {

// They are in the order of gpu::Vertices.
std::vector<Bytes> arrays_of(const Mesh& mesh) {
    const auto of = [](const auto& array) -> Bytes { return std::as_bytes(std::span(array)); };
    return {of(mesh.positions), of(mesh.normals), of(mesh.tangents), of(mesh.uvs[0]), of(mesh.uvs[1]), of(mesh.colors)};
}

DeviceMeshlet meshlet_of(const Mesh& mesh, Addresses /*arrays*/, std::size_t first, std::size_t count) {
    return {bounds_over(3 * count, [&](std::size_t i) { return mesh.corner(3 * first + i); })};
}

}  // namespace froxel
