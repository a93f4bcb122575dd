#pragma once

#include "viewer/shadows/shadow_casters.hpp"

namespace froxel {

/// The images that light a frame: the shadow maps, AO's height map, the environment and the BSDF's table.
class LightingMaps {
public:
    LightingMaps(vk::Device& device, Pipelines& pipelines);

    /// Finds room for what a frame needs, and tells its constants where that is. It may wait for the device.
    void prepare(gpu::Frame& frame, const FroxelGrid& grid, const Look& look, const Bounds& scene,
                 const Bounds& visible, const ShadowCasters& casters);
    /// Draws the maps that the last `prepare` did not find.
    void draw(const FrameContext& frame);
    /// Drops the cached maps, after the scene has moved.
    void forget();

private:
    void make_albedo_table();
    void upload(std::shared_ptr<const Environment> environment);

    vk::Device* device_;
    Pipelines* pipelines_;
    DepthMaps sun_, casters_, heights_;
    vk::Owned<VkSampler> sampler_;
    vk::Image albedo_table_, sharp_environment_, blurred_environment_;
    std::shared_ptr<const Environment> environment_;
};

}  // namespace froxel
