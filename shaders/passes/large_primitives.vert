// Makes a triangle for each entry of the list that software_raster.comp leaves.
#define PARAMETERS SoftwareRasterParameters
#include "shaders/software_raster.glsl"

layout(location = 0) flat out uint id;
layout(location = 1) flat out vec2 recess;
layout(location = 2) out vec2 place;
layout(location = 3) out vec2 z_and_w;

void main() {
    id = Words(pass.large_list).at[large_header + uint(gl_VertexIndex) / 3u];
    Meshlet meshlet = frame.scene.meshlets.at[id / meshlet_size];
    SoftwareMeshlet software = frame.scene.software_meshlets.at[id / meshlet_size];
    mat4 clip = clip_from_mesh(meshlet.instance);
    LargeCorner corner =
        BY_KIND(software.kind, large_corner(meshlet, software, clip, id % meshlet_size, uint(gl_VertexIndex) % 3u));
    recess = corner.recess;
    place = corner.place;
    z_and_w = corner.position.zw;
    gl_Position = vec4(corner.position.xy / (0.5 * vec2(pass.viewport.extent)) - corner.position.w, z_and_w);
}
