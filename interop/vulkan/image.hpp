#pragma once

#include <glm/glm.hpp>

#include "interop/vulkan/buffer.hpp"

namespace froxel::vk {

inline constexpr std::uint32_t all_levels = 32;

/// A depth image is drawn to by the hardware, and copied to from the software raster.
inline constexpr VkImageUsageFlags depth_usage =
    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

struct ImageOptions {
    const char* name = "";  ///< Debugging tools show it.
    VkFormat format = VK_FORMAT_UNDEFINED;
    glm::ivec3 size{1};
    VkImageUsageFlags usage = 0;  ///< Every image can be sampled as well.
    std::uint32_t levels = 1;     ///< all_levels asks for a full chain of mipmaps.
    std::uint32_t layers = 0;     ///< Any number but 0 makes it an array.
};

/// An image with a view of all of it. It stays in the general layout, so plain memory barriers order its uses.
class Image {
public:
    Image() = default;
    Image(const Device& device, const ImageOptions& options);

    [[nodiscard]] VkImageView view() const { return view_; }
    /// Returns one layer of an array, to draw to.
    [[nodiscard]] VkImageView layer_view(std::uint32_t layer) const { return layer_views_[layer]; }
    [[nodiscard]] VkExtent2D extent() const { return {std::uint32_t(size_.x), std::uint32_t(size_.y)}; }
    [[nodiscard]] VkDescriptorImageInfo with(VkSampler sampler) const {
        return {sampler, view_, VK_IMAGE_LAYOUT_GENERAL};
    }

    /// Must precede any other use.
    void prepare(VkCommandBuffer commands) const;
    /// Copies in levels of packed texels from these offsets, and makes any other levels from the last of them.
    void fill(VkCommandBuffer commands, VkBuffer texels, std::span<const std::size_t> offsets) const;
    /// Copies in the first level of one layer, and ends with a barrier.
    void fill_layer(VkCommandBuffer commands, std::uint32_t layer, VkBuffer texels, std::size_t offset) const;

private:
    Allocation allocation_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
    std::vector<Owned<VkImageView>> layer_views_;
    glm::ivec3 size_{};
    VkImageSubresourceRange range_{};
};

/// Makes an image of the given levels and, with `all_levels`, mipmaps below them. It waits for the copy.
Image upload_image(Device& device, ImageOptions options, std::span<const std::span<const std::byte>> levels);

/// Orders all that came before and all that follows.
void change_layout(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range, VkImageLayout from,
                   VkImageLayout to);

/// Sets the structure's type and lets it use every mipmap.
Owned<VkSampler> make_sampler(VkDevice device, VkSamplerCreateInfo info);

}  // namespace froxel::vk
