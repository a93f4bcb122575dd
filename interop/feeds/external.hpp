// Buffers and semaphores that Vulkan exports and CUDA imports, on the current CUDA device.
#pragma once

#include "interop/vulkan/buffer.hpp"

namespace froxel::vk {

/// CUDA's view of an exported buffer, which must outlive it.
class CudaMapping {
public:
    CudaMapping(const Device& device, const Buffer& buffer);

    [[nodiscard]] gpu::Address address() const { return cuda::address_of(mapping_.get()); }

private:
    Handle<cudaExternalMemory_t, cudaDestroyExternalMemory> memory_;
    cuda::DeviceMemory mapping_;
};

/// A timeline semaphore that both APIs use. One signals it, with rising values, and the other waits.
class SharedTimeline {
public:
    explicit SharedTimeline(const Device& device);

    [[nodiscard]] SyncPoint at(std::uint64_t value) const { return {semaphore_, value}; }
    void signal(cudaStream_t stream, std::uint64_t value) const;
    void wait(cudaStream_t stream, std::uint64_t value) const;

private:
    Owned<VkSemaphore> semaphore_;
    Handle<cudaExternalSemaphore_t, cudaDestroyExternalSemaphore> imported_;
};

/// Vulkan's halves of passing an exported buffer back and forth. The validation layer does not ask for them.
void acquire_from_cuda(VkCommandBuffer commands, const Device& device, VkBuffer buffer);
void release_to_cuda(VkCommandBuffer commands, const Device& device, VkBuffer buffer);

}  // namespace froxel::vk
