#include "interop/vulkan/device.hpp"

#include <format>

#include "base/error.hpp"

namespace froxel::vk {
namespace {

constexpr std::uint64_t nanoseconds_between_checks = 100'000'000;

VkDevice create_device(const Adapter& adapter, const DeviceOptions& options) {
    if (!adapter.lacks.empty())
        throw Error(std::format("{} cannot be used: its driver lacks {}", adapter.name, adapter.lacks));
    Features features;
    for (const auto& [feature, name] : features.for_rendering()) *feature = VK_TRUE;
    for (VkBool32* feature : features.for_binning()) *feature = adapter.can_bin ? VK_TRUE : VK_FALSE;
    features.core.features.samplerAnisotropy = adapter.has_anisotropy ? VK_TRUE : VK_FALSE;

    std::vector<const char*> extensions;
    if (options.presents) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    if (options.launches_cuda_kernels) extensions.push_back(VK_NVX_BINARY_IMPORT_EXTENSION_NAME);
    if (adapter.exports_to_cuda) {
        extensions.insert(extensions.end(),
                          {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME});
    }
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = adapter.queue_family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features.core,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    VkDevice device = VK_NULL_HANDLE;
    check(vkCreateDevice(adapter.handle, &info, nullptr, &device), "opening the device");
    return device;
}

VkSemaphoreSubmitInfo at_all_stages(const SyncPoint& point) {
    return {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
            .semaphore = point.semaphore,
            .value = point.value,
            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

}  // namespace

Device::Watch::Watch(Device& device, std::function<void()> check)
    : device_(&device), place_(device.checks_.insert(device.checks_.end(), std::move(check))) {}

Device::Device(std::shared_ptr<const Instance> instance, Adapter adapter, const DeviceOptions& options)
    : instance_(std::move(instance)), adapter_(std::move(adapter)), device_(create_device(adapter_, options)) {
    vkGetDeviceQueue(*this, adapter_.queue_family, 0, &queue_);
    const VmaAllocatorCreateInfo allocator_info{.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT,
                                                .physicalDevice = adapter_.handle,
                                                .device = *this,
                                                .instance = *instance_,
                                                .vulkanApiVersion = VK_API_VERSION_1_3};
    VmaAllocator allocator = nullptr;
    check(vmaCreateAllocator(&allocator_info, &allocator), "starting the allocator");
    allocator_.reset(allocator);
    pool_ = {*this, vkCreateCommandPool, vkDestroyCommandPool,
             VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = adapter_.queue_family}};
    progress_ = make_timeline(*this);
}

Device::~Device() { drain(); }

void Device::set_name(VkObjectType type, const void* object, const char* name) const {
    const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, type,
                                             reinterpret_cast<std::uint64_t>(object), name};
    if (const auto set = instance_->debug_utils().set_name) check(set(*this, &info), "naming an object");
}

void Device::begin_label(VkCommandBuffer commands, const char* name) const {
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    if (const auto begin = instance_->debug_utils().begin_label) begin(commands, &label);
}

void Device::end_label(VkCommandBuffer commands) const {
    if (const auto end = instance_->debug_utils().end_label) end(commands);
}

VkCommandBuffer Device::begin() {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    if (!submitted_.empty() && submitted_.front().first <= finished_ticket_) {
        commands = submitted_.front().second;
        submitted_.pop_front();
    } else {
        const VkCommandBufferAllocateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
        check(vkAllocateCommandBuffers(*this, &info, &commands), "allocating a command buffer");
    }
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &info), "recording commands");
    return commands;
}

Device::Ticket Device::submit(VkCommandBuffer commands, const Sync& sync) {
    barrier(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT);
    check(vkEndCommandBuffer(commands), "recording commands");
    const VkCommandBufferSubmitInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = commands};
    const VkSemaphoreSubmitInfo wait = at_all_stages(sync.wait);
    const std::array signals{at_all_stages({progress_, last_ticket_ + 1}), at_all_stages(sync.signal)};
    const VkSubmitInfo2 info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = sync.wait.semaphore == VK_NULL_HANDLE ? 0U : 1U,
                             .pWaitSemaphoreInfos = &wait,
                             .commandBufferInfoCount = 1,
                             .pCommandBufferInfos = &buffer,
                             .signalSemaphoreInfoCount = sync.signal.semaphore == VK_NULL_HANDLE ? 1U : 2U,
                             .pSignalSemaphoreInfos = signals.data()};
    check(vkQueueSubmit2(queue_, 1, &info, VK_NULL_HANDLE), "submitting commands");
    submitted_.emplace_back(++last_ticket_, commands);
    return last_ticket_;
}

VkResult Device::wait_a_while(Ticket ticket) const {
    VkSemaphore semaphore = progress_;
    const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                   .semaphoreCount = 1,
                                   .pSemaphores = &semaphore,
                                   .pValues = &ticket};
    return vkWaitSemaphores(*this, &info, checks_.empty() ? UINT64_MAX : nanoseconds_between_checks);
}

void Device::wait(Ticket ticket) {
    if (ticket <= finished_ticket_) return;
    for (VkResult result = VK_TIMEOUT; result == VK_TIMEOUT;) {
        result = wait_a_while(ticket);
        for (const auto& check_signal : checks_) check_signal();
        check(result, "waiting for the device");
    }
    finished_ticket_ = ticket;
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) {
    VkCommandBuffer commands = begin();
    record(commands);
    wait(submit(commands));
}

void Device::drain() const noexcept {
    for (VkResult result = VK_TIMEOUT; !checks_.empty() && result == VK_TIMEOUT;) {
        result = wait_a_while(last_ticket_);
        for (const auto& check_signal : checks_) {
            try {
                check_signal();
            } catch (const std::exception&) {
                std::terminate();
            }
        }
    }
    static_cast<void>(vkDeviceWaitIdle(*this));
}

Owned<VkSemaphore> make_timeline(VkDevice device, const void* next) {
    const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                         .pNext = next,
                                         .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    return {device, vkCreateSemaphore, vkDestroySemaphore,
            VkSemaphoreCreateInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type}};
}

Timestamps::Timestamps(const Device& device, std::uint32_t count)
    : device_(&device),
      count_(count),
      pool_(device, vkCreateQueryPool, vkDestroyQueryPool,
            VkQueryPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = count}) {}

void Timestamps::reset(VkCommandBuffer commands) const { vkCmdResetQueryPool(commands, pool_, 0, count_); }

void Timestamps::mark(VkCommandBuffer commands, std::uint32_t index) const {
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool_, index);
}

double Timestamps::microseconds_between(std::uint32_t first, std::uint32_t last) const {
    const auto ticks = [this](std::uint32_t index) {
        std::uint64_t value = 0;
        check(vkGetQueryPoolResults(*device_, pool_, index, 1, sizeof(value), &value, sizeof(value),
                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
              "reading a timer");
        return value;
    };
    return 1e-3 * device_->adapter().limits.timestampPeriod * static_cast<double>(ticks(last) - ticks(first));
}

}  // namespace froxel::vk
