// The one interface through which a renderer gets each frame's lights and lists.
#pragma once

#include <memory>
#include <optional>

#include "builder/binner.hpp"
#include "builder/method.hpp"
#include "builder/motion.hpp"
#include "builder/scratch.hpp"
#include "interop/feeds/plan_recorder.hpp"

namespace froxel {

struct LightRequest {
    FroxelGrid grid;
    std::shared_ptr<const Lights> lights;  ///< They are uploaded again only when this is another object.
    double metres_per_unit = 1;
    bool with_aabbs = false;
    std::optional<Motion> motion;
    const LightLists* stored = nullptr;  ///< A host feed uploads these, and does not bin.
    /// With these, only the lights that reach them are binned.
    std::shared_ptr<const CellDepths> depths;
    bool awaits_depths = false;  ///< The frame's own shaders find them, and it then calls bin_visible.
};

struct FeedOptions {
    std::uint32_t slots = 2;  ///< So many frames may be in flight.
    std::uint32_t cap = 0;    ///< See BinJob::cap.
};

/// A ring of buffers that some back end fills. A frame in a slot goes
///
///     fill -> hand_over -> acquire -> (shaders read view) -> release -> (the host waits) -> settle
///
/// and none of these waits for the device, unless a buffer must grow. Several slots may be filled
/// before one hand_over.
class LightFeed {
public:
    LightFeed(const LightFeed&) = delete;
    LightFeed& operator=(const LightFeed&) = delete;
    virtual ~LightFeed() = default;

    [[nodiscard]] std::uint32_t slot_count() const { return static_cast<std::uint32_t>(slots_.size()); }
    /// Tells shaders how to find a point's lights, as one of the gpu::lookup_* values.
    [[nodiscard]] virtual std::uint32_t lookup() const = 0;

    /// Starts binning. The slot's previous frame must have ended.
    virtual void fill(std::uint32_t slot, const LightRequest& request) = 0;
    virtual void hand_over() {}
    /// Records what must precede the first read of the slot. The submission must wait for the result.
    virtual vk::SyncPoint acquire(VkCommandBuffer commands, std::uint32_t slot) = 0;
    /// Whether a request may await depths. That takes a method that skips cells, in the frame's own command buffer.
    [[nodiscard]] bool can_await_depths() const { return needed_for_depths().empty(); }
    /// Tells users what it would take to await depths. The text is empty if the feed can.
    [[nodiscard]] virtual std::string_view needed_for_depths() const {
        return "a method that bins in Vulkan's queue, with --handover in-queue or --backend vulkan";
    }
    /// Records the binning of a frame that awaited depths, and a barrier after it.
    virtual void bin_visible(VkCommandBuffer /*commands*/, std::uint32_t /*slot*/) {}
    /// Returns the depths that a settled frame found.
    [[nodiscard]] CellDepths read_depths(std::uint32_t slot) const;
    [[nodiscard]] gpu::LightView view(std::uint32_t slot) const;
    /// Records what must follow the last read. The submission must signal the result.
    virtual vk::SyncPoint release(VkCommandBuffer commands, std::uint32_t slot);
    /// Whether the frame's lists were complete. If not, there is now more room, and the frame must be done again.
    [[nodiscard]] bool settle(std::uint32_t slot);
    /// How long a settled frame took to bin, if that was not in the commands of `acquire`.
    [[nodiscard]] virtual double binning_us(std::uint32_t /*slot*/) const { return 0; }

protected:
    /// Byte offsets in a slot's buffer, which starts with a gpu::Shortfall.
    struct Layout {
        std::size_t spheres = 0, cones = 0, emissions = 0, given_depths = 0, cells = 0, found_depths = 0, moved = 0,
                    aabbs = 0, indices = 0, end = 0;
    };

    struct Slot {
        vk::Buffer buffer;
        vk::Buffer report;  ///< The host reads the shortfall from this.
        std::optional<LightRequest> request;
        LightGeometry geometry;
        Capacity capacity;
        Layout layout;
        bool must_upload = true;  ///< An upload brings all that lies before layout.cells.
    };

    LightFeed(vk::Device& device, const FeedOptions& options);

    /// Notes the request, and packs its lights if they are new to the slot. Given the method that a device is to run,
    /// it also lays out the slot, and throws Error if the method would plainly make too many pairs.
    Slot& take_request(std::uint32_t slot, const LightRequest& request, const Method* on_device = nullptr);
    /// Sets the slot's layout for the present capacity.
    void lay_out(Slot& slot) const;
    /// Writes all that lies before layout.cells.
    static void write_lights(const Slot& slot, std::span<std::byte> to);
    [[nodiscard]] gpu::BinJob job(const Slot& slot, Address buffer) const;
    /// Plans the frame's binning, unless it awaits depths, with the lights' motion before it and the AABBs after it if
    /// they were asked for.
    std::vector<Plan> plans(Scratch& scratch, const Slot& slot, Address buffer) const;
    static std::uint32_t lookup_of(const Method& method);

    vk::Device* device_;
    std::vector<Slot> slots_;
    Capacity capacity_;

private:
    std::uint32_t cap_;
};

/// Bins on the host and uploads the lists. With no binner, there are no lists and every light is shaded.
std::unique_ptr<LightFeed> make_host_feed(vk::Device& device, std::unique_ptr<Binner> binner,
                                          const FeedOptions& options = {});

/// Bins in the frame's own command buffer.
std::unique_ptr<LightFeed> make_queue_feed(vk::Device& device, const Method& method, vk::KernelForm form,
                                           const FeedOptions& options = {});

/// Bins on a CUDA stream, straight into buffers that Vulkan exports. The device's adapter must have a cuda_card().
std::unique_ptr<LightFeed> make_external_feed(vk::Device& device, const Method& method,
                                              const FeedOptions& options = {});

}  // namespace froxel
