// The render passes, with their pipelines and targets.
//
//     shadow (when the sun moves)
//     for each sample:  geometry -> occlusion -> for each share of the lights: forward -> accumulate
//     meter -> develop
#pragma once

#include "viewer/device_scene.hpp"
#include "viewer/raster_pipeline.hpp"

namespace froxel {

/// Frames run one after another on the queue, so they share the targets. Each method ends with a barrier.
class Passes {
public:
    struct DrawList {
        std::vector<const DeviceScene::Draw*> draws;  ///< As visible_draws orders them.
        bool is_mirrored = false;                     ///< Whether the camera turns the winding round.
    };

    Passes(vk::Device& device, const DeviceScene& scene, std::uint32_t slots);

    /// No frame may be running.
    void resize(glm::ivec2 size);
    /// Stores a slot's constants, after adding the addresses of the buffers that live here.
    void set_frame(std::uint32_t slot, gpu::Frame frame, bool with_occlusion);
    /// Must start each command buffer.
    void bind(VkCommandBuffer commands, std::uint32_t slot, const gpu::Pass& pass) const;

    void shadow(VkCommandBuffer commands);
    void geometry(VkCommandBuffer commands, const DrawList& list);
    void occlusion(VkCommandBuffer commands);
    /// `lookup` is one of the gpu::lookup_* values.
    void forward(VkCommandBuffer commands, const DrawList& list, std::uint32_t lookup, bool with_sky);
    void accumulate(VkCommandBuffer commands);
    void develop(VkCommandBuffer commands);

    /// For a shader of a test's own, which includes frame.glsl.
    [[nodiscard]] VkPipelineLayout layout() const { return bindings_.layout(); }

private:
    using Spirv = std::span<const std::byte>;
    enum class Raster : std::uint8_t {
        solid_shadow,
        holed_shadow,
        solid_geometry,
        holed_geometry,
        opaque,
        blended,
        sky
    };

    void make_albedo_table();
    vk::Owned<VkPipeline> make_pipeline(Raster kind, std::uint32_t lookup) const;
    void use(VkCommandBuffer commands, Raster kind, std::uint32_t lookup = 0);
    void draw(VkCommandBuffer commands, const DrawList& list, Coverage coverage, Raster kind, std::uint32_t lookup = 0);
    void dispatch(VkCommandBuffer commands, Spirv shader, glm::uvec3 groups);
    [[nodiscard]] glm::uvec3 picture_groups() const;

    vk::Device* device_;
    const DeviceScene* scene_;
    glm::ivec2 size_{0};
    vk::Bindings bindings_;
    VkDescriptorSet set_;
    vk::Buffer constants_, radiance_, noisy_occlusion_, occlusion_;
    vk::Image shadow_map_, albedo_table_, depth_, geometry_, color_;
    vk::Owned<VkSampler> nearest_, linear_, comparing_;
    // Made when first used, as a driver may take long over each.
    std::map<std::pair<Raster, std::uint32_t>, vk::Owned<VkPipeline>> raster_pipelines_;
    std::map<const std::byte*, vk::Owned<VkPipeline>> compute_pipelines_;
};

}  // namespace froxel
