#include "viewer/geometry/device_textures.hpp"

#include <format>

#include "base/error.hpp"
#include "scene/formats/images/decode.hpp"
#include "shaders/shared/frame.h"

namespace froxel {
namespace {

VkSamplerAddressMode address_mode(Wrap wrap) {
    constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                               VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    return modes[static_cast<std::size_t>(wrap)];
}

}  // namespace

DeviceTextures::DeviceTextures(vk::Device& device, const Scene& scene) {
    const VkPhysicalDeviceLimits& limits = device.adapter().limits;
    const std::size_t most = std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages) -
                             gpu::textures_binding;
    if (scene.textures.size() > most)
        throw Error(std::format("{} textures are past this device's limit of {}", scene.textures.size(), most));
    for (const Texture& texture : scene.textures) add(device, texture, scene.images[texture.image]);
    if (descriptors_.empty()) add(device, {}, {.size = {1, 1}, .rgba = {0, 0, 0, 0}});
}

void DeviceTextures::add(vk::Device& device, const Texture& texture, const Image& given) {
    const auto [stored, is_new_image] = images_.try_emplace({texture.image, texture.is_srgb});
    vk::Image& target = stored->second;
    if (is_new_image) {
        const auto limit = static_cast<int>(device.adapter().limits.maxImageDimension2D);
        const int factor = (std::max(given.size.x, given.size.y) + limit - 1) / limit;
        const Image smaller = factor > 1 ? shrunk(given, factor, texture.is_srgb) : Image{};
        const Image& image = factor > 1 ? smaller : given;
        const bool is_float = !image.floats.empty();
        const VkFormat of_bytes = texture.is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
        target = vk::upload_image(
            device,
            {.name = "material texture",
             .format = is_float ? VK_FORMAT_R32G32B32A32_SFLOAT : of_bytes,
             .size = {image.size, 1},
             .levels = vk::all_levels},
            std::array{is_float ? std::as_bytes(std::span(image.floats)) : std::as_bytes(std::span(image.rgba))});
    }

    const auto [sampler, is_new_sampler] =
        samplers_.try_emplace({.is_pixelated = texture.is_pixelated, .wrap = texture.wrap});
    if (is_new_sampler) {
        // In software, each step of anisotropy costs as much as the first.
        const bool is_anisotropic = device.adapter().has_anisotropy && !texture.is_pixelated &&
                                    device.adapter().type != VK_PHYSICAL_DEVICE_TYPE_CPU;
        sampler->second =
            vk::make_sampler(device, {.magFilter = texture.is_pixelated ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR,
                                      .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                      .addressModeU = address_mode(texture.wrap[0]),
                                      .addressModeV = address_mode(texture.wrap[1]),
                                      .anisotropyEnable = is_anisotropic ? VK_TRUE : VK_FALSE,
                                      .maxAnisotropy = std::min(16.0F, device.adapter().limits.maxSamplerAnisotropy)});
    }
    descriptors_.push_back(target.with(sampler->second));
}

}  // namespace froxel
