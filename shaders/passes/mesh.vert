#define PARAMETERS RasterParameters
#include "shaders/point.glsl"

layout(location = 0) flat out uint meshlet_index;
layout(location = 1) out vec4 vertex_uvs;
layout(location = 2) out float vertex_opacity;

invariant gl_Position;  // The forward pass shades where its depth equals that of the first pass.

void main() {
    meshlet_index = uint(gl_InstanceIndex);
    Attributes vertex = vertex_of(frame.scene.meshlets.at[gl_InstanceIndex].instance, uint(gl_VertexIndex));
    vertex_uvs = vertex.uvs;
    vertex_opacity = vertex.color.a;
    gl_Position = pass.clip_from_eye * vec4(vertex.from_eye, 1.0);
}
