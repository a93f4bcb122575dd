#pragma once

#include "interop/vulkan/buffer.hpp"
#include "scene/scene.hpp"
#include "shaders/shared/frame.h"

namespace froxel {

using Bytes = std::span<const std::byte>;
using Addresses = std::span<const gpu::Address>;

/// A run of up to gpu::meshlet_size primitives.
struct DeviceMeshlet {
    Bounds bounds;
    gpu::SoftwareMeshlet software{};
};

/// Each kind of geometry defines these two in a file of its own, and has shaders in shaders/geometry/. The first lists
/// the arrays to upload. The second is given their addresses, and returns the bounds and the kind's own fields of the
/// meshlet that has `count` primitives from `first` on.
std::vector<Bytes> arrays_of(const Mesh& mesh);
DeviceMeshlet meshlet_of(const Mesh& mesh, Addresses arrays, std::size_t first, std::size_t count);
std::vector<Bytes> arrays_of(const PointCloud& cloud);
DeviceMeshlet meshlet_of(const PointCloud& cloud, Addresses arrays, std::size_t first, std::size_t count);

struct DeviceGeometry {
    std::vector<DeviceMeshlet> meshlets;
    Bounds bounds;
    gpu::Vertices vertices{};  ///< Only a mesh has these two, with which the hardware can draw it too.
    std::uint32_t first_index = 0;
};

/// All of a scene's geometry in device memory.
class DeviceGeometries {
public:
    DeviceGeometries(vk::Device& device, std::span<const Geometry> geometries);

    [[nodiscard]] const DeviceGeometry& operator[](std::size_t number) const { return geometries_[number]; }
    [[nodiscard]] const vk::Buffer& indices() const { return indices_; }

private:
    std::vector<DeviceGeometry> geometries_;
    vk::Buffer indices_;
    std::vector<vk::Buffer> buffers_;
};

}  // namespace froxel
