#pragma once

#include <deque>
#include <functional>

#include "interop/light_feed.hpp"
#include "viewer/look.hpp"
#include "viewer/passes.hpp"

namespace froxel {

struct FrameRequest {
    Camera camera;
    std::shared_ptr<const Lights> lights;
    GridSpec grid;
    Look look;
};

struct PictureFormat {
    glm::ivec2 size{0};
    std::uint32_t output = gpu::output_nits;
    bool for_host = true;  ///< Else it stays in device memory.
};

/// A finished frame, with every light in it. It is valid until its slot is submitted again.
struct Picture {
    glm::ivec2 size{0};
    const vk::Buffer* pixels = nullptr;
    float metered_exposure = 0;  ///< 0 for a black picture.
    double forward_us = 0;       ///< The forward passes of the first sample.
    int attempts = 1;            ///< More than one if buffers had to grow, or lists needed more passes.

    [[nodiscard]] std::span<const glm::vec4> nits() const {
        return pixels->mapped<glm::vec4>(std::size_t(size.x) * size.y);
    }
    [[nodiscard]] std::span<const std::uint32_t> bytes() const {
        return pixels->mapped<std::uint32_t>(std::size_t(size.x) * size.y);
    }
};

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
    [[nodiscard]] std::size_t in_flight() const { return queue_.size(); }
    [[nodiscard]] std::size_t slot_count() const { return slots_.size(); }
    /// How many lights a pixel takes in one submission. Longer lists are shaded in several, so that none runs for long.
    [[nodiscard]] std::uint32_t light_budget() const;

    /// Bins the frames with one hand-over, and queues their shading. They must fit the free slots.
    void submit(std::span<const FrameRequest> requests);
    /// Waits for the oldest frame, and does it again for as long as it lacks a light.
    Picture take();

    /// Renders frames 0 to `count` in order, keeping the device busy while `consume` runs.
    void stream(std::size_t count, const std::function<FrameRequest(std::size_t)>& request,
                const std::function<void(std::size_t, const Picture&)>& consume);

private:
    struct Slot {
        explicit Slot(const vk::Device& device);

        FrameRequest request;
        std::optional<FroxelGrid> grid;
        vk::Buffer instances, feedback, report, pixels;
        vk::Timestamps timestamps;
        std::uint32_t shares = 1;
        vk::Device::Ticket ticket = 0;
    };

    void bin(std::uint32_t slot);
    /// Returns whether the frame has AO.
    bool write_constants(std::uint32_t slot);
    void shade(std::uint32_t slot);

    vk::Device* device_;
    DeviceScene scene_;
    std::unique_ptr<LightFeed> feed_;
    Passes passes_;
    PictureFormat format_;
    std::vector<Slot> slots_;
    std::deque<std::uint32_t> queue_;
    std::uint32_t next_slot_ = 0;
    std::uint32_t longest_list_ = 0;  ///< Of the last frame, which the next is likely to resemble.
    std::optional<glm::dvec3> shadowed_sun_;
};

}  // namespace froxel
