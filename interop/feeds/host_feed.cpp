#include <chrono>

#include "interop/feeds/light_feed.hpp"

namespace froxel {
namespace {

class HostFeed final : public LightFeed {
public:
    HostFeed(vk::Device& device, std::unique_ptr<Binner> binner, const FeedOptions& options)
        : LightFeed(device, {.slots = options.slots}), binner_(std::move(binner)), uploads_(options.slots) {}
    ~HostFeed() override { device_->drain(); }

    [[nodiscard]] std::uint32_t lookup() const override { return binner_ ? gpu::lookup_lists : gpu::lookup_all; }

    void fill(std::uint32_t slot, const LightRequest& request) override {
        Slot& own = take_request(slot, request);
        const auto start = std::chrono::steady_clock::now();
        const LightGeometry moved =
            request.motion ? moved_geometry(own.geometry, request.grid.origin(), *request.motion) : LightGeometry{};
        const bool bins = binner_ && request.stored == nullptr;
        const LightGeometry& lights = request.motion ? moved : own.geometry;
        const auto depths = request.depths ? *request.depths : std::span<const gpu::DepthRange>();
        const LightLists binned = bins ? binner_->bin_visible(request.grid, lights, depths) : LightLists{};
        const LightLists& lists = request.stored != nullptr ? *request.stored : binned;
        uploads_[slot].binning = std::chrono::steady_clock::now() - start;
        if (lists.indices.size() > capacity_.indices) capacity_.settle({.indices = lists.offsets.back()});
        lay_out(own);
        const Layout& layout = own.layout;
        Upload& upload = uploads_[slot];
        own.must_upload |= own.buffer.reserve(*device_, layout.end, vk::Placement::device);
        upload.staging.reserve(*device_, layout.end, vk::Placement::upload);

        upload.first = own.must_upload ? 0 : layout.cells;
        upload.end = layout.indices + std::span(lists.indices).size_bytes();
        if (std::exchange(own.must_upload, false)) write_lights(own, upload.staging.mapped<std::byte>(layout.cells));
        const auto cells = upload.staging.mapped<gpu::Cell>(request.grid.cell_count(), layout.cells);
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
            cells[cell] =
                binner_ ? gpu::Cell{lists.offsets[cell], lists.offsets[cell + 1] - lists.offsets[cell]} : gpu::Cell{};
        }
        upload.staging.write(std::as_bytes(std::span(moved.spheres)), layout.moved);
        upload.staging.write(std::as_bytes(std::span(lists.indices)), layout.indices);
        if (request.with_aabbs) {
            const auto boxes = make_cpu_binner()->aabbs(request.grid, AabbFrame::view);
            upload.staging.write(std::as_bytes(std::span(boxes)), layout.aabbs);
        }
    }

    vk::SyncPoint acquire(VkCommandBuffer commands, std::uint32_t slot) override {
        const Upload& upload = uploads_[slot];
        vk::copy(commands, upload.staging, slots_[slot].buffer,
                 {upload.first, upload.first, upload.end - upload.first});
        vk::barrier(commands);
        return {};
    }

    [[nodiscard]] double binning_us(std::uint32_t slot) const override { return uploads_[slot].binning.count(); }

private:
    struct Upload {
        vk::Buffer staging;  // It is laid out as the slot's buffer is.
        std::size_t first = 0;
        std::size_t end = 0;
        std::chrono::duration<double, std::micro> binning{};
    };

    std::unique_ptr<Binner> binner_;
    std::vector<Upload> uploads_;
};

}  // namespace

std::unique_ptr<LightFeed> make_host_feed(vk::Device& device, std::unique_ptr<Binner> binner,
                                          const FeedOptions& options) {
    return std::make_unique<HostFeed>(device, std::move(binner), options);
}

}  // namespace froxel
