#include "viewer/shadows/depth_maps.hpp"

#include <algorithm>
#include <froxel_viewer_spirv.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "viewer/geometry/draw_list.hpp"

namespace froxel {
namespace {

// Outside a map lies the far plane, so nothing there is in shadow.
VkSamplerCreateInfo bordered(VkFilter filter, VkBool32 compares) {
    return {.magFilter = filter,
            .minFilter = filter,
            .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            .compareEnable = compares,
            .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
            .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK};
}

// The solid parts, and the others.
std::array<std::vector<const Draw*>, 2> casters(const DeviceScene& scene, const MapView& view) {
    const Frustum frustum(view.clip_from_local, view.origin);
    std::array<std::vector<const Draw*>, 2> found;
    for (const Draw& draw : scene.draws()) {
        if (!draw.style.is_dense && frustum.may_touch(draw.bounds) &&
            distance(view.origin, clamp(view.origin, draw.bounds.low, draw.bounds.high)) <= view.reach) {
            found[draw.style.coverage == Coverage::solid ? 0 : 1].push_back(&draw);
        }
    }
    return found;
}

}  // namespace

DepthMaps::DepthMaps(vk::Device& device, Pipelines& pipelines, DenseRaster& dense, std::uint32_t binding, bool compares)
    : device_(&device),
      pipelines_(&pipelines),
      dense_(&dense),
      binding_(binding),
      reading_(vk::make_sampler(device, bordered(VK_FILTER_NEAREST, VK_FALSE))) {
    if (compares) comparing_ = vk::make_sampler(device, bordered(VK_FILTER_LINEAR, VK_TRUE));
    allocate({1, 1}, 1);
}

void DepthMaps::allocate(glm::ivec2 size, std::size_t layers) {
    device_->drain();
    image_ = {};
    image_ =
        vk::Image(*device_, {.format = vk::depth_format,
                             .size = {size, 1},
                             .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                             .layers = static_cast<std::uint32_t>(layers)});
    device_->run([this](VkCommandBuffer commands) { image_.prepare(commands); });
    pipelines_->set_image(binding_, image_, reading_);
    if (comparing_ != VK_NULL_HANDLE) pipelines_->set_image(binding_ + 1, image_, comparing_);
    dense_->reserve_map(size);
    size_ = size;
    held_.assign(layers, {});
}

std::vector<std::uint32_t> DepthMaps::hold(glm::ivec2 size, std::span<const MapLayer> layers) {
    if (layers.empty()) return {};
    if (size != size_ || layers.size() > held_.size())
        allocate(size, layers.size() <= 4 ? layers.size() : (layers.size() + 3) / 4 * 4);
    std::vector<std::uint32_t> places;
    for (const MapLayer& layer : layers) places.push_back(std::ranges::find(held_, layer) - held_.begin());
    std::uint32_t free = 0;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (places[i] < held_.size()) continue;
        while (std::ranges::find(places, free) != places.end()) ++free;
        places[i] = free;
        held_[free] = layers[i];
        undrawn_.push_back(free);
    }
    return places;
}

void DepthMaps::draw(VkCommandBuffer commands, const DeviceScene& scene, const glm::dvec3& eye) {
    if (undrawn_.empty()) return;
    for (const std::uint32_t layer : std::exchange(undrawn_, {})) {
        std::vector<gpu::Pass> passes;
        for (const MapView& view : held_[layer]) {
            passes.push_back({.clip_from_eye = translate(view.clip_from_local, eye - view.origin),
                              .view = {view.corner, glm::ivec2(view.side), size_.x}});
        }
        if (dense_->has_work()) dense_->draw_map(commands, passes, image_, layer);
        vk::begin_rendering(
            commands, {.depth = image_.layer_view(layer), .extent = image_.extent(), .clears = !dense_->has_work()});
        for (std::size_t i = 0; i < passes.size(); ++i) {
            vk::set_viewport(commands, passes[i].view.corner, passes[i].view.extent);
            pipelines_->push(commands, passes[i]);
            const auto [solid, others] = casters(scene, held_[layer][i]);
            if (!solid.empty()) pipelines_->use(commands, {.raster = vk::RasterState{}});
            record_draws(commands, solid, Faces::all);
            if (!others.empty()) pipelines_->use(commands, {spirv::shadow_frag(), for_any_material, vk::RasterState{}});
            record_draws(commands, others, Faces::all);
        }
        vkCmdEndRendering(commands);
    }
    vk::barrier(commands);
}

}  // namespace froxel
