#pragma once

#include <array>
#include <span>
#include <string>

#include "shaders/shared/material.h"

namespace froxel {

struct Material : gpu::Material {
    std::string name;
};

/// OpenPBR's defaults: a grey dielectric.
Material default_material();

/// For what comes with no material: two-sided and rather rough. It is white if vertices or points bring colours.
Material scan_material(bool has_colors);

/// One input of one material.
struct MaterialInput {
    std::string_view name;
    std::span<float> value;  ///< One number or three.
    gpu::TextureUse* texture;
    float least;
    float most;
};

inline constexpr std::size_t material_input_count = sizeof(gpu::MaterialTextures) / sizeof(gpu::TextureUse);

/// In the order of FROXEL_MATERIAL_INPUTS.
std::array<MaterialInput, material_input_count> inputs_of(Material& material);

/// Brings each input into its range.
void clamp_inputs(Material& material);

/// The gpu::lobe_* bits that it needs anywhere.
std::uint32_t lobes_of(const Material& material);

/// A bit for each input that has a texture, or is a tilted normal.
std::uint64_t textured_inputs(const Material& material);

}  // namespace froxel
