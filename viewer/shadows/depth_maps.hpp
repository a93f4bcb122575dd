#pragma once

#include "viewer/passes.hpp"

namespace froxel {

/// One projection of the scene, into a square of a layer.
struct MapView {
    glm::dmat4 clip_from_local{1};  ///< Takes positions that are measured from `origin`.
    glm::dvec3 origin{0};
    double reach = HUGE_VAL;  ///< Nothing farther from the origin need be drawn.
    glm::ivec2 corner{0};
    int side = 0;

    bool operator==(const MapView&) const = default;
};

using MapLayer = std::vector<MapView>;

/// An array of depth maps that remembers what each layer shows. While the scene is still, a layer is drawn only once.
class DepthMaps {
public:
    /// The next binding reads the maps through a comparison, if `compares`.
    DepthMaps(vk::Device& device, Pipelines& pipelines, const char* name, std::uint32_t binding, bool compares);

    /// Finds or makes room for each of the layers, and returns where they are. Waits for the device if it must grow.
    std::vector<std::uint32_t> hold(glm::ivec2 size, std::span<const MapLayer> layers);
    /// Draws the layers that `hold` did not find.
    void draw(const FrameContext& frame);
    /// Drops the cached layers, after the scene has moved.
    void forget() { held_.assign(held_.size(), {}); }

private:
    void allocate(glm::ivec2 size, std::size_t layers);
    void draw_layer(const FrameContext& frame, std::uint32_t layer) const;

    vk::Device* device_;
    Pipelines* pipelines_;
    const char* name_;
    std::uint32_t binding_;
    vk::Owned<VkSampler> reading_, comparing_;
    vk::Image image_;
    glm::ivec2 size_{0};
    std::vector<MapLayer> held_;
    std::vector<std::uint32_t> undrawn_;
};

}  // namespace froxel
