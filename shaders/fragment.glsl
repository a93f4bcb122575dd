// A fragment's material and normals.
#include "shaders/frame.glsl"

#define VARYING in
#include "shaders/varyings.glsl"

#define material frame.materials.at[material_index]

bool has_flag(uint flag) { return (material.flags & flag) != 0u; }

vec2 uv_of(int use) {
    vec3 uv = vec3(material.textures[use].uv_set == 0u ? vertex_uvs.xy : vertex_uvs.zw, 1.0);
    return vec2(dot(material.textures[use].to_u, uv), dot(material.textures[use].to_v, uv));
}

vec4 texel_of(int use) {
    int index = material.textures[use].texture;
    return index < 0 ? vec4(1.0) : texture(textures[nonuniformEXT(index)], uv_of(use));
}

vec4 base_color_and_opacity() {
    return vec4(material.base_color, material.geometry_opacity) * vertex_color * texel_of(base_color_texture);
}

// Of the triangle, on the side that is seen.
vec3 face_normal(vec3 to_eye) {
    vec3 normal = unit_or(cross(unit_or(dFdx(from_eye), vec3(0.0)), unit_or(dFdy(from_eye), vec3(0.0))), to_eye);
    return dot(normal, to_eye) < 0.0 ? -normal : normal;
}

float facing() { return gl_FrontFacing ? 1.0 : -1.0; }

vec3 smooth_normal(vec3 face) { return unit_or(vertex_normal * facing(), face); }

// Without tangents, the directions of u and v come from derivatives across the picture.
vec3 mapped_normal(vec3 normal) {
    if (material.textures[normal_texture].texture < 0) return normal;
    vec3 local = texel_of(normal_texture).xyz * 2.0 - 1.0;
    vec2 uv = uv_of(normal_texture);
    vec2 uv_x = dFdx(uv);
    vec2 uv_y = dFdy(uv);
    float turn = uv_x.x * uv_y.y - uv_x.y * uv_y.x < 0.0 ? -1.0 : 1.0;
    vec3 along_u = turn * (dFdx(from_eye) * uv_y.y - dFdy(from_eye) * uv_x.y);
    vec3 along_v = turn * (dFdy(from_eye) * uv_x.x - dFdx(from_eye) * uv_y.x);

    vec3 front = normal * facing();
    bool has_tangent = vertex_tangent.w != 0.0;
    vec3 tangent = has_tangent ? vertex_tangent.xyz : along_u;
    tangent = unit_or(tangent - front * dot(front, tangent), vec3(0.0));
    vec3 bitangent = cross(front, tangent);
    bitangent *=
        has_tangent ? sign(vertex_tangent.w) : -sign(dot(bitangent, along_v));  // A map's +Y is toward smaller v.
    return unit_or(facing() * (mat3(tangent, bitangent, front) * vec3(local.xy * material.normal_scale, local.z)),
                   normal);
}
