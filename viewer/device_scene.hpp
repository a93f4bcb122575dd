#pragma once

#include <map>

#include "scene/scene.hpp"
#include "shaders/shared/frame.h"
#include "viewer/image.hpp"

namespace froxel {

enum class Coverage : std::uint8_t { solid, holed, blended };

/// A scene's meshes, materials and textures in device memory. It keeps nothing of the Scene but a summary.
class DeviceScene {
public:
    struct Draw {
        std::uint32_t instance;
        std::uint32_t first_index;
        std::uint32_t index_count;
        Coverage coverage;
        bool is_two_sided;
        bool is_mirrored;
        Bounds bounds;
    };

    DeviceScene(vk::Device& device, const Scene& scene);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    /// One for each instance, in order.
    [[nodiscard]] std::span<const Draw> draws() const { return draws_; }
    [[nodiscard]] VkBuffer indices() const { return indices_; }
    [[nodiscard]] gpu::Address materials() const { return materials_.address(); }
    /// Never empty.
    [[nodiscard]] std::span<const VkDescriptorImageInfo> textures() const { return textures_; }

    /// Subtracts the eye in doubles, so that a scene far from the origin stays steady.
    void write_instances(const glm::dvec3& eye, std::span<gpu::DrawnInstance> to) const;

private:
    void upload_meshes(vk::Device& device, const Scene& scene);
    void upload_texture(vk::Device& device, const Texture& texture, const Image& image);

    Bounds bounds_;
    std::vector<Draw> draws_;
    std::vector<gpu::DrawnInstance> instances_;
    std::vector<glm::dvec3> positions_;
    vk::Buffer vertices_, indices_, materials_;
    std::map<std::pair<const Image*, bool>, vk::Image> images_;  ///< The keys only tell images apart.
    std::map<Texture, vk::Owned<VkSampler>> samplers_;
    std::vector<VkDescriptorImageInfo> textures_;
};

}  // namespace froxel
