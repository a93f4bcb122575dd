#pragma once

#include <deque>
#include <functional>

#include "interop/feeds/light_feed.hpp"
#include "scene/captures/capture.hpp"
#include "viewer/lighting/lighting_maps.hpp"
#include "viewer/passes.hpp"

namespace froxel {

enum class Measure : std::uint8_t { nothing, times, times_and_lights };

struct FrameRequest {
    Camera camera;
    std::shared_ptr<const Lights> lights;
    GridSpec grid;
    Look look;
    std::optional<Motion> motion;
    std::uint32_t repeats = 0;  ///< So many frames just before it showed the same. Each makes a temporal one cleaner.
    Measure measure = Measure::nothing;
    Poses poses;
    std::optional<glm::ivec2> probe;  ///< The pixel that the picture's feedback describes.
    /// These lists were made for this camera and these lights. They are used if their grid fits the picture.
    std::shared_ptr<const CapturedFrame> stored;
    std::shared_ptr<const CellDepths> depths;  ///< They are set if the visible cells are known beforehand.
};

struct PictureFormat {
    glm::ivec2 size{0};
    std::uint32_t output = gpu::output_nits;
    bool for_host = true;     ///< Otherwise the picture stays in device memory.
    bool has_layers = false;  ///< Only a picture in nits can have them.
};

/// A finished frame, with every light in it. It is valid until its slot is submitted again.
struct Picture {
    glm::ivec2 size{0};
    const vk::Buffer* pixels = nullptr;
    gpu::Feedback feedback{};  ///< Its exposure is 0 for a black picture.
    PassTimes pass_us;         ///< It is empty unless times were asked for.
    std::uint32_t shadowed_lamps = 0;
    int attempts = 1;          ///< It is more if buffers had to grow, or lists needed more light batches.
    bool is_replayed = false;  ///< Whether stored lists were used.
    const FroxelGrid* grid = nullptr;
    bool has_visible_cells = false;  ///< Whether only the visible cells were binned.

    [[nodiscard]] std::size_t pixel_count() const { return std::size_t(size.x) * size.y; }
    [[nodiscard]] std::span<const glm::vec4> nits() const { return pixels->mapped<glm::vec4>(pixel_count()); }
    [[nodiscard]] std::span<const std::uint32_t> bytes() const { return pixels->mapped<std::uint32_t>(pixel_count()); }
    /// See gpu::LayersParameters.
    [[nodiscard]] std::span<const glm::vec4> layers() const {
        return pixels->mapped<glm::vec4>(pixel_count(), nits().size_bytes());
    }
};

/// Returns `resolve` for data-centre cards, which rasterise on a sliver of the chip, and `forward` for all others.
ShadingPath path_for(std::string_view adapter_name);

/// Turns requests into pictures, with as many frames in flight as the feed has slots. It needs no window.
class Renderer {
public:
    Renderer(vk::Device& device, const Scene& scene, std::unique_ptr<LightFeed> feed, const PictureFormat& format);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Both drop the frames in flight.
    void set_format(const PictureFormat& format);
    void set_feed(std::unique_ptr<LightFeed> feed);
    /// Takes its scene's materials again after an edit. No frame may be in flight.
    void update_materials(const Scene& scene);
    /// Starts to make, in the background, the pipelines that other settings than the last frame's would need.
    void warm_up();
    /// Returns what a slot's last frame binned.
    [[nodiscard]] gpu::BinJob job(std::uint32_t slot) const { return slots_[slot].feed->view(slot).job; }
    [[nodiscard]] std::size_t in_flight() const { return queue_.size(); }
    [[nodiscard]] std::size_t slot_count() const { return slots_.size(); }
    /// Returns how many lights a pixel takes in one light batch. A longer list is shaded in several submissions.
    [[nodiscard]] std::uint32_t light_budget() const;

    /// Bins the frames with one hand-over, and queues their shading. They must fit the free slots.
    void submit(std::span<const FrameRequest> requests);
    /// Waits for the oldest frame, and does it again for as long as it lacks a light.
    Picture take();

    /// Returns the depths of a frame's visible cells. The feed must be able to await them, with no frame in flight.
    CellDepths find_depths(FrameRequest request);

    /// Renders frames 0 to `count` in order, keeping the device busy while `consume` runs.
    void stream(std::size_t count, const std::function<FrameRequest(std::size_t)>& request,
                const std::function<void(std::size_t, const Picture&)>& consume);

private:
    /// All that one frame in flight has to itself.
    struct Slot {
        Slot(const vk::Device& device, std::uint32_t index);

        std::uint32_t number;
        FrameRequest request;
        std::optional<FroxelGrid> grid, stored_grid;
        LightFeed* feed = nullptr;
        vk::Buffer instances, caster_table, boxes, feedback, report, pixels;
        gpu::ResetDepthsParameters cell_reset{};
        PassTimer timer;
        std::uint32_t light_batches = 1;
        std::uint32_t caster_count = 0;
        bool awaits_depths = false;  ///< Whether it finds its visible cells, and bins only those.
        int attempts = 0;
        std::optional<History> history;  ///< The temporal frame before this one.
        vk::Device::Ticket ticket = 0;
    };

    // renderer.cpp queues frames, and does them again if they lack a light.
    void pose(const FrameRequest& request);
    /// Bins the slots' frames with one hand-over, and records them.
    void run(std::span<Slot* const> slots);
    /// Waits for the slot's frame, and notes what it would need to lack no light. Returns whether it lacks none.
    bool settle(Slot& slot);
    void redo(Slot& slot);
    [[nodiscard]] std::uint32_t batches_for(std::size_t list_length) const;
    [[nodiscard]] std::uint32_t most_listed(const Slot& slot) const;

    // frame.cpp records one frame.
    void record(Slot& slot);
    /// Stores the frame's constants, and makes ready all that they refer to.
    FrameContext prepare(Slot& slot);
    /// Lists the pipelines that a driver takes long to compile, for what is out of view too.
    [[nodiscard]] std::vector<PipelineKey> slow_pipelines(const PipelineChoices& choices) const;
    void acquire_lists(FrameContext& frame, const Slot& slot) const;
    void bin_visible_cells(const FrameContext& frame, const Slot& slot) const;
    void draw_samples(FrameContext& frame, const Slot& slot, int samples);
    void shade_sample(FrameContext& frame, const Slot& slot, std::uint32_t light_batches, float weight);
    void post_process(const FrameContext& frame, const Slot& slot);

    vk::Device* device_;
    ShadingPath usual_path_;
    DeviceScene scene_;
    std::unique_ptr<LightFeed> feed_, replay_feed_;
    Pipelines pipelines_;
    LightingMaps maps_;
    Targets targets_;
    PictureFormat format_;
    std::vector<Slot> slots_;
    std::deque<Slot*> queue_;
    std::uint32_t next_slot_ = 0;
    std::uint32_t longest_list_ = 0;  ///< It is the last frame's, which the next is likely to resemble.
    LightSummary lights_;
    Specialisation last_lights_;
    std::optional<History> history_;
};

}  // namespace froxel
