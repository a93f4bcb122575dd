#include "viewer/geometry/dense_raster.hpp"

#include <froxel_viewer_spirv.hpp>

namespace froxel {
namespace {

std::size_t word_bytes(VkExtent2D extent) { return sizeof(std::uint32_t) * extent.width * extent.height; }

}  // namespace

DenseRaster::DenseRaster(vk::Device& device, Pipelines& pipelines, const DeviceScene& scene)
    : device_(&device), pipelines_(&pipelines), scene_(&scene) {
    if (!has_work()) return;
    // Threads that are running when the list fills may each add one more disc.
    const std::size_t entries =
        scene.dense_triangles() + std::min<std::size_t>(scene.points(), std::size_t{2} * gpu::most_large_discs);
    large_ = vk::Buffer(device, sizeof(std::uint32_t) * (gpu::large_header + entries), vk::Placement::device);
}

void DenseRaster::reserve(glm::ivec2 size, std::size_t words) {
    if (has_work()) nearest_.reserve(*device_, sizeof(std::uint32_t) * words * size.x * size.y, vk::Placement::device);
}

void DenseRaster::attach(gpu::Frame& frame) const {
    frame.dense_parts = scene_->dense_parts();
    frame.dense_count = scene_->dense_count();
    frame.nearest = nearest_.address();
    frame.large = large_.address();
}

void DenseRaster::draw(VkCommandBuffer commands, const gpu::Pass& pass, VkExtent2D target) const {
    const VkDrawIndirectCommand nothing{.instanceCount = 1};
    static_assert(sizeof(nothing) == gpu::large_header * sizeof(std::uint32_t));
    vkCmdUpdateBuffer(commands, large_, 0, sizeof(nothing), &nothing);
    vk::barrier(commands);
    pipelines_->push(commands, pass);
    pipelines_->dispatch_groups(commands, {spirv::dense_comp()}, scene_->dense_count());

    vk::begin_rendering(commands, {.extent = target});
    vk::set_viewport(commands, pass.view.corner, pass.view.extent);
    pipelines_->use(commands,
                    {.shader = spirv::large_frag(), .raster = {{.has_depth = false}}, .vertex = spirv::large_vert()});
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    vkCmdDrawIndirect(commands, large_, 0, 1, 0);
    vkCmdEndRendering(commands);
    vk::barrier(commands);
}

void DenseRaster::draw_picture(VkCommandBuffer commands, gpu::Pass pass, glm::ivec2 size, bool is_mirrored,
                               const vk::Image* depth) const {
    const VkExtent2D extent{std::uint32_t(size.x), std::uint32_t(size.y)};
    pass.view = {.extent = size, .row_length = size.x, .winding = is_mirrored ? -1.0F : 1.0F};
    vkCmdFillBuffer(commands, nearest_, 0, 2 * word_bytes(extent), 0);
    draw(commands, pass, extent);
    pipelines_->dispatch(commands, {spirv::unpack_comp()}, {size, 1});
    if (depth != nullptr) depth->fill_layer(commands, 0, nearest_, 2 * word_bytes(extent));
}

void DenseRaster::draw_map(VkCommandBuffer commands, std::span<const gpu::Pass> passes, const vk::Image& map,
                           std::uint32_t layer) const {
    vkCmdFillBuffer(commands, nearest_, 0, word_bytes(map.extent()), 0);
    for (const gpu::Pass& pass : passes) draw(commands, pass, map.extent());
    map.fill_layer(commands, layer, nearest_, 0);
}

}  // namespace froxel
