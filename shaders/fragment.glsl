// Rebuilds just enough of a fragment's point to tell whether it lies in a hole.
#include "shaders/material.glsl"

layout(location = 0) flat in uint meshlet_index;
layout(location = 1) in vec4 vertex_uvs;
layout(location = 2) in float vertex_opacity;

Point fragment_point() {
    Point point;
    point.attributes.uvs = vertex_uvs;
    point.attributes.color = vec4(vertex_opacity);
    point.meshlet = frame.scene.meshlets.at[meshlet_index];
    return point;
}

vec4 sample_texture(int index, vec2 uv, vec2 across, vec2 down) { return texture(textures[index], uv); }
