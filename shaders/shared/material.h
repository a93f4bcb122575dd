// A material's OpenPBR inputs, as the scene holds them and the shaders read them.
#ifndef FROXEL_SHARED_MATERIAL_H
#define FROXEL_SHARED_MATERIAL_H

#include "shaders/shared/portable.h"

FROXEL_BEGIN

struct TextureUse {
    int texture;  // -1 for none.
    uint uv_set;
    vec3 to_u;  // u = dot(to_u, vec3(uv, 1))
    vec3 to_v;
};

// Which of a material's textures; each multiplies the input of its name. The channels are glTF's.
FROXEL_CONST int base_color_texture = 0;   // rgb, and opacity in a
FROXEL_CONST int metal_rough_texture = 1;  // roughness in g, metalness in b
FROXEL_CONST int normal_texture = 2;
FROXEL_CONST int occlusion_texture = 3;  // r
FROXEL_CONST int emission_texture = 4;
FROXEL_CONST int specular_weight_texture = 5;  // a
FROXEL_CONST int specular_color_texture = 6;
FROXEL_CONST int texture_uses = 7;

FROXEL_CONST uint material_two_sided = 1u;
FROXEL_CONST uint material_blended = 2u;
FROXEL_CONST uint material_unlit = 4u;
FROXEL_CONST uint material_plain_metal = 8u;  // As in glTF, specular_weight and specular_color leave the metal alone.

struct Material {
    vec3 base_color;
    float base_metalness;
    float base_diffuse_roughness;
    vec3 specular_color;
    float specular_weight;
    float specular_roughness;
    float specular_ior;
    vec3 emission_nits;
    float geometry_opacity;
    float opacity_cutoff;  // Below it the surface is absent.
    float normal_scale;
    float occlusion_strength;
    uint flags;
    TextureUse textures[texture_uses];
};

FROXEL_INPUT_ARRAY(Materials, Material, 4)

FROXEL_END
#endif
