#pragma once

#include "interop/vulkan/buffer.hpp"
#include "scene/scene.hpp"
#include "shaders/shared/frame.h"

namespace froxel {

/// A run of up to gpu::meshlet_size triangles or points.
struct MeshPart {
    Bounds bounds;
    std::uint32_t first_index = 0;
    gpu::SoftwareMeshlet dense{};
};

struct DeviceMesh {
    gpu::Vertices vertices{};
    std::vector<MeshPart> parts;
    Bounds bounds;
};

/// A scene's vertices, indices and points in device memory.
class DeviceMeshes {
public:
    DeviceMeshes(vk::Device& device, std::span<const Mesh> meshes);

    [[nodiscard]] const DeviceMesh& operator[](std::size_t mesh) const { return meshes_[mesh]; }
    [[nodiscard]] const vk::Buffer& indices() const { return indices_; }

private:
    std::vector<DeviceMesh> meshes_;
    vk::Buffer indices_;
    std::vector<vk::Buffer> buffers_;
};

}  // namespace froxel
