#include "interop/vulkan/pipeline.hpp"

namespace froxel::vk {

Stage::Stage(VkDevice device, VkShaderStageFlagBits stage, std::span<const std::byte> spirv,
             std::vector<std::uint32_t> constants)
    : info{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"},
      module_(device, vkCreateShaderModule, vkDestroyShaderModule,
              VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = spirv.size(),
                                       .pCode = reinterpret_cast<const std::uint32_t*>(spirv.data())}),
      constants_(std::move(constants)) {
    for (std::uint32_t id = 0; id < constants_.size(); ++id) entries_.push_back({id, 4 * id, 4});
    specialisation_ = {static_cast<std::uint32_t>(entries_.size()), entries_.data(), 4 * constants_.size(),
                       constants_.data()};
    info.module = module_;
    info.pSpecializationInfo = &specialisation_;
}

Owned<VkPipeline> make_compute_pipeline(VkDevice device, VkPipelineLayout layout, const Stage& stage) {
    const auto create = [](VkDevice on, const auto* info, const VkAllocationCallbacks* callbacks,
                           VkPipeline* pipeline) {
        return vkCreateComputePipelines(on, VK_NULL_HANDLE, 1, info, callbacks, pipeline);
    };
    return {device, create, vkDestroyPipeline,
            VkComputePipelineCreateInfo{
                .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage.info, .layout = layout}};
}

Bindings::Bindings(VkDevice device, std::span<const VkDescriptorPoolSize> bindings, std::uint32_t push_bytes,
                   std::uint32_t most_sets)
    : device_(device), bindings_(bindings.begin(), bindings.end()) {
    std::vector<VkDescriptorSetLayoutBinding> numbered;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const auto& [type, count] : bindings) {
        numbered.push_back({static_cast<std::uint32_t>(numbered.size()), type, count, VK_SHADER_STAGE_ALL});
        sizes.push_back({type, count * most_sets});
    }
    set_layout_ = {device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                   VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = static_cast<std::uint32_t>(numbered.size()),
                                                   .pBindings = numbered.data()}};
    VkDescriptorSetLayout set_layout = set_layout_;
    const VkPushConstantRange push_range{VK_SHADER_STAGE_ALL, 0, push_bytes};
    layout_ = {device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
               VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &set_layout,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &push_range}};
    pool_ = {device, vkCreateDescriptorPool, vkDestroyDescriptorPool,
             VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = most_sets,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()}};
}

VkDescriptorSet Bindings::make_set() const {
    VkDescriptorSetLayout set_layout = set_layout_;
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool_,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(device_, &info, &set), "allocating descriptors");
    return set;
}

void Bindings::write(VkDescriptorSet set, std::uint32_t binding, VkWriteDescriptorSet what) const {
    what.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    what.dstSet = set;
    what.dstBinding = binding;
    what.descriptorType = bindings_[binding].type;
    vkUpdateDescriptorSets(device_, 1, &what, 0, nullptr);
}

}  // namespace froxel::vk
