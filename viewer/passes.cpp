#include "viewer/passes.hpp"

#include <algorithm>
#include <froxel_viewer_spirv.hpp>

namespace froxel {
namespace {

constexpr int shadow_map_side = 4096;
constexpr std::uint32_t frame_stride = (sizeof(gpu::Frame) + 255) / 256 * 256;

std::vector<VkDescriptorPoolSize> descriptors(const DeviceScene& scene) {
    std::vector<VkDescriptorPoolSize> all(gpu::textures_binding + 1, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1});
    all[gpu::frame_binding].type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    all[gpu::textures_binding].descriptorCount = static_cast<std::uint32_t>(scene.textures().size());
    return all;
}

// Outside the shadow map lies the far plane, so nothing there is in shadow.
VkSamplerCreateInfo bordered(VkFilter filter, VkBool32 compares) {
    return {.magFilter = filter,
            .minFilter = filter,
            .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
            .compareEnable = compares,
            .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
            .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
}

}  // namespace

Passes::Passes(vk::Device& device, const DeviceScene& scene, std::uint32_t slots)
    : device_(&device),
      scene_(&scene),
      bindings_(device, descriptors(scene), sizeof(gpu::Pass), 1),
      set_(bindings_.make_set()),
      constants_(device, std::size_t{slots} * frame_stride, vk::Placement::constants),
      shadow_map_(
          device,
          {vk::depth_format, {shadow_map_side, shadow_map_side, 1}, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}),
      albedo_table_(
          device, {VK_FORMAT_R16G16B16A16_SFLOAT, glm::ivec3(gpu::albedo_table_size), VK_IMAGE_USAGE_TRANSFER_DST_BIT}),
      nearest_(vk::make_sampler(device, bordered(VK_FILTER_NEAREST, VK_FALSE))),
      linear_(vk::make_sampler(device, bordered(VK_FILTER_LINEAR, VK_FALSE))),
      comparing_(vk::make_sampler(device, bordered(VK_FILTER_LINEAR, VK_TRUE))) {
    bindings_.set(set_, gpu::frame_binding, {constants_, 0, sizeof(gpu::Frame)});
    bindings_.set(set_, gpu::shadow_depth_binding, std::array{shadow_map_.with(nearest_)});
    bindings_.set(set_, gpu::shadow_test_binding, std::array{shadow_map_.with(comparing_)});
    bindings_.set(set_, gpu::albedo_table_binding, std::array{albedo_table_.with(linear_)});
    bindings_.set(set_, gpu::textures_binding, scene.textures());
    make_albedo_table();
}

void Passes::make_albedo_table() {
    constexpr std::size_t side = gpu::albedo_table_size;
    const vk::Buffer texels(*device_, side * side * side * 8, vk::Placement::device);
    set_frame(0, {.developed = texels.address()}, false);
    device_->run([&](VkCommandBuffer commands) {
        shadow_map_.prepare(commands);
        albedo_table_.prepare(commands);
        bind(commands, 0, {});
        dispatch(commands, spirv::albedo_table_comp(), {side / gpu::tile_threads, side / gpu::tile_threads, side});
        albedo_table_.fill(commands, texels);
    });
}

void Passes::resize(glm::ivec2 size) {
    if (size == size_) return;
    depth_ = vk::Image(*device_, {vk::depth_format, {size, 1}, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    geometry_ = vk::Image(*device_, {vk::color_format, {size, 1}, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    color_ = vk::Image(*device_, {vk::color_format, {size, 1}, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    const std::size_t pixels = std::size_t(size.x) * size.y;
    radiance_.reserve(*device_, pixels * sizeof(glm::vec4), vk::Placement::device);
    noisy_occlusion_.reserve(*device_, pixels * sizeof(float), vk::Placement::device);
    occlusion_.reserve(*device_, pixels * sizeof(float), vk::Placement::device);
    bindings_.set(set_, gpu::geometry_binding, std::array{geometry_.with(nearest_)});
    bindings_.set(set_, gpu::color_binding, std::array{color_.with(nearest_)});
    device_->run([this](VkCommandBuffer commands) {
        for (const vk::Image* image : {&depth_, &geometry_, &color_}) image->prepare(commands);
    });
    size_ = size;
}

void Passes::set_frame(std::uint32_t slot, gpu::Frame frame, bool with_occlusion) {
    frame.materials = scene_->materials();
    frame.noisy_occlusion = noisy_occlusion_.address();
    frame.occlusion = with_occlusion ? occlusion_.address() : gpu::Address{};
    frame.radiance = radiance_.address();
    constants_.write(std::as_bytes(std::span(&frame, 1)), std::size_t{slot} * frame_stride);
}

void Passes::bind(VkCommandBuffer commands, std::uint32_t slot, const gpu::Pass& pass) const {
    const std::uint32_t offset = slot * frame_stride;
    for (const VkPipelineBindPoint point : {VK_PIPELINE_BIND_POINT_GRAPHICS, VK_PIPELINE_BIND_POINT_COMPUTE}) {
        vkCmdBindDescriptorSets(commands, point, bindings_.layout(), 0, 1, &set_, 1, &offset);
    }
    bindings_.push(commands, pass);
    vkCmdBindIndexBuffer(commands, scene_->indices(), 0, VK_INDEX_TYPE_UINT32);
}

vk::Owned<VkPipeline> Passes::make_pipeline(Raster kind, std::uint32_t lookup) const {
    const bool is_shadow = kind == Raster::solid_shadow || kind == Raster::holed_shadow;
    const vk::Stage vertex(*device_, VK_SHADER_STAGE_VERTEX_BIT,
                           kind == Raster::sky ? spirv::sky_vert() : spirv::mesh_vert(), {is_shadow ? 1U : 0U});
    const auto make = [&](Spirv shader, std::uint32_t constant, vk::RasterOptions options) {
        const vk::Stage fragment(*device_, VK_SHADER_STAGE_FRAGMENT_BIT, shader, {constant});
        options.vertex = &vertex;
        options.fragment = kind == Raster::solid_shadow ? nullptr : &fragment;
        return vk::make_raster_pipeline(*device_, bindings_.layout(), options);
    };
    switch (kind) {
        case Raster::solid_shadow:
        case Raster::holed_shadow:
            return make(spirv::shadow_frag(), 0, {.has_color = false, .depth_test = VK_COMPARE_OP_LESS});
        case Raster::solid_geometry: return make(spirv::prepass_frag(), 0, {});
        case Raster::holed_geometry: return make(spirv::prepass_frag(), 1, {});
        case Raster::opaque:
            return make(spirv::forward_frag(), lookup, {.depth_test = VK_COMPARE_OP_EQUAL, .writes_depth = false});
        case Raster::blended:
            return make(spirv::forward_frag(), lookup,
                        {.depth_test = VK_COMPARE_OP_GREATER_OR_EQUAL, .writes_depth = false, .blends = true});
        case Raster::sky: break;
    }
    return make(spirv::sky_frag(), 0, {.depth_test = VK_COMPARE_OP_EQUAL, .writes_depth = false});
}

void Passes::use(VkCommandBuffer commands, Raster kind, std::uint32_t lookup) {
    vk::Owned<VkPipeline>& pipeline = raster_pipelines_[{kind, lookup}];
    if (pipeline == VK_NULL_HANDLE) pipeline = make_pipeline(kind, lookup);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

void Passes::draw(VkCommandBuffer commands, const DrawList& list, Coverage coverage, Raster kind,
                  std::uint32_t lookup) {
    const bool is_shadow = kind == Raster::solid_shadow || kind == Raster::holed_shadow;
    bool is_bound = false;
    for (const DeviceScene::Draw* draw : list.draws) {
        if (draw->coverage != coverage) continue;
        if (!std::exchange(is_bound, true)) use(commands, kind, lookup);
        vkCmdSetFrontFace(commands, draw->is_mirrored == list.is_mirrored ? VK_FRONT_FACE_COUNTER_CLOCKWISE
                                                                          : VK_FRONT_FACE_CLOCKWISE);
        const auto draw_without = [&](VkCullModeFlags culled) {
            vkCmdSetCullMode(commands, culled);
            vkCmdDrawIndexed(commands, draw->index_count, 1, draw->first_index, 0, draw->instance);
        };
        const bool back_first = kind == Raster::blended && draw->is_two_sided;  // Right for anything convex.
        if (back_first) draw_without(VK_CULL_MODE_FRONT_BIT);
        draw_without(is_shadow || (draw->is_two_sided && !back_first) ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
    }
}

void Passes::dispatch(VkCommandBuffer commands, Spirv shader, glm::uvec3 groups) {
    vk::Owned<VkPipeline>& pipeline = compute_pipelines_[shader.data()];
    if (pipeline == VK_NULL_HANDLE) {
        pipeline =
            vk::make_compute_pipeline(*device_, bindings_.layout(), {*device_, VK_SHADER_STAGE_COMPUTE_BIT, shader});
    }
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, groups.x, groups.y, groups.z);
    vk::barrier(commands);
}

glm::uvec3 Passes::picture_groups() const {
    return {(glm::uvec2(size_) + gpu::tile_threads - 1U) / gpu::tile_threads, 1};
}

void Passes::shadow(VkCommandBuffer commands) {
    DrawList all;
    for (const DeviceScene::Draw& each : scene_->draws()) all.draws.push_back(&each);
    vk::begin_rendering(commands, nullptr, shadow_map_, 1);
    draw(commands, all, Coverage::solid, Raster::solid_shadow);
    draw(commands, all, Coverage::holed, Raster::holed_shadow);
    draw(commands, all, Coverage::blended, Raster::holed_shadow);
    vkCmdEndRendering(commands);
    vk::barrier(commands);
}

void Passes::geometry(VkCommandBuffer commands, const DrawList& list) {
    vk::begin_rendering(commands, &geometry_, depth_, 0);
    draw(commands, list, Coverage::solid, Raster::solid_geometry);
    draw(commands, list, Coverage::holed, Raster::holed_geometry);
    vkCmdEndRendering(commands);
    vk::barrier(commands);
}

void Passes::occlusion(VkCommandBuffer commands) {
    dispatch(commands, spirv::gtao_comp(), picture_groups());
    dispatch(commands, spirv::ao_blur_comp(), picture_groups());
}

void Passes::forward(VkCommandBuffer commands, const DrawList& list, std::uint32_t lookup, bool with_sky) {
    vk::begin_rendering(commands, &color_, depth_, std::nullopt);
    if (with_sky) {
        use(commands, Raster::sky);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    draw(commands, list, Coverage::solid, Raster::opaque, lookup);
    draw(commands, list, Coverage::holed, Raster::opaque, lookup);
    draw(commands, list, Coverage::blended, Raster::blended, lookup);
    vkCmdEndRendering(commands);
    vk::barrier(commands);
}

void Passes::accumulate(VkCommandBuffer commands) { dispatch(commands, spirv::accumulate_comp(), picture_groups()); }

void Passes::develop(VkCommandBuffer commands) {
    dispatch(commands, spirv::meter_comp(), glm::uvec3(1));
    dispatch(commands, spirv::develop_comp(), picture_groups());
}

}  // namespace froxel
