#pragma once

#include "interop/vulkan/image.hpp"
#include "interop/vulkan/pipeline.hpp"

namespace froxel::vk {

inline constexpr VkFormat color_format = VK_FORMAT_R32G32B32A32_SFLOAT;  // Nits can pass what a half holds.
inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
inline constexpr VkFormat id_format = VK_FORMAT_R32_UINT;

struct RasterState {
    VkFormat color = VK_FORMAT_UNDEFINED;  ///< It stays undefined when only depth is drawn.
    VkCompareOp depth_test = VK_COMPARE_OP_GREATER;
    bool writes_depth = true;
    bool blends = false;  ///< Blending adds the shader's first output to its second times what is there.
    bool has_depth = true;

    auto operator<=>(const RasterState&) const = default;
};

/// It draws triangles with no vertex input. The viewport, culling and winding are set while recording.
Owned<VkPipeline> make_raster_pipeline(VkDevice device, VkPipelineLayout layout, const Stage& vertex,
                                       const Stage* fragment, const RasterState& state);

struct RasterTargets {
    VkImageView color = VK_NULL_HANDLE;
    VkImageView depth = VK_NULL_HANDLE;
    VkExtent2D extent{};
    bool clears = false;  ///< Clearing sets depth to 0, and colour, which must then be ids, to all ones.
};

/// Starts drawing to all of the targets.
void begin_rendering(VkCommandBuffer commands, const RasterTargets& targets);
/// Ends it with a barrier.
void end_rendering(VkCommandBuffer commands);

void set_viewport(VkCommandBuffer commands, glm::ivec2 corner, glm::ivec2 size);

}  // namespace froxel::vk
