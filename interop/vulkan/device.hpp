#pragma once

#include <vk_mem_alloc.h>

#include <deque>
#include <list>
#include <memory>

#include "interop/vulkan/instance.hpp"

namespace froxel::vk {

/// A value of a timeline semaphore, or a binary semaphore.
struct SyncPoint {
    VkSemaphore semaphore = VK_NULL_HANDLE;
    std::uint64_t value = 0;
};

/// What a submission waits for and signals; either may be left out.
struct Sync {
    SyncPoint wait;
    SyncPoint signal;
};

struct DeviceOptions {
    bool presents = false;
    bool launches_cuda_kernels = false;
};

/// A logical device with one queue. It serves one thread at a time.
class Device {
public:
    /// Numbers submissions, from 1.
    using Ticket = std::uint64_t;

    /// Guards submissions that wait for a signal from outside Vulkan, which may never come. While it lives, the host
    /// calls `check` whenever it waits for the device. If the signal is lost, `check` must throw DeviceLost.
    class Watch {
    public:
        Watch(Device& device, std::function<void()> check);
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;
        ~Watch() { device_->checks_.erase(place_); }

    private:
        Device* device_;
        std::list<std::function<void()>>::iterator place_;
    };

    Device(std::shared_ptr<const Instance> instance, Adapter adapter, const DeviceOptions& options = {});
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    operator VkDevice() const { return device_.get(); }
    [[nodiscard]] const Instance& instance() const { return *instance_; }
    [[nodiscard]] const Adapter& adapter() const { return adapter_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] VmaAllocator allocator() const { return allocator_.get(); }

    /// These three tell tools such as Nsight and RenderDoc what they are looking at. Any thread may name an object.
    void set_name(VkObjectType type, const void* object, const char* name) const;
    void begin_label(VkCommandBuffer commands, const char* name) const;
    void end_label(VkCommandBuffer commands) const;

    /// Returns a command buffer in the recording state, which is reused once its submission has ended.
    VkCommandBuffer begin();
    /// The commands follow all earlier submissions in full, and the host sees their writes after wait().
    Ticket submit(VkCommandBuffer commands, const Sync& sync = {});
    void wait(Ticket ticket);
    void run(const std::function<void(VkCommandBuffer)>& record);
    /// Destructors call this. It waits for all work, and ignores a lost device. Work whose signal is lost never ends,
    /// even if the host gives that signal, and nothing that it uses can be destroyed. After any such fault, this calls
    /// std::terminate while it handles the Watch's exception.
    void drain() const noexcept;

private:
    static void destroy(VkDevice device) { vkDestroyDevice(device, nullptr); }
    /// Returns VK_TIMEOUT when it is time for the watches to check.
    [[nodiscard]] VkResult wait_a_while(Ticket ticket) const;

    std::shared_ptr<const Instance> instance_;
    Adapter adapter_;
    Handle<VkDevice, destroy> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    Handle<VmaAllocator, vmaDestroyAllocator> allocator_;
    Owned<VkCommandPool> pool_;
    Owned<VkSemaphore> progress_;
    Ticket last_ticket_ = 0;
    Ticket finished_ticket_ = 0;
    std::deque<std::pair<Ticket, VkCommandBuffer>> submitted_;
    std::list<std::function<void()>> checks_;
};

/// `next` extends the VkSemaphoreTypeCreateInfo.
Owned<VkSemaphore> make_timeline(VkDevice device, const void* next = nullptr);

class Timestamps {
public:
    Timestamps(const Device& device, std::uint32_t count);

    void reset(VkCommandBuffer commands) const;
    /// Marks the moment when all earlier commands have ended.
    void mark(VkCommandBuffer commands, std::uint32_t index) const;
    [[nodiscard]] double microseconds_between(std::uint32_t first, std::uint32_t last) const;

private:
    const Device* device_;
    std::uint32_t count_;
    Owned<VkQueryPool> pool_;
};

}  // namespace froxel::vk
