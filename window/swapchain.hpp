#pragma once

#include "viewer/renderer.hpp"

namespace froxel {

/// Shows finished pictures on a surface.
class Swapchain {
public:
    /// At most this many pictures are on their way to the display.
    static constexpr std::uint32_t most_queued = 3;

    Swapchain(vk::Device& device, VkSurfaceKHR surface);
    ~Swapchain();

    /// Makes the images anew, and returns the format that pictures must have. Its size is 0 if the window has none.
    PictureFormat rebuild(glm::ivec2 window_size, bool has_vsync);
    [[nodiscard]] VkFormat format() const { return format_.format; }
    /// Draws `overlay` over the picture, or over black if it is null.
    /// False means that the picture may not have been shown, and that the images must be rebuilt.
    [[nodiscard]] bool present(const Picture* picture, const std::function<void(VkCommandBuffer)>& overlay);

private:
    vk::Device* device_;
    VkSurfaceKHR surface_;
    vk::Owned<VkSwapchainKHR> swapchain_;
    VkSurfaceFormatKHR format_;
    VkExtent2D extent_{};
    std::vector<VkImage> images_;
    std::vector<vk::Owned<VkImageView>> views_;
    std::vector<vk::Owned<VkSemaphore>> copied_;  ///< There is one for each image.
    struct Acquisition {
        vk::Owned<VkSemaphore> semaphore;
        vk::Device::Ticket ticket = 0;  ///< This submission was the last to wait for it.
    };
    std::array<Acquisition, most_queued> acquisitions_;
    std::size_t presented_ = 0;
};

}  // namespace froxel
