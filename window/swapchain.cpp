#include "window/swapchain.hpp"

#include <algorithm>

namespace froxel {
namespace {

constexpr VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

vk::Owned<VkSemaphore> make_semaphore(VkDevice device) {
    return {device, vkCreateSemaphore, vkDestroySemaphore,
            VkSemaphoreCreateInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}};
}

bool is_bgra(VkFormat format) { return format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB; }

// Pictures and the panels' colours are already encoded, so a format that leaves them alone is best.
VkSurfaceFormatKHR choose_format(VkPhysicalDevice adapter, VkSurfaceKHR surface) {
    const auto offered = vk::enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, adapter, surface);
    for (const VkFormat format :
         {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_SRGB}) {
        for (const VkSurfaceFormatKHR& each : offered) {
            if (each.format == format && each.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return each;
        }
    }
    throw Error("the display offers no 8-bit sRGB format");
}

VkPresentModeKHR choose_mode(VkPhysicalDevice adapter, VkSurfaceKHR surface, bool has_vsync) {
    const auto offered = vk::enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, adapter, surface);
    for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR}) {
        if (!has_vsync && std::ranges::count(offered, mode) != 0) return mode;
    }
    return VK_PRESENT_MODE_FIFO_KHR;
}

}  // namespace

Swapchain::Swapchain(vk::Device& device, VkSurfaceKHR surface)
    : device_(&device), surface_(surface), format_(choose_format(device.adapter().handle, surface)) {
    for (Acquisition& acquisition : acquisitions_) acquisition.semaphore = make_semaphore(device);
}

Swapchain::~Swapchain() { device_->drain(); }

PictureFormat Swapchain::rebuild(glm::ivec2 window_size, bool has_vsync) {
    device_->drain();
    VkPhysicalDevice adapter = device_->adapter().handle;
    VkSurfaceCapabilitiesKHR able{};
    vk::check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(adapter, surface_, &able), "measuring the window");
    const glm::uvec2 size = clamp(glm::uvec2(window_size), std::bit_cast<glm::uvec2>(able.minImageExtent),
                                  std::bit_cast<glm::uvec2>(able.maxImageExtent));
    if (size.x == 0 || size.y == 0) return {};

    extent_ = {size.x, size.y};
    views_.clear();
    const auto first_alpha_mode =
        static_cast<VkCompositeAlphaFlagBitsKHR>(1U << std::countr_zero(able.supportedCompositeAlpha));
    swapchain_ = {
        *device_, vkCreateSwapchainKHR, vkDestroySwapchainKHR,
        VkSwapchainCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                 .surface = surface_,
                                 .minImageCount = std::clamp(3U, able.minImageCount,
                                                             able.maxImageCount == 0 ? UINT32_MAX : able.maxImageCount),
                                 .imageFormat = format_.format,
                                 .imageColorSpace = format_.colorSpace,
                                 .imageExtent = extent_,
                                 .imageArrayLayers = 1,
                                 .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                 .preTransform = able.currentTransform,
                                 .compositeAlpha = first_alpha_mode,
                                 .presentMode = choose_mode(adapter, surface_, has_vsync),
                                 .clipped = VK_TRUE,
                                 .oldSwapchain = swapchain_}};
    images_ = vk::enumerate<VkImage>(vkGetSwapchainImagesKHR, VkDevice(*device_), VkSwapchainKHR(swapchain_));
    for (VkImage image : images_) {
        views_.emplace_back(*device_, vkCreateImageView, vkDestroyImageView,
                            VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                  .image = image,
                                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                                  .format = format_.format,
                                                  .subresourceRange = whole});
    }
    copied_.resize(images_.size());
    std::ranges::generate(copied_, [this] { return make_semaphore(*device_); });
    return {.size = size, .output = is_bgra(format_.format) ? gpu::output_bgra : gpu::output_rgba, .for_host = false};
}

bool Swapchain::present(const Picture* picture, const std::function<void(VkCommandBuffer)>& overlay) {
    Acquisition& acquisition = acquisitions_[presented_++ % acquisitions_.size()];
    device_->wait(acquisition.ticket);
    std::uint32_t image = 0;
    const VkResult acquired =
        vkAcquireNextImageKHR(*device_, swapchain_, UINT64_MAX, acquisition.semaphore, VK_NULL_HANDLE, &image);
    if (acquired == VK_ERROR_OUT_OF_DATE_KHR) return false;
    vk::check(acquired, "getting an image to show");

    VkCommandBuffer commands = device_->begin();
    vk::change_layout(commands, images_[image], whole, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    if (picture != nullptr) {
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                       .imageExtent = {extent_.width, extent_.height, 1}};
        vkCmdCopyBufferToImage(commands, *picture->pixels, images_[image], VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    } else {
        const VkClearColorValue black{};
        vkCmdClearColorImage(commands, images_[image], VK_IMAGE_LAYOUT_GENERAL, &black, 1, &whole);
    }
    vk::barrier(commands);
    vk::begin_rendering(commands, {.color = views_[image], .extent = extent_});
    overlay(commands);
    vkCmdEndRendering(commands);
    vk::change_layout(commands, images_[image], whole, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    VkSemaphore copied = copied_[image];
    acquisition.ticket = device_->submit(commands, {.wait = {acquisition.semaphore}, .signal = {copied}});

    VkSwapchainKHR swapchain = swapchain_;
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &copied,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain,
                                .pImageIndices = &image};
    const VkResult shown = vkQueuePresentKHR(device_->queue(), &info);
    if (shown != VK_ERROR_OUT_OF_DATE_KHR) vk::check(shown, "showing a picture");
    return shown == VK_SUCCESS;
}

}  // namespace froxel
