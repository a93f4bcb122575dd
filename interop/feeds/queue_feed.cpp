#include "interop/feeds/light_feed.hpp"

namespace froxel {
namespace {

class QueueFeed final : public LightFeed {
public:
    QueueFeed(vk::Device& device, const Method& method, vk::KernelForm form, const FeedOptions& options)
        : LightFeed(device, options),
          method_(&method),
          recorder_(device, form, 2 * options.slots),
          staging_(options.slots) {}
    ~QueueFeed() override { device_->drain(); }

    [[nodiscard]] std::uint32_t lookup() const override { return lookup_of(*method_); }

    void fill(std::uint32_t slot, const LightRequest& request) override {
        Slot& own = take_request(slot, request, method_);
        capacity_.expect(request.grid.cell_count(), static_cast<std::uint32_t>(request.lights->size()));
        lay_out(own);
        own.must_upload |= own.buffer.reserve(*device_, own.layout.end, vk::Placement::device);
        if (own.must_upload) {
            staging_[slot].reserve(*device_, own.layout.cells, vk::Placement::upload);
            write_lights(own, staging_[slot].mapped<std::byte>(own.layout.cells));
        }
        // Frames run one after another, so they share the scratch.
        const std::size_t scratch_bytes =
            method_->plan(job(own, own.buffer.address()), recorder_.target()).scratch_bytes();
        if (scratch_bytes <= scratch_.size()) return;
        device_->drain();
        scratch_.reserve(*device_, scratch_bytes, vk::Placement::device);
        device_->run(
            [this](VkCommandBuffer commands) { vkCmdFillBuffer(commands, scratch_, 0, Plan::counter_bytes, 0); });
    }

    vk::SyncPoint acquire(VkCommandBuffer commands, std::uint32_t slot) override {
        Slot& own = slots_[slot];
        if (std::exchange(own.must_upload, false)) {
            vk::copy(commands, staging_[slot], own.buffer, {0, 0, own.layout.cells});
            vk::barrier(commands);
        }
        recorder_.record(commands, plans(*method_, own, own.buffer.address(), target()), scratch_, 2 * slot);
        vk::barrier(commands);
        return {};
    }

    [[nodiscard]] std::string_view needed_for_depths() const override {
        return method_->traits.skips_cells ? "" : "a method that can skip cells";
    }

    void bin_visible(VkCommandBuffer commands, std::uint32_t slot) override {
        const Slot& own = slots_[slot];
        recorder_.record(commands, std::array{method_->plan(job(own, own.buffer.address()), target())}, scratch_,
                         2 * slot + 1);
        vk::barrier(commands);
    }

private:
    [[nodiscard]] Target target() const {
        Target target = recorder_.target();
        target.scratch = scratch_.address();
        return target;
    }

    const Method* method_;
    vk::PlanRecorder recorder_;  // With a slot for `acquire` and one for `bin_visible` for each of the feed's.
    std::vector<vk::Buffer> staging_;
    vk::Buffer scratch_;
};

}  // namespace

std::unique_ptr<LightFeed> make_queue_feed(vk::Device& device, const Method& method, vk::KernelForm form,
                                           const FeedOptions& options) {
    return std::make_unique<QueueFeed>(device, method, form, options);
}

}  // namespace froxel
