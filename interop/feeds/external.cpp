#include "interop/feeds/external.hpp"

#include <unistd.h>

namespace froxel::vk {
namespace {

// CUDA owns the descriptor after an import that worked, and the caller after one that did not.
void check_import(cudaError_t result, int descriptor) {
    if (result != cudaSuccess) close(descriptor);
    cuda::check(result, "importing from Vulkan");
}

void transfer(VkCommandBuffer commands, VkBufferMemoryBarrier2 handover) {
    handover.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2;
    handover.size = VK_WHOLE_SIZE;
    const VkDependencyInfo dependency{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .bufferMemoryBarrierCount = 1, .pBufferMemoryBarriers = &handover};
    vkCmdPipelineBarrier2(commands, &dependency);
}

}  // namespace

CudaMapping::CudaMapping(const Device& device, const Buffer& buffer) {
    const VkMemoryGetFdInfoKHR request{.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                       .memory = buffer.exported_memory(),
                                       .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    cudaExternalMemoryHandleDesc exported{.type = cudaExternalMemoryHandleTypeOpaqueFd,
                                          .size = buffer.exported_bytes(),
                                          .flags = cudaExternalMemoryDedicated};
    check(FROXEL_DEVICE_FUNCTION(device, vkGetMemoryFdKHR)(device, &request, &exported.handle.fd), "exporting memory");
    cudaExternalMemory_t memory = nullptr;
    check_import(cudaImportExternalMemory(&memory, &exported), exported.handle.fd);
    memory_.reset(memory);

    const cudaExternalMemoryBufferDesc range{.size = buffer.size()};
    void* mapping = nullptr;
    cuda::check(cudaExternalMemoryGetMappedBuffer(&mapping, memory, &range), "mapping Vulkan's memory");
    mapping_.reset(mapping);
}

SharedTimeline::SharedTimeline(const Device& device) {
    constexpr auto opaque_fd = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exportable{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                 .handleTypes = opaque_fd};
    semaphore_ = make_timeline(device, &exportable);
    const VkSemaphoreGetFdInfoKHR request{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, .semaphore = semaphore_, .handleType = opaque_fd};
    cudaExternalSemaphoreHandleDesc exported{.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd};
    check(FROXEL_DEVICE_FUNCTION(device, vkGetSemaphoreFdKHR)(device, &request, &exported.handle.fd),
          "exporting a semaphore");
    cudaExternalSemaphore_t imported = nullptr;
    check_import(cudaImportExternalSemaphore(&imported, &exported), exported.handle.fd);
    imported_.reset(imported);
}

void SharedTimeline::signal(cudaStream_t stream, std::uint64_t value) const {
    cudaExternalSemaphoreSignalParams parameters{};
    parameters.params.fence.value = value;
    cudaExternalSemaphore_t semaphore = imported_.get();
    cuda::check(cudaSignalExternalSemaphoresAsync(&semaphore, &parameters, 1, stream), "signalling Vulkan");
}

void SharedTimeline::wait(cudaStream_t stream, std::uint64_t value) const {
    cudaExternalSemaphoreWaitParams parameters{};
    parameters.params.fence.value = value;
    cudaExternalSemaphore_t semaphore = imported_.get();
    cuda::check(cudaWaitExternalSemaphoresAsync(&semaphore, &parameters, 1, stream), "waiting for Vulkan");
}

void acquire_from_cuda(VkCommandBuffer commands, const Device& device, VkBuffer buffer) {
    transfer(commands, {.dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT,
                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
                        .dstQueueFamilyIndex = device.adapter().queue_family,
                        .buffer = buffer});
}

void release_to_cuda(VkCommandBuffer commands, const Device& device, VkBuffer buffer) {
    transfer(commands, {.srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                        .srcQueueFamilyIndex = device.adapter().queue_family,
                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
                        .buffer = buffer});
}

}  // namespace froxel::vk
