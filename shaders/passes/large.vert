// A triangle for each entry of the list that dense.comp leaves: itself, or one that holds a disc.
#include "shaders/dense.glsl"

layout(location = 0) flat out uint id;
layout(location = 1) flat out vec2 recess;
layout(location = 2) out vec2 place;
layout(location = 3) out vec2 z_and_w;

void main() {
    uint corner = uint(gl_VertexIndex) % 3u;
    id = Words(frame.large).at[large_header + uint(gl_VertexIndex) / 3u];
    Part part = frame.parts.at[id / part_triangles];
    CloudPoints points = frame.dense_parts.at[id / part_triangles].points;
    mat4 clip = clip_from_mesh(part.instance);
    vec4 position;
    recess = place = vec2(0.0);
    if (FROXEL_IS_NULL(points)) {
        Vec3s positions = frame.instances.at[part.instance].vertices.positions;
        position = corner_of(clip, positions, part.first_index + 3u * (id % part_triangles) + corner);
    } else {
        CloudPoint point = points.at[id % part_triangles];
        float radius = drawn_share() * disc_radius(point.disc);
        place = corner == 0u ? vec2(2.0, 0.0) : vec2(-1.0, corner == 1u ? sqrt(3.0) : -sqrt(3.0));
        position = disc_in_clip(clip, clip * vec4(point.position, 1.0), point.disc, radius) * vec3(1.0, place);
        recess = rim_recess(stretch_of(clip), radius);
    }
    z_and_w = position.zw;
    gl_Position = vec4(position.xy / (0.5 * vec2(pass.view.extent)) - position.w, position.zw);
}
