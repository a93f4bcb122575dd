// Two timelines order the two APIs:
//
//     CUDA     wait consumed | upload, bin | signal binned
//     Vulkan                                 wait binned | shade | signal consumed
#include "builder/cuda/plan_runner.hpp"
#include "interop/feeds/external.hpp"
#include "interop/feeds/light_feed.hpp"

namespace froxel {
namespace {

class ExternalFeed final : public LightFeed {
public:
    ExternalFeed(vk::Device& device, const Method& method, const FeedOptions& options)
        : LightFeed(device, options),
          scratch_(method, cuda::target_of(*device.adapter().cuda_card()),
                   [this](std::size_t bytes) { return replace_scratch(bytes); }),
          binned_(device),
          consumed_(device),
          imports_(options.slots),
          watch_(device, [this] { check_stream(); }) {}

    ~ExternalFeed() override {
        static_cast<void>(cudaStreamSynchronize(stream_.get()));
        device_->drain();
    }

    [[nodiscard]] std::uint32_t lookup() const override { return lookup_of(scratch_.method()); }

    void fill(std::uint32_t slot, const LightRequest& request) override {
        Slot& own = take_request(slot, request, &scratch_.method());
        Import& import = imports_[slot];
        if (own.layout.end > own.buffer.size()) {
            import.mapping.reset();
            own.buffer.reserve(*device_, own.layout.end + own.layout.end / 8, vk::Placement::exported);
            import.mapping = std::make_unique<vk::CudaMapping>(*device_, own.buffer);
            own.must_upload = true;
        }
        const std::vector<Plan> steps = plans(scratch_, own, import.mapping->address());

        if (import.consumed > 0) consumed_.wait(stream_.get(), import.consumed);
        if (std::exchange(own.must_upload, false)) upload_lights(own, import);
        cuda::check(cudaEventRecord(import.start.get(), stream_.get()), "timing");
        for (const Plan& plan : steps) runner_.enqueue(plan, stream_.get());
        cuda::check(cudaEventRecord(import.end.get(), stream_.get()), "timing");
        import.binned = last_binned_ + 1;
    }

    void hand_over() override { binned_.signal(stream_.get(), ++last_binned_); }

    vk::SyncPoint acquire(VkCommandBuffer commands, std::uint32_t slot) override {
        vk::acquire_from_cuda(commands, *device_, slots_[slot].buffer);
        return binned_.at(imports_[slot].binned);
    }

    vk::SyncPoint release(VkCommandBuffer commands, std::uint32_t slot) override {
        LightFeed::release(commands, slot);
        vk::release_to_cuda(commands, *device_, slots_[slot].buffer);
        imports_[slot].consumed = ++last_consumed_;
        return consumed_.at(last_consumed_);
    }

    [[nodiscard]] double binning_us(std::uint32_t slot) const override {
        return cuda::microseconds_between(imports_[slot].start, imports_[slot].end);
    }

private:
    struct Import {
        std::unique_ptr<vk::CudaMapping> mapping;
        cuda::PinnedMemory staging;
        std::size_t staging_bytes = 0;
        std::uint64_t binned = 0;
        std::uint64_t consumed = 0;
        cuda::Event start = cuda::make_event();
        cuda::Event end = cuda::make_event();
    };

    // A fault ends all that was queued on the stream, and with it the signals that Vulkan is waiting for.
    void check_stream() const {
        const cudaError_t result = cudaStreamQuery(stream_.get());
        if (result != cudaErrorNotReady) cuda::check(result, "binning");
    }

    Address replace_scratch(std::size_t bytes) {
        cuda::check(cudaStreamSynchronize(stream_.get()), "binning");
        scratch_memory_.reset();
        scratch_memory_ = cuda::allocate(bytes);
        cuda::check(cudaMemsetAsync(scratch_memory_.get(), 0, Plan::counter_bytes, stream_.get()), "clearing memory");
        return cuda::address_of(scratch_memory_.get());
    }

    void upload_lights(const Slot& slot, Import& import) {
        const std::size_t bytes = slot.layout.cells;
        if (bytes > import.staging_bytes) {
            import.staging = cuda::allocate_pinned(bytes + bytes / 8);
            import.staging_bytes = bytes + bytes / 8;
        }
        write_lights(slot, {static_cast<std::byte*>(import.staging.get()), bytes});
        cuda::check(cudaMemcpyAsync(import.mapping->address().pointer(), import.staging.get(), bytes,
                                    cudaMemcpyHostToDevice, stream_.get()),
                    "uploading lights");
    }

    Scratch scratch_;
    cuda::Stream stream_ = cuda::make_stream();
    cuda::PlanRunner runner_;
    cuda::DeviceMemory scratch_memory_;
    vk::SharedTimeline binned_;
    vk::SharedTimeline consumed_;
    std::uint64_t last_binned_ = 0;
    std::uint64_t last_consumed_ = 0;
    std::vector<Import> imports_;
    vk::Device::Watch watch_;
};

}  // namespace

std::unique_ptr<LightFeed> make_external_feed(vk::Device& device, const Method& method, const FeedOptions& options) {
    cuda::check(cudaSetDevice(device.adapter().cuda_card()->ordinal), "opening the card");
    return std::make_unique<ExternalFeed>(device, method, options);
}

}  // namespace froxel
