#include "interop/vulkan/vulkan.hpp"

#include <format>

#include "base/error.hpp"

namespace froxel::vk {
namespace {

std::string describe(VkResult result) {
    switch (result) {
        case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of memory";
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
        case VK_ERROR_DEVICE_LOST: return "the device was lost";
        case VK_ERROR_INCOMPATIBLE_DRIVER: return no_driver;
        case VK_ERROR_INITIALIZATION_FAILED: return "the driver could not start";
        case VK_ERROR_LAYER_NOT_PRESENT: return "the validation layer is not installed";
        case VK_ERROR_SURFACE_LOST_KHR: return "the window is gone";
        default: return std::format("VkResult {}", static_cast<int>(result));
    }
}

}  // namespace

void check(VkResult result, const char* doing) {
    if (result >= 0) return;
    const std::string message = std::format("Vulkan failed while {}: {}", doing, describe(result));
    if (result == VK_ERROR_DEVICE_LOST || result == VK_ERROR_SURFACE_LOST_KHR) throw DeviceLost(message);
    throw Error(message);
}

void barrier(VkCommandBuffer commands, VkPipelineStageFlags2 before, VkPipelineStageFlags2 after) {
    const VkMemoryBarrier2 memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                  .srcStageMask = before,
                                  .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                  .dstStageMask = after,
                                  .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
    vkCmdPipelineBarrier2(commands, &dependency);
}

}  // namespace froxel::vk
