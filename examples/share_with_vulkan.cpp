// Bins with CUDA straight into a buffer of your own Vulkan device, whose shader then reads the lists.
#include <iostream>

#include "cuda_support.hpp"
#include "own_vulkan.hpp"
#include "scene.hpp"

namespace {

constexpr std::uint32_t shader[] =
#include "count_lights.inc"
    ;

// CUDA takes over the file descriptor, and must be told the whole allocation's size.
std::byte* import_buffer(VkDevice device, const OwnBuffer& buffer, std::size_t bytes) {
    const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, buffer.memory,
                                       VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    cudaExternalMemoryHandleDesc handle{.type = cudaExternalMemoryHandleTypeOpaqueFd,
                                        .size = buffer.memory_bytes,
                                        .flags = cudaExternalMemoryDedicated};
    check(reinterpret_cast<PFN_vkGetMemoryFdKHR>(vkGetDeviceProcAddr(device, "vkGetMemoryFdKHR"))(device, &request,
                                                                                                  &handle.handle.fd));
    cudaExternalMemory_t memory = nullptr;
    const cudaExternalMemoryBufferDesc range{.size = bytes};
    void* pointer = nullptr;
    check(cudaImportExternalMemory(&memory, &handle));
    check(cudaExternalMemoryGetMappedBuffer(&pointer, memory, &range));
    return static_cast<std::byte*>(pointer);
}

std::pair<VkSemaphore, cudaExternalSemaphore_t> make_shared_timeline(VkDevice device) {
    constexpr auto opaque_fd = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr, opaque_fd};
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, &exported,
                                         VK_SEMAPHORE_TYPE_TIMELINE, 0};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0};
    VkSemaphoreGetFdInfoKHR request{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, .handleType = opaque_fd};
    check(vkCreateSemaphore(device, &info, nullptr, &request.semaphore));
    cudaExternalSemaphoreHandleDesc handle{.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd};
    check(reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(vkGetDeviceProcAddr(device, "vkGetSemaphoreFdKHR"))(
        device, &request, &handle.handle.fd));
    cudaExternalSemaphore_t imported = nullptr;
    check(cudaImportExternalSemaphore(&imported, &handle));
    return {request.semaphore, imported};
}

// Takes the buffer from CUDA, and runs the shader once `binned` has reached `frame`.
void shade(const OwnVulkan& vulkan, VkCommandBuffer commands, VkBuffer lists, VkSemaphore binned, std::uint64_t frame) {
    constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkBufferMemoryBarrier acquire{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
                                        .buffer = lists,
                                        .size = VK_WHOLE_SIZE};
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, compute, compute, 0, 0, nullptr, 1, &acquire, 0, nullptr);
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdPipelineBarrier(commands, compute, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands));
    const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .waitSemaphoreValueCount = 1,
                                               .pWaitSemaphoreValues = &frame};
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .pNext = &values,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &binned,
                              .pWaitDstStageMask = &compute,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands};
    check(vkQueueSubmit(vulkan.queue, 1, &submit, nullptr));
    check(vkQueueWaitIdle(vulkan.queue));
}

}  // namespace

int main() try {
    const std::vector<froxel::Sphere> lights = example_lights();
    const froxel::Froxels froxels(example_view(), "60x34x64");
    froxel::CudaBinner binner;
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, 0));
    const OwnVulkan vulkan(&card.uuid);

    // One buffer holds the lights, then the indices, and then the cells.
    constexpr std::uint32_t capacity = 1 << 20;
    const std::size_t indices_at = lights.size() * sizeof(froxel::Sphere);
    const std::size_t cells_at = indices_at + capacity * sizeof(std::uint32_t);
    const std::size_t bytes = cells_at + froxels.cell_count() * sizeof(froxel::CellList);
    const OwnBuffer shared = vulkan.make_buffer(bytes, true);
    std::byte* const for_cuda = import_buffer(vulkan.device, shared, bytes);
    const auto [binned, binned_for_cuda] = make_shared_timeline(vulkan.device);

    check(cudaMemcpy(for_cuda, lights.data(), indices_at, cudaMemcpyDefault));
    const froxel::DeviceJob job{reinterpret_cast<froxel::Sphere*>(for_cuda),
                                nullptr,
                                std::uint32_t(lights.size()),
                                reinterpret_cast<froxel::CellList*>(for_cuda + cells_at),
                                reinterpret_cast<std::uint32_t*>(for_cuda + indices_at),
                                capacity};
    // An engine grows the buffer instead, as bin_in_graph.cpp does.
    binner.enqueue(froxels, job, nullptr);
    if (binner.wait(nullptr) != 0) throw std::runtime_error("the lists need more room");
    cudaExternalSemaphoreSignalParams signal{};
    signal.params.fence.value = 1;
    check(cudaSignalExternalSemaphoresAsync(&binned_for_cuda, &signal, 1, nullptr));

    const std::vector<std::byte> grid = froxels.shader_constants();
    const OwnBuffer exchange = vulkan.make_buffer(sizeof(std::uint32_t) + grid.size(), false);
    void* mapped = nullptr;
    check(vkMapMemory(vulkan.device, exchange.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    auto* const words = static_cast<std::uint32_t*>(mapped);
    std::memcpy(words + 1, grid.data(), grid.size());
    const std::array addresses{shared.address, shared.address + cells_at, shared.address + indices_at,
                               exchange.address};
    shade(vulkan, vulkan.begin_with(shader, std::as_bytes(std::span(addresses))), shared.handle, binned,
          signal.params.fence.value);
    std::cout << "The shader finds " << words[0] << " lights that reach the origin.\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
