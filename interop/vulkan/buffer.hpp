#pragma once

#include <cstring>
#include <source_location>
#include <span>

#include "interop/vulkan/device.hpp"
#include "shaders/shared/portable.h"

namespace froxel::vk {

enum class Placement : std::uint8_t {
    device,
    upload,     ///< The host writes it, and the device copies it.
    constants,  ///< The host writes it, and shaders read it in place.
    download,   ///< The device writes it, and the host reads it.
    exported,   ///< It has a device allocation of its own, which CUDA can import.
};

struct FreeAllocation {
    VmaAllocator allocator = nullptr;
    void operator()(VmaAllocation allocation) const { vmaFreeMemory(allocator, allocation); }
};
using Allocation = std::unique_ptr<VmaAllocation_T, FreeAllocation>;

/// A buffer for any use, which shaders reach by its address.
class Buffer {
public:
    Buffer() = default;
    /// Debugging tools show the name. By default it is that of the calling function.
    Buffer(const Device& device, std::size_t bytes, Placement placement,
           const char* name = std::source_location::current().function_name());

    /// Replaces the buffer if it is under `bytes`, losing its contents, and returns whether it did.
    bool reserve(const Device& device, std::size_t bytes, Placement placement,
                 const char* name = std::source_location::current().function_name());

    operator VkBuffer() const { return buffer_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] gpu::Address address() const { return address_; }

    /// These two work only for the placements that the host can reach.
    template <class Element>
    [[nodiscard]] std::span<Element> mapped(std::size_t count, std::size_t offset = 0) const {
        return {reinterpret_cast<Element*>(mapped_ + offset), count};
    }
    void write(std::span<const std::byte> bytes, std::size_t offset = 0) const {
        if (!bytes.empty()) std::memcpy(mapped_ + offset, bytes.data(), bytes.size());
    }

    /// These two describe the whole allocation of an exported buffer.
    [[nodiscard]] VkDeviceMemory exported_memory() const { return exported_memory_; }
    [[nodiscard]] std::size_t exported_bytes() const { return exported_bytes_; }

private:
    void allocate_exported(const Device& device);
    void allocate(const Device& device, Placement placement);

    Allocation allocation_;
    Owned<VkDeviceMemory> exported_memory_;
    Owned<VkBuffer> buffer_;
    std::size_t size_ = 0;
    std::size_t exported_bytes_ = 0;
    gpu::Address address_;
    std::byte* mapped_ = nullptr;
};

/// Does nothing for 0 bytes.
void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, const VkBufferCopy& region);

/// Both wait, and go through a staging buffer of bounded size.
void upload(Device& device, std::span<const std::byte> bytes, const Buffer& to, std::size_t offset = 0);
void download(Device& device, const Buffer& from, std::span<std::byte> bytes, std::size_t offset = 0);

}  // namespace froxel::vk
