#pragma once

#include <array>
#include <span>
#include <string>

#include "shaders/shared/material.h"

namespace froxel {

struct Material : gpu::Material {
    std::string name;
};

/// Returns OpenPBR's defaults: a grey dielectric.
Material default_material();

/// Returns a two-sided, rather rough material for what has none. It is white if vertices or points bring colours.
Material scan_material(bool has_colors);

struct MaterialInput {
    std::string_view name;
    std::span<float> value;  ///< It has one number or three.
    gpu::TextureUse* texture;
    float least;
    float most;
};

inline constexpr std::size_t material_input_count = sizeof(gpu::MaterialTextures) / sizeof(gpu::TextureUse);

/// Lists the inputs in the order of FROXEL_MATERIAL_INPUTS.
std::array<MaterialInput, material_input_count> inputs_of(Material& material);

void clamp_inputs(Material& material);

/// Returns the gpu::lobe_* bits that the material needs anywhere.
std::uint32_t lobes_of(const Material& material);

/// Returns a bit for each input that has a texture, or is a tilted normal.
std::uint64_t textured_inputs(const Material& material);

}  // namespace froxel
