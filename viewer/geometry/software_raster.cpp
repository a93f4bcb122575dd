// Draws meshlets in a compute shader, and hands their few large primitives to the hardware; see
// shaders/software_raster.glsl.
#include "viewer/passes.hpp"

namespace froxel {

void software_raster(const FrameContext& frame, const glm::mat4& clip_from_eye, const gpu::Viewport& viewport,
                     const vk::Buffer& nearest, VkExtent2D target) {
    const std::size_t words = gpu::large_header + frame.scene.most_large_primitives();
    const vk::Buffer& large_list = frame.targets.array("large primitives", sizeof(std::uint32_t) * words);
    const VkDrawIndirectCommand nothing{.instanceCount = 1};
    static_assert(sizeof(nothing) == gpu::large_header * sizeof(std::uint32_t));
    vkCmdUpdateBuffer(frame.commands, large_list, 0, sizeof(nothing), &nothing);
    vk::barrier(frame.commands);
    frame.dispatch({FROXEL_SHADER(software_raster_comp)},
                   gpu::SoftwareRasterParameters{clip_from_eye, nearest.address(), large_list.address(), viewport},
                   threads_for_groups(frame.scene.software_meshlet_count()));

    vk::begin_rendering(frame.commands, {.extent = target});
    vk::set_viewport(frame.commands, viewport.corner, viewport.extent);
    frame.pipelines.use(frame.commands, {.shader = FROXEL_SHADER(large_primitives_frag),
                                         .raster = {{.has_depth = false}},
                                         .vertex = FROXEL_SHADER(large_primitives_vert)});
    vkCmdSetCullMode(frame.commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(frame.commands, VK_FRONT_FACE_CLOCKWISE);
    vkCmdDrawIndirect(frame.commands, large_list, 0, 1, 0);
    vk::end_rendering(frame.commands);
}

void software_raster_picture(const FrameContext& frame, bool fills_depth_buffer) {
    const PassScope pass(frame, "software raster", "dense");
    const glm::ivec2 size = frame.targets.size();
    const std::size_t plane = sizeof(std::uint32_t) * frame.targets.pixel_count();
    // Two planes hold pairs of id and depth, and the depths are unpacked into the third.
    const vk::Buffer& nearest = frame.targets.array("software raster", 3 * plane);
    vkCmdFillBuffer(frame.commands, nearest, 0, 2 * plane, 0);
    software_raster(frame, frame.jittered_clip(),
                    {.extent = size, .row_length = size.x, .winding = frame.draws.is_mirrored ? -1.0F : 1.0F}, nearest,
                    frame.targets.depth_buffer().extent());
    frame.over_picture({FROXEL_SHADER(software_unpack_comp)}, gpu::SoftwareUnpackParameters{nearest.address()});
    if (fills_depth_buffer) frame.targets.depth_buffer().fill_layer(frame.commands, 0, nearest, 2 * plane);
}

}  // namespace froxel
