// Reads a point's material inputs, with normals and tangents in world axes.
#include "shaders/point.glsl"

#define material frame.scene.materials.at[point.meshlet.material]

bool has_flag(Point point, uint flag) { return (material.flags & flag) != 0u; }

vec2 uv_in(TextureUse use, vec4 uvs, float is_position) {
    vec3 uv = vec3(use.uv_set == 0u ? uvs.xy : uvs.zw, is_position);
    return vec2(dot(use.to_u, uv), dot(use.to_v, uv));
}

vec3 textured(Point point, TextureUse use) {
    return use.offset + use.from_texel * sample_texture(use.texture, uv_in(use, point.attributes.uvs, 1.0),
                                                        uv_in(use, point.across.uvs, 0.0),
                                                        uv_in(use, point.down.uvs, 0.0));
}

#define DECLARE_FLAG(type, name, usual, least, most) bool name;
struct InputFlags {
    FROXEL_MATERIAL_INPUTS(DECLARE_FLAG)
};

// Returns which inputs the shader is compiled to find textures for.
InputFlags may_vary() {
    InputFlags flags;
    uint i = 0u;
#define SET_FLAG(type, name, usual, least, most)                                                   \
    flags.name = ((i < 32u ? first_textured_inputs : last_textured_inputs) >> i % 32u & 1u) != 0u; \
    ++i;
    FROXEL_MATERIAL_INPUTS(SET_FLAG)
    return flags;
}

// Returns the inputs as the material holds them, before any conversion from glTF.
MaterialInputs stored_inputs(Point point) {
    MaterialInputs inputs;
    InputFlags varies = may_vary();
#define READ_INPUT(type, name, usual, least, most)          \
    inputs.name = material.inputs.name;                     \
    if (varies.name && material.textures.name.texture >= 0) \
        inputs.name = clamp(type(textured(point, material.textures.name)), least, most);
    FROXEL_MATERIAL_INPUTS(READ_INPUT)
    if (!has_flag(point, material_ignores_tint)) {
        inputs.base_color = saturate(inputs.base_color * point.attributes.color.rgb);
        inputs.geometry_opacity = saturate(inputs.geometry_opacity * point.attributes.color.a);
    }
    return inputs;
}

float opacity_of(Point point, MaterialInputs inputs) {
    return has_flag(point, material_blended) ? inputs.geometry_opacity
                                             : float(inputs.geometry_opacity >= material.opacity_cutoff);
}

// Returns the axes of a map's vectors. Without tangents they follow its u and v, and without those, circles about Y.
mat3 tangent_space(Point point, TextureUse map) {
    vec2 across = uv_in(map, point.across.uvs, 0.0);
    vec2 down = uv_in(map, point.down.uvs, 0.0);
    float turn = across.x * down.y - across.y * down.x < 0.0 ? -1.0 : 1.0;
    vec3 along_u = turn * (point.across.position * down.y - point.down.position * across.y);
    vec3 along_v = turn * (point.down.position * across.x - point.across.position * down.x);

    vec3 normal = smooth_normal(point) * point.facing;
    vec4 given = point.attributes.tangent;
    vec3 tangent = given.w != 0.0 ? given.xyz : along_u;
    tangent = unit_or(tangent - normal * dot(normal, tangent), unit_or(cross(vec3(0, 1, 0), normal), vec3(1, 0, 0)));
    vec3 bitangent = cross(normal, tangent);
    bool is_flipped = given.w != 0.0 ? given.w < 0.0 : dot(bitangent, along_v) > 0.0;  // A map's +Y is up the image.
    return point.facing * mat3(tangent, is_flipped ? -bitangent : bitangent, normal);
}

vec3 in_world_axes(Point point, TextureUse map, vec3 vector, bool may_tilt) {
    if (!may_tilt || vector.xy == vec2(0.0)) return smooth_normal(point);
    return unit_or(tangent_space(point, map) * vector, smooth_normal(point));
}

// Takes those steps from glTF's model to OpenPBR's that must wait until the textures are read.
void convert_from_gltf(inout MaterialInputs inputs) {
    // The specular colour scales the reflectance head on, which cannot pass 1.
    float reflectance = square((inputs.specular_ior - 1.0) / (inputs.specular_ior + 1.0));
    vec3 tint = min(inputs.specular_color, 1.0 / max(reflectance, 1e-6));
    inputs.specular_weight *= largest(tint);
    inputs.specular_color = tint / max(largest(tint), 1e-6);

    if (has(lobe_anisotropy)) {  // It widens the lobe along the tangent, and leaves it as it was across.
        float across = square(inputs.specular_roughness);
        float along = max(mix(across, 1.0, square(inputs.specular_roughness_anisotropy)), 1e-6);
        inputs.specular_roughness = sqrt(sqrt(0.5 * (along * along + across * across)));
        inputs.specular_roughness_anisotropy = 1.0 - across / along;
    }
    // Black sheen is no sheen, where black fuzz would darken.
    inputs.fuzz_weight *= largest(inputs.fuzz_color);
    inputs.fuzz_color /= max(largest(inputs.fuzz_color), 1e-6);
}

MaterialInputs inputs_at(Point point) {
    MaterialInputs inputs = stored_inputs(point);
    if (has_flag(point, material_from_gltf)) convert_from_gltf(inputs);
    inputs.thickness *= frame.scene.instances.at[point.meshlet.instance].thickness;
    inputs.geometry_normal =
        in_world_axes(point, material.textures.geometry_normal, inputs.geometry_normal, may_vary().geometry_normal);
    inputs.geometry_coat_normal = in_world_axes(point, material.textures.geometry_coat_normal,
                                                inputs.geometry_coat_normal, may_vary().geometry_coat_normal);
    if (has(lobe_anisotropy)) {
        inputs.geometry_tangent =
            in_world_axes(point, material.textures.geometry_tangent, inputs.geometry_tangent, true);
        inputs.geometry_coat_tangent =
            in_world_axes(point, material.textures.geometry_coat_tangent, inputs.geometry_coat_tangent, true);
    }
    return inputs;
}
