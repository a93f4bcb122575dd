#include "viewer/pipelines.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace froxel {
namespace {

constexpr std::uint32_t frame_stride = (sizeof(gpu::Frame) + 255) / 256 * 256;

std::vector<VkDescriptorPoolSize> descriptors(const DeviceScene& scene) {
    std::vector<VkDescriptorPoolSize> all(gpu::textures_binding + 1, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1});
    all[gpu::frame_binding].type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    for (std::uint32_t binding = gpu::visibility_binding; binding <= gpu::color_binding; ++binding)
        all[binding].type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    all[gpu::textures_binding].descriptorCount = static_cast<std::uint32_t>(scene.textures().size());
    return all;
}

std::vector<std::uint32_t> words_of(const Specialisation& constants) {
    const auto words = std::bit_cast<std::array<std::uint32_t, sizeof(constants) / 4>>(constants);
    return {words.begin(), words.end()};
}

}  // namespace

Pipelines::Pipelines(vk::Device& device, const DeviceScene& scene, std::uint32_t slots)
    : device_(&device),
      scene_(&scene),
      bindings_(device, descriptors(scene), push_bytes, 1),
      set_(bindings_.make_set()),
      frames_(device, std::size_t{slots} * frame_stride, vk::Placement::constants, "frame constants") {
    bindings_.set(set_, gpu::frame_binding, {frames_, 0, sizeof(gpu::Frame)});
    bindings_.set(set_, gpu::textures_binding, scene.textures());
}

void Pipelines::set_image(std::uint32_t binding, const vk::Image& image, VkSampler sampler) const {
    bindings_.set(set_, binding, std::array{image.with(sampler)});
}

void Pipelines::set_frame(std::uint32_t slot, const gpu::Frame& frame) const {
    frames_.write(std::as_bytes(std::span(&frame, 1)), std::size_t{slot} * frame_stride);
}

void Pipelines::bind(VkCommandBuffer commands, std::uint32_t slot) const {
    const std::uint32_t offset = slot * frame_stride;
    for (const VkPipelineBindPoint point : {VK_PIPELINE_BIND_POINT_GRAPHICS, VK_PIPELINE_BIND_POINT_COMPUTE})
        vkCmdBindDescriptorSets(commands, point, bindings_.layout(), 0, 1, &set_, 1, &offset);
    vkCmdBindIndexBuffer(commands, scene_->indices(), 0, VK_INDEX_TYPE_UINT32);
}

vk::Owned<VkPipeline> Pipelines::make(const PipelineKey& key) const {
    Specialisation constants = key.constants;
    constants.geometry_kinds = scene_->kinds();
    const auto kind = key.raster ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
    std::optional<vk::Stage> stage;
    if (key.shader.spirv != nullptr) stage.emplace(*device_, kind, key.shader.spirv(), words_of(constants));
    vk::Owned<VkPipeline> pipeline;
    if (key.raster) {
        const vk::Stage vertex(*device_, VK_SHADER_STAGE_VERTEX_BIT, key.vertex.spirv(), words_of(constants));
        pipeline =
            vk::make_raster_pipeline(*device_, bindings_.layout(), vertex, stage ? &*stage : nullptr, *key.raster);
    } else {
        pipeline = vk::make_compute_pipeline(*device_, bindings_.layout(), stage.value());
    }
    device_->set_name(VK_OBJECT_TYPE_PIPELINE, pipeline, (stage ? key.shader : key.vertex).name);
    return pipeline;
}

const Pipelines::Pipeline& Pipelines::find(const PipelineKey& key) {
    const auto [place, is_new] = pipelines_.try_emplace(key);
    if (is_new) place->second = std::async(std::launch::deferred, [this, key] { return make(key); });
    return place->second;
}

void Pipelines::warm(std::span<const PipelineKey> keys) {
    std::vector<Pipeline> missing;
    for (const PipelineKey& key : keys) {
        if (find(key).wait_for(std::chrono::seconds(0)) != std::future_status::ready) missing.push_back(find(key));
    }
    parallel_for(missing.size(), 1, [&](std::size_t i) { missing[i].wait(); });
}

void Pipelines::warm_later(std::span<const PipelineKey> keys) {
    std::vector<Pipeline> wanted;
    for (const PipelineKey& key : keys) wanted.push_back(find(key));
    warming_ = std::jthread([wanted](const std::stop_token& stop) {
        for (std::size_t i = 0; i < wanted.size() && !stop.stop_requested(); ++i) wanted[i].wait();
    });
}

void Pipelines::use(VkCommandBuffer commands, const PipelineKey& key) {
    vkCmdBindPipeline(commands, key.raster ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE,
                      find(key).get());
}

void Pipelines::dispatch(VkCommandBuffer commands, const PipelineKey& key, glm::ivec3 threads) {
    use(commands, key);
    vkCmdDispatch(commands, gpu::divide_up(threads.x, gpu::tile_threads), gpu::divide_up(threads.y, gpu::tile_threads),
                  threads.z);
    vk::barrier(commands);
}

glm::ivec2 threads_for_groups(std::uint32_t groups) {
    constexpr std::uint32_t most_across = 256;
    return glm::uvec2(std::min(groups, most_across), gpu::divide_up(groups, most_across)) * gpu::tile_threads;
}

}  // namespace froxel
