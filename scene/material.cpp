#include "scene/material.hpp"

#include <algorithm>

namespace froxel {
namespace {

using glm::vec3;

std::span<float> numbers_of(float& value) { return {&value, 1}; }
std::span<float> numbers_of(vec3& value) { return {&value.x, 3}; }

}  // namespace

Material default_material() {
    const gpu::TextureUse none{.texture = -1, .to_u = {1, 0, 0}, .to_v = {0, 1, 0}, .from_texel = glm::mat4x3(1)};
    Material material{};
#define FROXEL_SET_DEFAULT(type, name, usual, least, most) \
    material.inputs.name = type(usual);                    \
    material.textures.name = none;
    FROXEL_MATERIAL_INPUTS(FROXEL_SET_DEFAULT)
    return material;
}

Material scan_material(bool has_colors) {
    Material material = default_material();
    material.inputs.specular_roughness = has_colors ? 0.7F : 0.5F;
    material.inputs.base_color = vec3(has_colors ? 1 : 0.5F);
    material.flags = gpu::material_two_sided;
    return material;
}

std::array<MaterialInput, material_input_count> inputs_of(Material& material) {
#define FROXEL_DESCRIBE(type, name, usual, least, most) \
    MaterialInput{#name, numbers_of(material.inputs.name), &material.textures.name, least, most},
    return {FROXEL_MATERIAL_INPUTS(FROXEL_DESCRIBE)};
}

void clamp_inputs(Material& material) {
    for (const MaterialInput& input : inputs_of(material)) {
        for (float& number : input.value) number = std::clamp(number, input.least, input.most);
    }
}

std::uint32_t lobes_of(const Material& material) {
#define FROXEL_LOBE_IF(name, lobe) (material.inputs.name > 0 || material.textures.name.texture >= 0 ? gpu::lobe : 0)
    return FROXEL_LOBE_IF(base_metalness, lobe_metal) | FROXEL_LOBE_IF(base_diffuse_roughness, lobe_rough_diffuse) |
           FROXEL_LOBE_IF(specular_roughness_anisotropy, lobe_anisotropy) |
           FROXEL_LOBE_IF(coat_roughness_anisotropy, lobe_anisotropy) | FROXEL_LOBE_IF(coat_weight, lobe_coat) |
           FROXEL_LOBE_IF(fuzz_weight, lobe_fuzz) | FROXEL_LOBE_IF(thin_film_weight, lobe_thin_film) |
           FROXEL_LOBE_IF(subsurface_weight, lobe_subsurface) | FROXEL_LOBE_IF(transmission_weight, lobe_transmission);
}

std::uint64_t textured_inputs(const Material& material) {
    static_assert(material_input_count <= 64);
    Material copy = material;
    std::uint64_t bits = 0;
    for (std::uint64_t bit = 1; const MaterialInput& input : inputs_of(copy)) {
        const bool is_tilted = input.name.ends_with("normal") && (input.value[0] != 0 || input.value[1] != 0);
        bits |= input.texture->texture >= 0 || is_tilted ? bit : 0;
        bit <<= 1;
    }
    return bits;
}

}  // namespace froxel
