#include "viewer/device_scene.hpp"

#include <format>

#include "builder/error.hpp"

namespace froxel {
namespace {

// Gathers many arrays into one buffer with few transfers.
class Packer {
public:
    // Returns the array's offset.
    template <class Element>
    std::size_t add(const std::vector<Element>& elements) {
        parts_.push_back(std::as_bytes(std::span(elements)));
        return std::exchange(size_, size_ + padded(parts_.back().size()));
    }

    vk::Buffer upload(vk::Device& device) const {
        constexpr std::size_t batch_bytes = std::size_t{32} << 20;
        vk::Buffer buffer(device, size_, vk::Placement::device);
        std::vector<std::byte> batch;
        std::size_t done = 0;
        for (std::size_t i = 0; i < parts_.size(); ++i) {
            batch.insert(batch.end(), parts_[i].begin(), parts_[i].end());
            batch.resize(padded(batch.size()));
            if (batch.size() < batch_bytes && i + 1 < parts_.size()) continue;
            vk::upload(device, batch, buffer, std::exchange(done, done + batch.size()));
            batch.clear();
        }
        return buffer;
    }

private:
    static std::size_t padded(std::size_t bytes) { return (bytes + 15) / 16 * 16; }

    std::vector<std::span<const std::byte>> parts_;
    std::size_t size_ = 0;
};

Coverage coverage_of(const Material& material) {
    if ((material.flags & gpu::material_blended) != 0) return Coverage::blended;
    return material.opacity_cutoff > 0 ? Coverage::holed : Coverage::solid;
}

// The inverse transpose up to a positive factor, which a flattening transform has too.
glm::dmat3 normal_matrix(const glm::dmat3& matrix) {
    const glm::dmat3 cofactors(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
    const double size = length(cofactors[0]) + length(cofactors[1]) + length(cofactors[2]);
    return size > 0 ? cofactors * std::copysign(1 / size, determinant(matrix)) : cofactors;
}

VkSamplerAddressMode address_mode(Wrap wrap) {
    constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                               VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
    return modes[static_cast<std::size_t>(wrap)];
}

}  // namespace

DeviceScene::DeviceScene(vk::Device& device, const Scene& scene) {
    upload_meshes(device, scene);
    Packer materials;
    materials.add(scene.materials);
    materials_ = materials.upload(device);

    const VkPhysicalDeviceLimits& limits = device.adapter().limits;
    const std::size_t most_textures =
        std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages) -
        gpu::textures_binding;
    if (scene.textures.size() > most_textures)
        throw Error(
            std::format("{} textures are past this device's limit of {}", scene.textures.size(), most_textures));
    for (const Texture& texture : scene.textures) upload_texture(device, texture, scene.images[texture.image]);
    if (textures_.empty()) upload_texture(device, {}, {.size = {1, 1}, .rgba = {0, 0, 0, 0}});
}

void DeviceScene::upload_meshes(vk::Device& device, const Scene& scene) {
    Packer vertices;
    Packer indices;
    std::vector<std::array<std::size_t, 7>> offsets;
    offsets.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) {
        offsets.push_back({vertices.add(mesh.positions), vertices.add(mesh.normals), vertices.add(mesh.tangents),
                           vertices.add(mesh.uvs[0]), vertices.add(mesh.uvs[1]), vertices.add(mesh.colors),
                           indices.add(mesh.indices)});
    }
    vertices_ = vertices.upload(device);
    indices_ = indices.upload(device);

    const std::vector<Bounds> bounds = scene.instance_bounds();
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        const Mesh& mesh = scene.meshes[instance.mesh];
        const Material& material = scene.materials[mesh.material];
        const auto array = [&](std::size_t part, const auto& elements) {
            return elements.empty() ? gpu::Address{} : vertices_.address() + offsets[instance.mesh][part];
        };
        const glm::dmat3 world_from_mesh(instance.world_from_mesh);
        const bool is_mirrored = determinant(world_from_mesh) < 0;
        instances_.push_back({.vertices = {array(0, mesh.positions),
                                           array(1, mesh.normals),
                                           array(2, mesh.tangents),
                                           {array(3, mesh.uvs[0]), array(4, mesh.uvs[1])},
                                           array(5, mesh.colors)},
                              .world_from_mesh = world_from_mesh,
                              .normal_from_mesh = normal_matrix(world_from_mesh),
                              .handedness = is_mirrored ? -1.0F : 1.0F,
                              .material = mesh.material});
        positions_.emplace_back(instance.world_from_mesh[3]);
        draws_.push_back(
            {.instance = i,
             .first_index = static_cast<std::uint32_t>(offsets[instance.mesh].back() / sizeof(std::uint32_t)),
             .index_count = static_cast<std::uint32_t>(mesh.indices.size()),
             .coverage = coverage_of(material),
             .is_two_sided = (material.flags & gpu::material_two_sided) != 0,
             .is_mirrored = is_mirrored,
             .bounds = bounds[i]});
        bounds_.add(bounds[i].low);
        bounds_.add(bounds[i].high);
    }
}

void DeviceScene::upload_texture(vk::Device& device, const Texture& texture, const Image& image) {
    const auto [stored, is_new_image] = images_.try_emplace({&image, texture.is_srgb});
    vk::Image& target = stored->second;
    if (is_new_image) {
        target = vk::Image(device, {.format = texture.is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                                    .size = {image.size, 1},
                                    .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                    .has_mipmaps = true});
        const vk::Buffer staging(device, image.rgba.size(), vk::Placement::upload);
        staging.write(std::as_bytes(std::span(image.rgba)));
        device.run([&](VkCommandBuffer commands) {
            target.prepare(commands);
            target.fill(commands, staging);
        });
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
                                      .maxAnisotropy = std::min(8.0F, device.adapter().limits.maxSamplerAnisotropy)});
    }
    textures_.push_back(target.with(sampler->second));
}

void DeviceScene::write_instances(const glm::dvec3& eye, std::span<gpu::DrawnInstance> to) const {
    for (std::size_t i = 0; i < instances_.size(); ++i) {
        gpu::DrawnInstance instance = instances_[i];
        instance.from_eye = positions_[i] - eye;
        to[i] = instance;
    }
}

}  // namespace froxel
