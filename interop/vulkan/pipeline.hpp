#pragma once

#include <span>

#include "interop/vulkan/device.hpp"

namespace froxel::vk {

/// A shader with its specialisation constants, numbered from 0.
class Stage {
public:
    Stage(VkDevice device, VkShaderStageFlagBits stage, std::span<const std::byte> spirv,
          std::vector<std::uint32_t> constants = {});
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() = default;

    VkPipelineShaderStageCreateInfo info;

private:
    Owned<VkShaderModule> module_;
    std::vector<std::uint32_t> constants_;
    std::vector<VkSpecializationMapEntry> entries_;
    VkSpecializationInfo specialisation_{};
};

Owned<VkPipeline> make_compute_pipeline(VkDevice device, VkPipelineLayout layout, const Stage& stage);

/// A pipeline layout of one descriptor set and some push constants, and a pool of such sets.
class Bindings {
public:
    /// The bindings are numbered from 0 in the order given.
    Bindings(VkDevice device, std::span<const VkDescriptorPoolSize> bindings, std::uint32_t push_bytes,
             std::uint32_t most_sets);

    [[nodiscard]] VkPipelineLayout layout() const { return layout_; }
    [[nodiscard]] VkDescriptorSet make_set() const;
    void set(VkDescriptorSet set, std::uint32_t binding, const VkDescriptorBufferInfo& buffer) const {
        write(set, binding, {.descriptorCount = 1, .pBufferInfo = &buffer});
    }
    void set(VkDescriptorSet set, std::uint32_t binding, std::span<const VkDescriptorImageInfo> images) const {
        write(set, binding, {.descriptorCount = std::uint32_t(images.size()), .pImageInfo = images.data()});
    }

    template <class Constants>
    void push(VkCommandBuffer commands, const Constants& constants) const {
        vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_ALL, 0, sizeof(constants), &constants);
    }

private:
    void write(VkDescriptorSet set, std::uint32_t binding, VkWriteDescriptorSet what) const;

    VkDevice device_;
    std::vector<VkDescriptorPoolSize> bindings_;
    Owned<VkDescriptorSetLayout> set_layout_;
    Owned<VkPipelineLayout> layout_;
    Owned<VkDescriptorPool> pool_;
};

}  // namespace froxel::vk
