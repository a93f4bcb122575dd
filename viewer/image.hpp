#pragma once

#include <glm/glm.hpp>

#include "interop/buffer.hpp"

namespace froxel::vk {

struct ImageOptions {
    VkFormat format = VK_FORMAT_UNDEFINED;
    glm::ivec3 size{1};
    VkImageUsageFlags usage = 0;  ///< Besides being sampled.
    bool has_mipmaps = false;
};

/// An image with a view of all of it. It stays in the general layout, so plain memory barriers order its uses.
class Image {
public:
    Image() = default;
    Image(const Device& device, const ImageOptions& options);

    [[nodiscard]] VkImageView view() const { return view_; }
    [[nodiscard]] VkExtent2D extent() const { return {std::uint32_t(size_.x), std::uint32_t(size_.y)}; }
    [[nodiscard]] VkDescriptorImageInfo with(VkSampler sampler) const {
        return {sampler, view_, VK_IMAGE_LAYOUT_GENERAL};
    }

    /// Must precede any other use.
    void prepare(VkCommandBuffer commands) const;
    /// Copies packed texels in, and makes the mipmaps from them.
    void fill(VkCommandBuffer commands, VkBuffer texels) const;

private:
    Allocation allocation_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
    glm::ivec3 size_{};
    VkImageSubresourceRange range_{};
};

/// Orders all that came before and all that follows.
void change_layout(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range, VkImageLayout from,
                   VkImageLayout to);

/// Sets the structure's type and lets it use every mipmap.
Owned<VkSampler> make_sampler(VkDevice device, VkSamplerCreateInfo info);

}  // namespace froxel::vk
