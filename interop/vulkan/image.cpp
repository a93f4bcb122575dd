#include "interop/vulkan/image.hpp"

#include <bit>
#include <format>

#include "base/error.hpp"

namespace froxel::vk {

Image::Image(const Device& device, const ImageOptions& options) : size_(options.size) {
    const auto longest = static_cast<std::uint32_t>(std::max(size_.x, size_.y));
    if (const std::uint32_t limit = device.adapter().limits.maxImageDimension2D; longest > limit) {
        throw Error(
            std::format("a {}x{} image is past this device's limit of {} pixels a side", size_.x, size_.y, limit));
    }
    const bool is_volume = size_.z > 1;
    range_ = {
        .aspectMask = options.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .levelCount = std::min(options.levels, static_cast<std::uint32_t>(std::bit_width(longest))),
        .layerCount = std::max(options.layers, 1U)};
    image_ = {device, vkCreateImage, vkDestroyImage,
              VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = is_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                .format = options.format,
                                .extent = std::bit_cast<VkExtent3D>(size_),
                                .mipLevels = range_.levelCount,
                                .arrayLayers = range_.layerCount,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .usage = options.usage | VK_IMAGE_USAGE_SAMPLED_BIT}};
    device.set_name(VK_OBJECT_TYPE_IMAGE, image_, options.name);
    const VmaAllocationCreateInfo local{.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    VmaAllocation allocation = nullptr;
    check(vmaAllocateMemoryForImage(device.allocator(), image_, &local, &allocation, nullptr), "allocating an image");
    allocation_ = {allocation, FreeAllocation{device.allocator()}};
    check(vmaBindImageMemory(device.allocator(), allocation, image_), "binding memory");
    const auto make_view = [&](VkImageViewType type, const VkImageSubresourceRange& range) {
        return Owned<VkImageView>(device, vkCreateImageView, vkDestroyImageView,
                                  VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                        .image = image_,
                                                        .viewType = type,
                                                        .format = options.format,
                                                        .subresourceRange = range});
    };
    const VkImageViewType flat = options.layers == 0 ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    view_ = make_view(is_volume ? VK_IMAGE_VIEW_TYPE_3D : flat, range_);
    for (std::uint32_t layer = 0; layer < options.layers; ++layer)
        layer_views_.push_back(make_view(VK_IMAGE_VIEW_TYPE_2D, {range_.aspectMask, 0, 1, layer, 1}));
}

void Image::prepare(VkCommandBuffer commands) const {
    change_layout(commands, image_, range_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

void Image::fill(VkCommandBuffer commands, VkBuffer texels, std::span<const std::size_t> offsets) const {
    const auto layer = [](std::uint32_t level) {
        return VkImageSubresourceLayers{VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1};
    };
    const auto corner = [this](std::uint32_t level) { return std::bit_cast<VkOffset3D>(max(size_ >> int(level), 1)); };
    for (std::uint32_t level = 0; level < range_.levelCount; ++level) {
        if (level < offsets.size()) {
            const VkBufferImageCopy whole{.bufferOffset = offsets[level],
                                          .imageSubresource = layer(level),
                                          .imageExtent = std::bit_cast<VkExtent3D>(corner(level))};
            vkCmdCopyBufferToImage(commands, texels, image_, VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
            continue;
        }
        barrier(commands);
        const VkImageBlit halving{layer(level - 1), {{}, corner(level - 1)}, layer(level), {{}, corner(level)}};
        vkCmdBlitImage(commands, image_, VK_IMAGE_LAYOUT_GENERAL, image_, VK_IMAGE_LAYOUT_GENERAL, 1, &halving,
                       VK_FILTER_LINEAR);
    }
}

void Image::fill_layer(VkCommandBuffer commands, std::uint32_t layer, VkBuffer texels, std::size_t offset) const {
    const VkBufferImageCopy whole{.bufferOffset = offset,
                                  .imageSubresource = {range_.aspectMask, 0, layer, 1},
                                  .imageExtent = std::bit_cast<VkExtent3D>(size_)};
    vkCmdCopyBufferToImage(commands, texels, image_, VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
    barrier(commands);
}

Image upload_image(Device& device, ImageOptions options, std::span<const std::span<const std::byte>> levels) {
    options.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    Image image(device, options);
    std::vector<std::size_t> offsets;
    std::size_t bytes = 0;
    for (const auto& level : levels) offsets.push_back(std::exchange(bytes, bytes + level.size()));
    const Buffer staging(device, bytes, Placement::upload);
    for (std::size_t level = 0; level < levels.size(); ++level) staging.write(levels[level], offsets[level]);
    device.run([&](VkCommandBuffer commands) {
        image.prepare(commands);
        image.fill(commands, staging, offsets);
    });
    return image;
}

void change_layout(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange& range, VkImageLayout from,
                   VkImageLayout to) {
    const VkImageMemoryBarrier2 change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                       .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                       .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                       .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                       .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = range};
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &dependency);
}

Owned<VkSampler> make_sampler(VkDevice device, VkSamplerCreateInfo info) {
    info.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
    info.maxLod = VK_LOD_CLAMP_NONE;
    return {device, vkCreateSampler, vkDestroySampler, info};
}

}  // namespace froxel::vk
