#include "interop/feeds/accelerator.hpp"

namespace froxel::vk {
namespace {

class VulkanMemory final : public Accelerator::Memory {
public:
    VulkanMemory(Device& device, std::size_t bytes) : device_(&device), buffer_(device, bytes, Placement::device) {}

    [[nodiscard]] Address address() const override { return buffer_.address(); }
    [[nodiscard]] std::size_t size() const override { return buffer_.size(); }
    void write(std::span<const std::byte> bytes) override { upload(*device_, bytes, buffer_); }
    void read(std::span<std::byte> bytes) override { download(*device_, buffer_, bytes); }

    static VkBuffer buffer_of(Memory* memory) {
        return memory == nullptr ? VK_NULL_HANDLE : VkBuffer(dynamic_cast<VulkanMemory&>(*memory).buffer_);
    }

private:
    Device* device_;
    Buffer buffer_;
};

class VulkanAccelerator final : public Accelerator {
public:
    VulkanAccelerator(std::shared_ptr<Device> device, KernelForm form, std::uint32_t warp_size)
        : device_(std::move(device)), recorder_(*device_, form, 1, warp_size) {}

    [[nodiscard]] std::string name() const override { return device_->adapter().name; }
    [[nodiscard]] std::string driver() const override { return device_->adapter().driver; }
    [[nodiscard]] Target target() const override { return recorder_.target(); }
    [[nodiscard]] bool can_run(const Method& method) const override { return recorder_.can_run(method); }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        return std::make_unique<VulkanMemory>(*device_, bytes);
    }

    void run(const Plan& plan, Memory* scratch) override {
        device_->run([&](VkCommandBuffer commands) {
            recorder_.record(commands, {&plan, 1}, VulkanMemory::buffer_of(scratch), 0);
        });
    }

    Stopwatch stopwatch(std::vector<Plan> plans, Memory* scratch) override {
        return [this, plans = std::move(plans), scratch, timestamps = std::make_shared<Timestamps>(*device_, 2)] {
            device_->run([&](VkCommandBuffer commands) {
                timestamps->reset(commands);
                barrier(commands);
                timestamps->mark(commands, 0);
                recorder_.record(commands, plans, VulkanMemory::buffer_of(scratch), 0);
                timestamps->mark(commands, 1);
            });
            return timestamps->microseconds_between(0, 1);
        };
    }

private:
    std::shared_ptr<Device> device_;
    PlanRecorder recorder_;
};

}  // namespace

std::shared_ptr<Accelerator> make_accelerator(std::shared_ptr<Device> device, KernelForm form,
                                              std::uint32_t warp_size) {
    return std::make_shared<VulkanAccelerator>(std::move(device), form, warp_size);
}

}  // namespace froxel::vk
