#include "viewer/shadows/depth_maps.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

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

// Returns the hardware draws that a view may show: first the solid ones, and then the others.
std::array<std::vector<const Draw*>, 2> occluders(const DeviceScene& scene, const MapView& view) {
    const Frustum frustum(view.clip_from_local, view.origin);
    std::array<std::vector<const Draw*>, 2> found;
    for (const Draw& draw : scene.draws()) {
        if (!draw.style.uses_software_raster && frustum.may_touch(draw.bounds) &&
            distance(view.origin, clamp(view.origin, draw.bounds.low, draw.bounds.high)) <= view.reach) {
            found[draw.style.coverage == Coverage::solid ? 0 : 1].push_back(&draw);
        }
    }
    return found;
}

}  // namespace

DepthMaps::DepthMaps(vk::Device& device, Pipelines& pipelines, const char* name, std::uint32_t binding, bool compares)
    : device_(&device),
      pipelines_(&pipelines),
      name_(name),
      binding_(binding),
      reading_(vk::make_sampler(device, bordered(VK_FILTER_NEAREST, VK_FALSE))) {
    if (compares) comparing_ = vk::make_sampler(device, bordered(VK_FILTER_LINEAR, VK_TRUE));
    allocate({1, 1}, 1);
}

void DepthMaps::allocate(glm::ivec2 size, std::size_t layers) {
    device_->drain();
    image_ = {};
    image_ = vk::Image(*device_, {name_, vk::depth_format, {size, 1}, vk::depth_usage, 1, std::uint32_t(layers)});
    device_->run([this](VkCommandBuffer commands) { image_.prepare(commands); });
    pipelines_->set_image(binding_, image_, reading_);
    if (comparing_ != VK_NULL_HANDLE) pipelines_->set_image(binding_ + 1, image_, comparing_);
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

void DepthMaps::draw_layer(const FrameContext& frame, std::uint32_t layer) const {
    const auto clip_of = [&](const MapView& view) {
        return glm::mat4(translate(view.clip_from_local, frame.grid.camera().eye() - view.origin));
    };
    const bool has_software = frame.scene.software_meshlet_count() > 0;
    if (has_software) {
        const std::size_t bytes = sizeof(float) * size_.x * size_.y;
        const vk::Buffer& nearest = frame.targets.array(name_, bytes);
        vkCmdFillBuffer(frame.commands, nearest, 0, bytes, 0);
        for (const MapView& view : held_[layer])
            software_raster(frame, clip_of(view), {view.corner, glm::ivec2(view.side), size_.x}, nearest,
                            image_.extent());
        image_.fill_layer(frame.commands, layer, nearest, 0);
    }
    vk::begin_rendering(frame.commands, {VK_NULL_HANDLE, image_.layer_view(layer), image_.extent(), !has_software});
    for (const MapView& view : held_[layer]) {
        vk::set_viewport(frame.commands, view.corner, glm::ivec2(view.side));
        frame.push(gpu::RasterParameters{clip_of(view)});
        const auto [solid, others] = occluders(frame.scene, view);
        if (!solid.empty()) frame.pipelines.use(frame.commands, {.raster = vk::RasterState{}});
        record_draws(frame.commands, solid, Faces::all);
        if (!others.empty())
            frame.pipelines.use(frame.commands, {FROXEL_SHADER(shadow_map_frag), for_any_material, vk::RasterState{}});
        record_draws(frame.commands, others, Faces::all);
    }
    vkCmdEndRendering(frame.commands);
}

void DepthMaps::draw(const FrameContext& frame) {
    if (undrawn_.empty()) return;
    const PassScope pass(frame, name_);
    for (const std::uint32_t layer : std::exchange(undrawn_, {})) draw_layer(frame, layer);
    vk::barrier(frame.commands);
}

}  // namespace froxel
