#pragma once

#include <optional>

#include "interop/pipeline.hpp"
#include "viewer/image.hpp"

namespace froxel::vk {

inline constexpr VkFormat color_format = VK_FORMAT_R32G32B32A32_SFLOAT;  // Nits can pass what a half holds.
inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

struct RasterOptions {
    const Stage* vertex = nullptr;
    const Stage* fragment = nullptr;
    bool has_color = true;
    VkCompareOp depth_test = VK_COMPARE_OP_GREATER;
    bool writes_depth = true;
    bool blends = false;
};

/// For triangles with no vertex input. The viewport, culling and winding are set while recording.
Owned<VkPipeline> make_raster_pipeline(VkDevice device, VkPipelineLayout layout, const RasterOptions& options);

/// Starts drawing. The colour target, if there is one, is cleared to 0, and the depth target if `clear_depth` is given.
void begin_rendering(VkCommandBuffer commands, const Image* color, const Image& depth,
                     std::optional<float> clear_depth);

}  // namespace froxel::vk
