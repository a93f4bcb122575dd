#include "interop/vulkan/buffer.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace froxel::vk {
namespace {

constexpr std::size_t staging_bytes = std::size_t{64} << 20;
constexpr auto opaque_fd = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

}  // namespace

Buffer::Buffer(const Device& device, std::size_t bytes, Placement placement, const char* name)
    : size_(std::max<std::size_t>(bytes, 16)) {
    if (size_ > device.adapter().largest_buffer)
        throw Error(std::format("{} MiB is more than one buffer of {} can hold", size_ >> 20, device.adapter().name));
    const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                    .handleTypes = opaque_fd};
    buffer_ = {device, vkCreateBuffer, vkDestroyBuffer,
               VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .pNext = placement == Placement::exported ? &external : nullptr,
                                  .size = size_,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT}};
    if (placement == Placement::exported) {
        allocate_exported(device);
    } else {
        allocate(device, placement);
    }
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer_};
    address_ = {vkGetBufferDeviceAddress(device, &info)};
    device.set_name(VK_OBJECT_TYPE_BUFFER, buffer_, name);
}

void Buffer::allocate_exported(const Device& device) {
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, buffer_, &needs);
    const VmaAllocationCreateInfo local{.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    std::uint32_t type = 0;
    check(vmaFindMemoryTypeIndex(device.allocator(), needs.memoryTypeBits, &local, &type), "finding memory to share");
    const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                  .buffer = buffer_};
    const VkExportMemoryAllocateInfo exported{
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, .pNext = &dedicated, .handleTypes = opaque_fd};
    const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .pNext = &exported,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    exported_memory_ = {device, vkAllocateMemory, vkFreeMemory,
                        VkMemoryAllocateInfo{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             .pNext = &addressed,
                                             .allocationSize = needs.size,
                                             .memoryTypeIndex = type}};
    exported_bytes_ = needs.size;
    check(vkBindBufferMemory(device, buffer_, exported_memory_, 0), "binding memory");
}

void Buffer::allocate(const Device& device, Placement placement) {
    VmaAllocationCreateInfo wish{.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    if (placement != Placement::device || device.adapter().type == VK_PHYSICAL_DEVICE_TYPE_CPU) {
        wish.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
        wish.requiredFlags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        if (placement != Placement::constants) wish.preferredFlags = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    }
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device, buffer_, &needs);
    needs.alignment = std::max<VkDeviceSize>(needs.alignment, 256);
    VmaAllocation allocation = nullptr;
    VmaAllocationInfo info{};
    check(vmaAllocateMemory(device.allocator(), &needs, &wish, &allocation, &info),
          std::format("allocating {} MiB", size_ >> 20).c_str());
    allocation_ = {allocation, FreeAllocation{device.allocator()}};
    mapped_ = static_cast<std::byte*>(info.pMappedData);
    check(vmaBindBufferMemory(device.allocator(), allocation, buffer_), "binding memory");
}

bool Buffer::reserve(const Device& device, std::size_t bytes, Placement placement, const char* name) {
    if (size_ >= std::max<std::size_t>(bytes, 1)) return false;
    *this = Buffer();  // The old one goes first, so that the two need not fit together.
    *this = Buffer(device, bytes, placement, name);
    return true;
}

void copy(VkCommandBuffer commands, VkBuffer from, VkBuffer to, const VkBufferCopy& region) {
    if (region.size > 0) vkCmdCopyBuffer(commands, from, to, 1, &region);
}

void upload(Device& device, std::span<const std::byte> bytes, const Buffer& to, std::size_t offset) {
    if (device.adapter().type == VK_PHYSICAL_DEVICE_TYPE_CPU) {  // Its memory is the host's.
        constexpr std::size_t share = std::size_t{2} << 20;
        device.drain();
        return parallel_for((bytes.size() + share - 1) / share, 1, [&](std::size_t i) {
            to.write(bytes.subspan(i * share, std::min(share, bytes.size() - i * share)), offset + i * share);
        });
    }
    const Buffer staging(device, std::min(bytes.size(), staging_bytes), Placement::upload);
    for (std::size_t done = 0; done < bytes.size(); done += staging_bytes) {
        const auto part = bytes.subspan(done, std::min(bytes.size() - done, staging_bytes));
        staging.write(part);
        device.run([&](VkCommandBuffer commands) { copy(commands, staging, to, {0, offset + done, part.size()}); });
    }
}

void download(Device& device, const Buffer& from, std::span<std::byte> bytes, std::size_t offset) {
    const Buffer staging(device, std::min(bytes.size(), staging_bytes), Placement::download);
    for (std::size_t done = 0; done < bytes.size(); done += staging_bytes) {
        const std::size_t size = std::min(bytes.size() - done, staging_bytes);
        device.run([&](VkCommandBuffer commands) { copy(commands, from, staging, {offset + done, 0, size}); });
        std::ranges::copy(staging.mapped<std::byte>(size), bytes.data() + done);
    }
}

}  // namespace froxel::vk
