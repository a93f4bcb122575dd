#include "viewer/lighting/lighting_maps.hpp"

#include "viewer/shadows/cascades.hpp"

namespace froxel {
namespace {

constexpr int height_map_side = 2048;

gpu::ParallelMap held(DepthMaps& maps, const Cascades& cascades) {
    gpu::ParallelMap map = cascades.map;
    const std::vector<std::uint32_t> layers = maps.hold(glm::ivec2(cascades.side), cascades.layers);
    for (std::size_t i = 0; i < layers.size(); ++i) map.cascades[i].layer = static_cast<float>(layers[i]);
    return map;
}

vk::Image upload_levels(vk::Device& device, std::span<const Image> images, std::uint32_t levels) {
    std::vector<std::span<const std::byte>> bytes;
    for (const Image& image : images) bytes.push_back(std::as_bytes(std::span(image.floats)));
    return vk::upload_image(device, {"environment", vk::color_format, {images.front().size, 1}, 0, levels}, bytes);
}

}  // namespace

LightingMaps::LightingMaps(vk::Device& device, Pipelines& pipelines)
    : device_(&device),
      pipelines_(&pipelines),
      sun_(device, pipelines, "sun maps", gpu::sun_maps_binding, true),
      casters_(device, pipelines, "caster maps", gpu::caster_maps_binding, true),
      heights_(device, pipelines, "height map", gpu::height_map_binding, false),
      sampler_(vk::make_sampler(device, {.magFilter = VK_FILTER_LINEAR,
                                         .minFilter = VK_FILTER_LINEAR,
                                         .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                         .addressModeU = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                         .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                         .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE})) {
    make_albedo_table();
    const Image black{.size = {1, 1}, .floats = {glm::vec4(0)}};
    upload(std::make_shared<const Environment>(Environment{.sharp = black, .blurred = {black}}));
}

void LightingMaps::make_albedo_table() {
    constexpr std::size_t side = gpu::albedo_table_size;
    albedo_table_ = vk::Image(
        *device_, {"albedo table", VK_FORMAT_R16G16B16A16_SFLOAT, glm::ivec3(side), VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    pipelines_->set_image(gpu::albedo_table_binding, albedo_table_, sampler_);
    const vk::Buffer texels(*device_, side * side * side * 8, vk::Placement::device);
    device_->run([&](VkCommandBuffer commands) {
        albedo_table_.prepare(commands);
        pipelines_->bind(commands, 0);
        pipelines_->push(commands, {}, gpu::AlbedoTableParameters{texels.address()});
        pipelines_->dispatch(commands, {FROXEL_SHADER(albedo_table_comp)}, glm::ivec3(side));
        albedo_table_.fill(commands, texels, std::array<std::size_t, 1>{});
    });
}

void LightingMaps::upload(std::shared_ptr<const Environment> environment) {
    device_->drain();
    sharp_environment_ = upload_levels(*device_, {&environment->sharp, 1}, vk::all_levels);
    blurred_environment_ = upload_levels(*device_, environment->blurred, environment->blurred.size());
    pipelines_->set_image(gpu::environment_binding, sharp_environment_, sampler_);
    pipelines_->set_image(gpu::blurred_environment_binding, blurred_environment_, sampler_);
    environment_ = std::move(environment);
}

void LightingMaps::prepare(gpu::Frame& frame, const FroxelGrid& grid, const Look& look, const Bounds& scene,
                           const Bounds& visible, const ShadowCasters& casters) {
    const Lighting& lighting = look.lighting;
    if (lighting.environment && lighting.environment != environment_) upload(lighting.environment);
    frame.lighting.environment.background_roughness = environment_->background_roughness;
    frame.lighting.environment.roughest_level = static_cast<float>(environment_->blurred.size() - 1);
    if (scene.is_empty()) return;
    if (lighting.sun) frame.maps.sun = held(sun_, sun_cascades(lighting.sun->toward, scene, visible, grid));
    if (look.occlusion == Occlusion::height)
        frame.maps.height = held(heights_, whole_scene_map(lighting.up, scene, grid.camera().eye(), height_map_side));
    for (const std::uint32_t layer : casters_.hold(caster_layer_size, casters.layers)) {
        frame.maps.casters[frame.maps.caster_count] = casters.casters[frame.maps.caster_count];
        frame.maps.casters[frame.maps.caster_count++].layer = static_cast<float>(layer);
    }
}

void LightingMaps::forget() {
    for (DepthMaps* maps : {&sun_, &casters_, &heights_}) maps->forget();
}

void LightingMaps::draw(const FrameContext& frame) {
    const PassScope pass(frame, "shadow maps", "shadow_maps");
    for (DepthMaps* maps : {&sun_, &casters_, &heights_}) maps->draw(frame);
}

}  // namespace froxel
