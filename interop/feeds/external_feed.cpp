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
          method_(&method),
          target_(cuda::target_of(*device.adapter().cuda_card())),
          binned_(device),
          consumed_(device),
          imports_(options.slots),
          watch_(device, [this] { check_stream(); }) {}

    ~ExternalFeed() override {
        static_cast<void>(cudaStreamSynchronize(stream_.get()));
        device_->drain();
    }

    [[nodiscard]] std::uint32_t lookup() const override { return lookup_of(*method_); }

    void fill(std::uint32_t slot, const LightRequest& request) override {
        Slot& own = take_request(slot, request, method_);
        Import& import = imports_[slot];
        capacity_.expect(request.grid.cell_count(), static_cast<std::uint32_t>(request.lights->size()));
        lay_out(own);
        if (own.layout.end > own.buffer.size()) {
            import.mapping.reset();
            own.buffer.reserve(*device_, own.layout.end + own.layout.end / 8, vk::Placement::exported);
            import.mapping = std::make_unique<vk::CudaMapping>(*device_, own.buffer);
            own.must_upload = true;
        }
        const Address buffer = import.mapping->address();
        reserve_scratch(method_->plan(job(own, buffer), target_).scratch_bytes());

        if (import.consumed > 0) consumed_.wait(stream_.get(), import.consumed);
        if (std::exchange(own.must_upload, false)) upload_lights(own, import);
        cuda::check(cudaEventRecord(import.start.get(), stream_.get()), "timing");
        for (const Plan& plan : plans(*method_, own, buffer, target_)) runner_.enqueue(plan, stream_.get());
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

    void reserve_scratch(std::size_t bytes) {
        if (bytes <= scratch_bytes_) return;
        cuda::check(cudaStreamSynchronize(stream_.get()), "binning");
        scratch_bytes_ = 0;
        scratch_.reset();
        scratch_ = cuda::allocate(bytes);
        scratch_bytes_ = bytes;
        target_.scratch = cuda::address_of(scratch_.get());
        cuda::check(cudaMemsetAsync(scratch_.get(), 0, Plan::counter_bytes, stream_.get()), "clearing scratch memory");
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

    const Method* method_;
    Target target_;
    cuda::Stream stream_ = cuda::make_stream();
    cuda::PlanRunner runner_;
    cuda::DeviceMemory scratch_;
    std::size_t scratch_bytes_ = 0;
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
