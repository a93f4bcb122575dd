// Rebuilds the point that a pixel shows from its id in the visibility buffer.
#include "shaders/point.glsl"

uint primitive_at(ivec2 pixel) { return imageLoad(visibility_buffer, pixel).r; }
Meshlet meshlet_of(uint primitive) { return frame.scene.meshlets.at[primitive / meshlet_size]; }

#include "shaders/geometry/kinds.glsl"

Point visible_point(ivec2 pixel, uint primitive) {
    SoftwareMeshlet software;
    software.kind = mesh_kind;
    if (geometry_kinds > 1u << mesh_kind && primitive / meshlet_size < frame.scene.software_meshlet_count)
        software = frame.scene.software_meshlets.at[primitive / meshlet_size];
    return BY_KIND(software.kind, point(pixel, primitive, software));
}

vec4 sample_texture(int index, vec2 uv, vec2 across, vec2 down) {
    return textureGrad(textures[nonuniformEXT(index)], uv, across, down);
}
