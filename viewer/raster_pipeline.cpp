#include "viewer/raster_pipeline.hpp"

namespace froxel::vk {

Owned<VkPipeline> make_raster_pipeline(VkDevice device, VkPipelineLayout layout, const RasterOptions& options) {
    std::vector stages{options.vertex->info};
    if (options.fragment != nullptr) stages.push_back(options.fragment->info);
    const std::uint32_t colors = options.has_color ? 1 : 0;
    const VkPipelineRenderingCreateInfo targets{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = colors,
                                                .pColorAttachmentFormats = &color_format,
                                                .depthAttachmentFormat = depth_format};
    const VkPipelineVertexInputStateCreateInfo input{.sType =
                                                         VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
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
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = options.writes_depth ? VK_TRUE : VK_FALSE,
        .depthCompareOp = options.depth_test};
    const VkPipelineColorBlendAttachmentState over{.blendEnable = options.blends ? VK_TRUE : VK_FALSE,
                                                   .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                   .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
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

void begin_rendering(VkCommandBuffer commands, const Image* color, const Image& depth,
                     std::optional<float> clear_depth) {
    const VkRenderingAttachmentInfo color_target{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                                 .imageView = color == nullptr ? VK_NULL_HANDLE : color->view(),
                                                 .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                 .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingAttachmentInfo depth_target{
        .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
        .imageView = depth.view(),
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = clear_depth ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
        .clearValue = {.depthStencil = {.depth = clear_depth.value_or(0)}}};
    const VkRect2D area{.extent = depth.extent()};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = area,
                               .layerCount = 1,
                               .colorAttachmentCount = color == nullptr ? 0U : 1U,
                               .pColorAttachments = &color_target,
                               .pDepthAttachment = &depth_target};
    vkCmdBeginRendering(commands, &info);
    const VkViewport viewport{.width = static_cast<float>(area.extent.width),
                              .height = static_cast<float>(area.extent.height),
                              .maxDepth = 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

}  // namespace froxel::vk
