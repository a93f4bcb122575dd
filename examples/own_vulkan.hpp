// The least Vulkan that share_with_vulkan.cpp needs. It stands for your engine, and leaves its objects to the end of
// the process.
#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(VkResult result) {
    if (result < 0) throw std::runtime_error("Vulkan failed with " + std::to_string(result));
}

struct OwnBuffer {
    VkBuffer handle{};
    VkDeviceMemory memory{};
    VkDeviceSize memory_bytes = 0;
    VkDeviceAddress address = 0;
};

struct OwnVulkan {
    VkPhysicalDevice adapter{};
    VkDevice device{};
    VkQueue queue{};

    /// On the card that CUDA knows by this UUID. NVIDIA's first queue family can do everything.
    explicit OwnVulkan(const void* uuid) {
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_2};
        const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                 .pApplicationInfo = &application};
        VkInstance instance{};
        check(vkCreateInstance(&instance_info, nullptr, &instance));
        std::array<VkPhysicalDevice, 32> adapters{};
        std::uint32_t count = adapters.size();
        check(vkEnumeratePhysicalDevices(instance, &count, adapters.data()));
        for (VkPhysicalDevice each : std::span(adapters).first(count)) {
            VkPhysicalDeviceIDProperties id{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
            VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                                   .pNext = &id};
            vkGetPhysicalDeviceProperties2(each, &properties);
            if (std::memcmp(id.deviceUUID, uuid, VK_UUID_SIZE) == 0) adapter = each;
        }
        if (adapter == nullptr) throw std::runtime_error("Vulkan does not see CUDA's card");

        const float priority = 1;
        const VkDeviceQueueCreateInfo queue_info{
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
        const VkPhysicalDeviceVulkan12Features features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                        .scalarBlockLayout = VK_TRUE,
                                                        .timelineSemaphore = VK_TRUE,
                                                        .bufferDeviceAddress = VK_TRUE};
        const std::array extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                    VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
        const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .pNext = &features,
                                      .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queue_info,
                                      .enabledExtensionCount = extensions.size(),
                                      .ppEnabledExtensionNames = extensions.data()};
        check(vkCreateDevice(adapter, &info, nullptr, &device));
        vkGetDeviceQueue(device, 0, 0, &queue);
    }

    /// One on the device can be exported, and has its memory to itself. Any other is the host's.
    [[nodiscard]] OwnBuffer make_buffer(VkDeviceSize bytes, bool is_on_device) const {
        constexpr auto opaque_fd = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
        OwnBuffer buffer;
        const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                        .handleTypes = opaque_fd};
        const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                      .pNext = is_on_device ? &external : nullptr,
                                      .size = bytes,
                                      .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
        check(vkCreateBuffer(device, &info, nullptr, &buffer.handle));
        VkMemoryRequirements needs{};
        vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
        VkPhysicalDeviceMemoryProperties memory{};
        vkGetPhysicalDeviceMemoryProperties(adapter, &memory);
        const VkMemoryPropertyFlags wanted =
            is_on_device ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        std::uint32_t type = 0;
        while ((needs.memoryTypeBits >> type & 1U) == 0 || (memory.memoryTypes[type].propertyFlags & wanted) == 0)
            ++type;

        const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                      .buffer = buffer.handle};
        const VkExportMemoryAllocateInfo exported{
            .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, .pNext = &dedicated, .handleTypes = opaque_fd};
        const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .pNext = is_on_device ? &exported : nullptr,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
        const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type};
        check(vkAllocateMemory(device, &allocation, nullptr, &buffer.memory));
        check(vkBindBufferMemory(device, buffer.handle, buffer.memory, 0));
        const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                                .buffer = buffer.handle};
        buffer.memory_bytes = needs.size;
        buffer.address = vkGetBufferDeviceAddress(device, &address);
        return buffer;
    }

    /// In the recording state, with a compute shader and its push constants bound.
    [[nodiscard]] VkCommandBuffer begin_with(std::span<const std::uint32_t> spirv,
                                             std::span<const std::byte> constants) const {
        const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                            .codeSize = spirv.size_bytes(),
                                            .pCode = spirv.data()};
        const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, std::uint32_t(constants.size())};
        const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                .pushConstantRangeCount = 1,
                                                .pPushConstantRanges = &range};
        VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .pName = "main"}};
        VkPipeline pipeline{};
        check(vkCreateShaderModule(device, &code, nullptr, &info.stage.module));
        check(vkCreatePipelineLayout(device, &layout, nullptr, &info.layout));
        check(vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &pipeline));

        const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
        VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandBufferCount = 1};
        const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        VkCommandBuffer commands{};
        check(vkCreateCommandPool(device, &pool, nullptr, &allocation.commandPool));
        check(vkAllocateCommandBuffers(device, &allocation, &commands));
        check(vkBeginCommandBuffer(commands, &begin));
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdPushConstants(commands, info.layout, range.stageFlags, 0, range.size, constants.data());
        return commands;
    }
};
