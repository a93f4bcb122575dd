// A material's OpenPBR inputs, as the scene holds them and the shaders read them.
#ifndef FROXEL_SHARED_MATERIAL_H
#define FROXEL_SHARED_MATERIAL_H

#include "shaders/shared/portable.h"

// The inputs of OpenPBR 1.1.1 that may vary over a surface, as INPUT(type, name, default, least, most). The other one,
// geometry_thin_walled, is a flag. Colours are linear Rec. 709, lengths are in scene units, and normals and tangents
// are in the mesh's tangent space.
#define FROXEL_OPENPBR_INPUTS(INPUT)                                          \
    INPUT(float, base_weight, 1.0f, 0.0f, 1.0f)                               \
    INPUT(vec3, base_color, 0.8f, 0.0f, 1.0f)                                 \
    INPUT(float, base_diffuse_roughness, 0.0f, 0.0f, 1.0f)                    \
    INPUT(float, base_metalness, 0.0f, 0.0f, 1.0f)                            \
    INPUT(float, specular_weight, 1.0f, 0.0f, 1e6f)                           \
    INPUT(vec3, specular_color, 1.0f, 0.0f, 1e6f)                             \
    INPUT(float, specular_roughness, 0.3f, 0.0f, 1.0f)                        \
    INPUT(float, specular_roughness_anisotropy, 0.0f, 0.0f, 1.0f)             \
    INPUT(float, specular_ior, 1.5f, 0.01f, 1e3f)                             \
    INPUT(float, transmission_weight, 0.0f, 0.0f, 1.0f)                       \
    INPUT(vec3, transmission_color, 1.0f, 0.0f, 1.0f)                         \
    INPUT(float, transmission_depth, 0.0f, 0.0f, 1e12f)                       \
    INPUT(vec3, transmission_scatter, 0.0f, 0.0f, 1e6f)                       \
    INPUT(float, transmission_scatter_anisotropy, 0.0f, -1.0f, 1.0f)          \
    INPUT(float, transmission_dispersion_scale, 0.0f, 0.0f, 1e3f)             \
    INPUT(float, transmission_dispersion_abbe_number, 20.0f, 1.0f, 1e6f)      \
    INPUT(float, subsurface_weight, 0.0f, 0.0f, 1.0f)                         \
    INPUT(vec3, subsurface_color, 0.8f, 0.0f, 1.0f)                           \
    INPUT(float, subsurface_radius, 1.0f, 0.0f, 1e12f)                        \
    INPUT(vec3, subsurface_radius_scale, vec3(1.0f, 0.5f, 0.25f), 0.0f, 1e6f) \
    INPUT(float, subsurface_scatter_anisotropy, 0.0f, -1.0f, 1.0f)            \
    INPUT(float, fuzz_weight, 0.0f, 0.0f, 1.0f)                               \
    INPUT(vec3, fuzz_color, 1.0f, 0.0f, 1.0f)                                 \
    INPUT(float, fuzz_roughness, 0.5f, 0.01f, 1.0f)                           \
    INPUT(float, coat_weight, 0.0f, 0.0f, 1.0f)                               \
    INPUT(vec3, coat_color, 1.0f, 0.0f, 1.0f)                                 \
    INPUT(float, coat_roughness, 0.0f, 0.0f, 1.0f)                            \
    INPUT(float, coat_roughness_anisotropy, 0.0f, 0.0f, 1.0f)                 \
    INPUT(float, coat_ior, 1.6f, 1.0f, 1e2f)                                  \
    INPUT(float, coat_darkening, 1.0f, 0.0f, 1.0f)                            \
    INPUT(float, thin_film_weight, 0.0f, 0.0f, 1.0f)                          \
    INPUT(float, thin_film_thickness, 0.5f, 0.0f, 1e3f)                       \
    INPUT(float, thin_film_ior, 1.4f, 1.0f, 1e2f)                             \
    INPUT(float, emission_luminance, 0.0f, 0.0f, 1e12f)                       \
    INPUT(vec3, emission_color, 1.0f, 0.0f, 1e12f)                            \
    INPUT(float, geometry_opacity, 1.0f, 0.0f, 1.0f)                          \
    INPUT(vec3, geometry_normal, vec3(0.0f, 0.0f, 1.0f), -1e6f, 1e6f)         \
    INPUT(vec3, geometry_coat_normal, vec3(0.0f, 0.0f, 1.0f), -1e6f, 1e6f)    \
    INPUT(vec3, geometry_tangent, vec3(1.0f, 0.0f, 0.0f), -1e6f, 1e6f)        \
    INPUT(vec3, geometry_coat_tangent, vec3(1.0f, 0.0f, 0.0f), -1e6f, 1e6f)

// A rasteriser also needs baked AO, and how far light travels inside, as a share of DrawnInstance::thickness.
#define FROXEL_MATERIAL_INPUTS(INPUT)         \
    FROXEL_OPENPBR_INPUTS(INPUT)              \
    INPUT(float, occlusion, 1.0f, 0.0f, 1.0f) \
    INPUT(float, thickness, 1.0f, 0.0f, 1e12f)

FROXEL_BEGIN

// An input that has a texture is from_texel * texel + offset. A scalar takes the first component.
struct TextureUse {
    int texture;  // It is -1 for none.
    uint uv_set;
    vec3 to_u;  // The texture is read at u = dot(to_u, vec3(uv, 1)), and likewise for v.
    vec3 to_v;
    mat4x3 from_texel;
    vec3 offset;
};

#define FROXEL_DECLARE_VALUE(type, name, usual, least, most) type name;
struct MaterialInputs {
    FROXEL_MATERIAL_INPUTS(FROXEL_DECLARE_VALUE)
};

#define FROXEL_DECLARE_TEXTURE(type, name, usual, least, most) TextureUse name;
struct MaterialTextures {
    FROXEL_MATERIAL_INPUTS(FROXEL_DECLARE_TEXTURE)
};

FROXEL_CONST uint material_two_sided = 1u;
FROXEL_CONST uint material_blended = 2u;
FROXEL_CONST uint material_unlit = 4u;
FROXEL_CONST uint material_thin_walled = 8u;
FROXEL_CONST uint material_ignores_tint = 16u;  // The colours of vertices and instances do not apply.
FROXEL_CONST uint material_from_gltf = 32u;     // Some inputs still have glTF's meaning; see shaders/material.glsl.

struct Material {
    MaterialInputs inputs;  // They apply where there is no texture.
    float opacity_cutoff;   // Below it the surface is absent.
    uint flags;
    MaterialTextures textures;
};

FROXEL_INPUT_ARRAY(Materials, Material, 4)

// A shader is compiled with some of these parts of the model, so that a material pays only for those it has.
FROXEL_CONST uint lobe_metal = 1u;
FROXEL_CONST uint lobe_rough_diffuse = 2u;
FROXEL_CONST uint lobe_anisotropy = 4u;
FROXEL_CONST uint lobe_coat = 8u;
FROXEL_CONST uint lobe_fuzz = 16u;
FROXEL_CONST uint lobe_thin_film = 32u;
FROXEL_CONST uint lobe_subsurface = 64u;
FROXEL_CONST uint lobe_transmission = 128u;

FROXEL_CONST float smoothest_blur = 0.05f;  // A thin wall that is less rough lets a sharp picture through.

FROXEL_END
#endif
