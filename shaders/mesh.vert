#include "shaders/frame.glsl"

layout(constant_id = 0) const bool for_shadow = false;

#define VARYING out
#include "shaders/varyings.glsl"

invariant gl_Position;  // The forward pass shades where its depth equals the pre-pass's.

void main() {
    DrawnInstance instance = frame.instances.at[gl_InstanceIndex];
    Vertices vertices = instance.vertices;
    int i = gl_VertexIndex;
    from_eye = instance.world_from_mesh * vertices.positions.at[i] + instance.from_eye;
    vertex_normal = vec3(0.0);
    vertex_tangent = vec4(0.0);
    vertex_uvs = vec4(0.0);
    vertex_color = vec4(1.0);
    if (!FROXEL_IS_NULL(vertices.normals))
        vertex_normal = unit_or(instance.normal_from_mesh * vertices.normals.at[i], vec3(0.0));
    if (!FROXEL_IS_NULL(vertices.tangents)) {
        vec4 tangent = vertices.tangents.at[i];
        vertex_tangent =
            vec4(unit_or(instance.world_from_mesh * tangent.xyz, vec3(0.0)), tangent.w * instance.handedness);
    }
    if (!FROXEL_IS_NULL(vertices.uvs[0])) vertex_uvs.xy = vertices.uvs[0].at[i];
    if (!FROXEL_IS_NULL(vertices.uvs[1])) vertex_uvs.zw = vertices.uvs[1].at[i];
    if (!FROXEL_IS_NULL(vertices.colors)) vertex_color = vertices.colors.at[i];
    material_index = instance.material;

    if (for_shadow) {
        vec3 in_cube = (frame.shadow_from_eye * vec4(from_eye, 1.0)).xyz;
        gl_Position = vec4(in_cube.xy * 2.0 - 1.0, in_cube.z, 1.0);
    } else {
        gl_Position = frame.clip_from_eye * vec4(from_eye, 1.0);
        gl_Position.xy += pass.jitter * gl_Position.w;
    }
}
