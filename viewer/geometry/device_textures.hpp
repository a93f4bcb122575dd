#pragma once

#include <map>

#include "interop/vulkan/image.hpp"
#include "scene/scene.hpp"

namespace froxel {

/// A scene's textures on the device, with mipmaps. One that is too large for it is scaled down.
class DeviceTextures {
public:
    DeviceTextures(vk::Device& device, const Scene& scene);

    /// They are in the scene's order, and there is always at least one.
    [[nodiscard]] std::span<const VkDescriptorImageInfo> descriptors() const { return descriptors_; }

private:
    void add(vk::Device& device, const Texture& texture, const Image& given);

    std::map<std::pair<std::uint32_t, bool>, vk::Image> images_;  ///< The key says which image, and if it is sRGB.
    std::map<Texture, vk::Owned<VkSampler>> samplers_;
    std::vector<VkDescriptorImageInfo> descriptors_;
};

}  // namespace froxel
