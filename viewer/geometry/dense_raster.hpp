#pragma once

#include "viewer/pipelines.hpp"

namespace froxel {

/// Draws a scene's dense parts in compute shaders; see shaders/dense.glsl. The rasteriser then draws the rest on top.
class DenseRaster {
public:
    DenseRaster(vk::Device& device, Pipelines& pipelines, const DeviceScene& scene);

    [[nodiscard]] bool has_work() const { return scene_->dense_count() > 0; }
    /// Both make room for a target of this size. No frame may be running.
    void reserve_picture(glm::ivec2 size) { reserve(size, 3); }
    void reserve_map(glm::ivec2 size) { reserve(size, 1); }
    void attach(gpu::Frame& frame) const;

    /// Sets every pixel's id and, if there is a `depth` image, its depth.
    void draw_picture(VkCommandBuffer commands, gpu::Pass pass, glm::ivec2 size, bool is_mirrored,
                      const vk::Image* depth) const;
    /// Sets every texel of a layer. Each pass has the `view` that it fills.
    void draw_map(VkCommandBuffer commands, std::span<const gpu::Pass> passes, const vk::Image& map,
                  std::uint32_t layer) const;

private:
    void reserve(glm::ivec2 size, std::size_t words);
    void draw(VkCommandBuffer commands, const gpu::Pass& pass, VkExtent2D target) const;

    vk::Device* device_;
    Pipelines* pipelines_;
    const DeviceScene* scene_;
    vk::Buffer nearest_, large_;
};

}  // namespace froxel
