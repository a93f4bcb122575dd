// Makes a triangle for each entry of the list that software_raster.comp leaves.
#define PARAMETERS SoftwareRasterParameters
#include "shaders/software_raster.glsl"

layout(location = 0) flat out uint id;
layout(location = 1) flat out vec2 recess;
layout(location = 2) out vec2 place;
layout(location = 3) out vec2 z_and_w;

void main() {
    uint corner = uint(gl_VertexIndex) % 3u;
    id = Words(pass.large_list).at[large_header + uint(gl_VertexIndex) / 3u];
    Meshlet meshlet = frame.scene.meshlets.at[id / meshlet_size];
    CloudPoints points = frame.scene.software_meshlets.at[id / meshlet_size].points;
    mat4 clip = clip_from_mesh(meshlet.instance);
    vec4 position;
    recess = place = vec2(0.0);
    if (FROXEL_IS_NULL(points)) {
        Vec3s positions = frame.scene.instances.at[meshlet.instance].vertices.positions;
        position = corner_of(clip, positions, meshlet.first_index + 3u * (id % meshlet_size) + corner);
    } else {
        CloudPoint point = points.at[id % meshlet_size];
        float radius = drawn_share() * disc_radius(point.disc);
        place = corner == 0u ? vec2(2.0, 0.0) : vec2(-1.0, corner == 1u ? sqrt(3.0) : -sqrt(3.0));
        position = disc_in_clip(clip, clip * vec4(point.position, 1.0), point.disc, radius) * vec3(1.0, place);
        recess = rim_recess(stretch_of(clip), radius);
    }
    z_and_w = position.zw;
    gl_Position = vec4(position.xy / (0.5 * vec2(pass.viewport.extent)) - position.w, position.zw);
}
