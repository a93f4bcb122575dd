#include "interop/feeds/light_feed.hpp"

namespace froxel {
namespace {

class QueueFeed final : public LightFeed {
public:
    QueueFeed(vk::Device& device, const Method& method, vk::KernelForm form, const FeedOptions& options)
        : LightFeed(device, options),
          recorder_(device, form, 2 * options.slots),
          scratch_(method, recorder_.target(), [this](std::size_t bytes) { return replace_scratch(bytes); }),
          staging_(options.slots) {}
    ~QueueFeed() override { device_->drain(); }

    [[nodiscard]] std::uint32_t lookup() const override { return lookup_of(scratch_.method()); }

    void fill(std::uint32_t slot, const LightRequest& request) override {
        Slot& own = take_request(slot, request, &scratch_.method());
        own.must_upload |= own.buffer.reserve(*device_, own.layout.end, vk::Placement::device);
        if (own.must_upload) {
            staging_[slot].reserve(*device_, own.layout.cells, vk::Placement::upload);
            write_lights(own, staging_[slot].mapped<std::byte>(own.layout.cells));
        }
        // The scratch cannot grow while commands are recorded, so it must do so now.
        scratch_.plan(job(own, own.buffer.address()));
    }

    vk::SyncPoint acquire(VkCommandBuffer commands, std::uint32_t slot) override {
        Slot& own = slots_[slot];
        if (std::exchange(own.must_upload, false)) {
            vk::copy(commands, staging_[slot], own.buffer, {0, 0, own.layout.cells});
            vk::barrier(commands);
        }
        recorder_.record(commands, plans(scratch_, own, own.buffer.address()), scratch_memory_, 2 * slot);
        vk::barrier(commands);
        return {};
    }

    [[nodiscard]] std::string_view needed_for_depths() const override {
        return scratch_.method().traits.skips_cells ? "" : "a method that can skip cells";
    }

    void bin_visible(VkCommandBuffer commands, std::uint32_t slot) override {
        const Slot& own = slots_[slot];
        recorder_.record(commands, std::array{scratch_.plan(job(own, own.buffer.address()))}, scratch_memory_,
                         2 * slot + 1);
        vk::barrier(commands);
    }

private:
    Address replace_scratch(std::size_t bytes) {
        device_->drain();
        scratch_memory_.reserve(*device_, bytes, vk::Placement::device);
        device_->run(
            [&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, scratch_memory_, 0, Plan::counter_bytes, 0); });
        return scratch_memory_.address();
    }

    vk::PlanRecorder recorder_;  // Each slot of the feed has two of its slots, for `acquire` and for `bin_visible`.
    Scratch scratch_;
    std::vector<vk::Buffer> staging_;
    vk::Buffer scratch_memory_;
};

}  // namespace

std::unique_ptr<LightFeed> make_queue_feed(vk::Device& device, const Method& method, vk::KernelForm form,
                                           const FeedOptions& options) {
    return std::make_unique<QueueFeed>(device, method, form, options);
}

}  // namespace froxel
