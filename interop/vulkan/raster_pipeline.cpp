#include "interop/vulkan/raster_pipeline.hpp"

namespace froxel::vk {

Owned<VkPipeline> make_raster_pipeline(VkDevice device, VkPipelineLayout layout, const Stage& vertex,
                                       const Stage* fragment, const RasterState& state) {
    std::vector stages{vertex.info};
    if (fragment != nullptr) stages.push_back(fragment->info);
    const std::uint32_t colors = state.color == VK_FORMAT_UNDEFINED ? 0 : 1;
    const VkPipelineRenderingCreateInfo targets{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .colorAttachmentCount = colors,
        .pColorAttachmentFormats = &state.color,
        .depthAttachmentFormat = state.has_depth ? depth_format : VK_FORMAT_UNDEFINED};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = state.has_depth ? VK_TRUE : VK_FALSE,
        .depthWriteEnable = state.writes_depth ? VK_TRUE : VK_FALSE,
        .depthCompareOp = state.depth_test};
    const VkPipelineColorBlendAttachmentState over{.blendEnable = state.blends ? VK_TRUE : VK_FALSE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR,
                                                   .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                   .dstAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA,
                                                   .colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = colors,
                                                    .pAttachments = &over};
    constexpr std::array set_later{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE,
                                   VK_DYNAMIC_STATE_FRONT_FACE};
    const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   .dynamicStateCount = set_later.size(),
                                                   .pDynamicStates = set_later.data()};
    const auto create = [](VkDevice on, const auto* info, const VkAllocationCallbacks* callbacks,
                           VkPipeline* pipeline) {
        return vkCreateGraphicsPipelines(on, VK_NULL_HANDLE, 1, info, callbacks, pipeline);
    };
    return {device, create, vkDestroyPipeline,
            VkGraphicsPipelineCreateInfo{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &targets,
                                         .stageCount = static_cast<std::uint32_t>(stages.size()),
                                         .pStages = stages.data(),
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = layout}};
}

void begin_rendering(VkCommandBuffer commands, const RasterTargets& targets) {
    const auto attachment = [&](VkImageView view, const VkClearValue& cleared) {
        return VkRenderingAttachmentInfo{
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = view,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = targets.clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .clearValue = cleared};
    };
    const VkRenderingAttachmentInfo color = attachment(targets.color, {.color = {.uint32 = {~0U, ~0U, ~0U, ~0U}}});
    const VkRenderingAttachmentInfo depth = attachment(targets.depth, {});
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {.extent = targets.extent},
                               .layerCount = 1,
                               .colorAttachmentCount = targets.color == VK_NULL_HANDLE ? 0U : 1U,
                               .pColorAttachments = &color,
                               .pDepthAttachment = &depth};
    vkCmdBeginRendering(commands, &info);
    set_viewport(commands, {0, 0}, {targets.extent.width, targets.extent.height});
}

void end_rendering(VkCommandBuffer commands) {
    vkCmdEndRendering(commands);
    barrier(commands);
}

void set_viewport(VkCommandBuffer commands, glm::ivec2 corner, glm::ivec2 size) {
    const VkRect2D area{{corner.x, corner.y}, {std::uint32_t(size.x), std::uint32_t(size.y)}};
    const VkViewport viewport{float(corner.x), float(corner.y), float(size.x), float(size.y), 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

}  // namespace froxel::vk
