// Rebuilds the point that a pixel shows from its id in the visibility buffer.
#include "shaders/point.glsl"

uint primitive_at(ivec2 pixel) { return imageLoad(visibility_buffer, pixel).r; }
Meshlet meshlet_of(uint primitive) { return frame.scene.meshlets.at[primitive / meshlet_size]; }

// Returns the weights of the second and third corner where a pixel's ray meets a triangle (Moeller and Trumbore 1997).
vec2 barycentrics(ivec2 pixel, vec3 corner, mat2x3 edges) {
    vec3 origin = unproject(sample_position(pixel), 0.0);
    vec3 direction = to_world_axes(unproject(sample_position(pixel), 1.0) - origin);
    vec3 moment = cross(to_world_axes(origin) - corner, direction);
    float area = dot(cross(edges[0], edges[1]), direction);
    return abs(area) > 1e-36 ? vec2(-dot(moment, edges[1]), dot(moment, edges[0])) / area : vec2(0.0);
}

#define BLEND(member) (a.member + weights.x * (b.member - a.member) + weights.y * (c.member - a.member))

// The point is where the pixel's ray meets the disc's plane, but no farther from the disc than it or the pixel is wide.
Point point_on_disc(ivec2 pixel, Meshlet meshlet, CloudPoint disc) {
    DrawnInstance instance = frame.scene.instances.at[meshlet.instance];
    vec3 centre = instance.world_from_mesh * disc.position + instance.from_eye;
    vec3 normal = unit_or(instance.normal_from_mesh * disc_normal(disc.disc), vec3(0.0, 1.0, 0.0));
    float radius = disc_radius(disc.disc) * length(instance.world_from_mesh[0]);
    vec2 position = sample_position(pixel);
    float depth = dot(frame.lit.job.grid.forward, centre);
    vec3 level = unproject(position, depth);
    float reach = max(radius, distance(level, unproject(position + 1.0, depth)));

    Point point;
    point.meshlet = meshlet;
    point.to_eye = -world_line_of_sight(position);
    float cosine = dot(normal, point.to_eye);
    point.facing = cosine < 0.0 ? -1.0 : 1.0;
    point.face_normal = normal * point.facing;
    point.lift = radius;
    level = to_world_axes(level);
    float rise = clamp(dot(centre - level, point.face_normal) / max(abs(cosine), 1e-3), -reach, reach);
    vec4 color = instance.tint * vec4(decode_srgb(unpackUnorm4x8(disc.color).rgb), 1.0);
    point.attributes = Attributes(level + rise * point.to_eye, vec3(0.0), vec4(0.0), vec4(0.0), color);
    point.across = point.down = Step(vec3(0.0), vec4(0.0));
    return point;
}

Point point_on_triangle(ivec2 pixel, uint primitive) {
    Point point;
    point.lift = 0.0;
    point.meshlet = meshlet_of(primitive);
    uint first = point.meshlet.first_index + 3u * (primitive % meshlet_size);
    Attributes a = vertex_of(point.meshlet.instance, frame.scene.indices.at[first]);
    Attributes b = vertex_of(point.meshlet.instance, frame.scene.indices.at[first + 1u]);
    Attributes c = vertex_of(point.meshlet.instance, frame.scene.indices.at[first + 2u]);
    mat2x3 edges = mat2x3(b.from_eye - a.from_eye, c.from_eye - a.from_eye);

    // The rasteriser snaps corners, so a ray may just miss the triangle; at a grazing angle, by far.
    vec2 weights = max(barycentrics(pixel, a.from_eye, edges), 0.0);
    weights /= max(weights.x + weights.y, 1.0);
    point.attributes = Attributes(BLEND(from_eye), BLEND(normal), BLEND(tangent), BLEND(uvs), BLEND(color));

    ivec2 quad = pixel & ~1;
    vec2 at_quad = barycentrics(quad, a.from_eye, edges);
    vec2 across = barycentrics(quad + ivec2(1, 0), a.from_eye, edges) - at_quad;
    vec2 down = barycentrics(quad + ivec2(0, 1), a.from_eye, edges) - at_quad;
    mat2x4 uv_edges = mat2x4(b.uvs - a.uvs, c.uvs - a.uvs);
    point.across = Step(edges * across, uv_edges * across);
    point.down = Step(edges * down, uv_edges * down);

    point.to_eye = -world_line_of_sight(sample_position(pixel));
    vec3 front = unit_or(cross(unit_or(edges[0], vec3(0.0)), unit_or(edges[1], vec3(0.0))), point.to_eye) *
                 frame.scene.instances.at[point.meshlet.instance].handedness;
    point.facing = dot(front, point.to_eye) < 0.0 ? -1.0 : 1.0;
    point.face_normal = front * point.facing;
    return point;
}

Point visible_point(ivec2 pixel, uint primitive) {
    if (has_points && primitive / meshlet_size < frame.scene.software_meshlet_count) {
        CloudPoints points = frame.scene.software_meshlets.at[primitive / meshlet_size].points;
        if (!FROXEL_IS_NULL(points))
            return point_on_disc(pixel, meshlet_of(primitive), points.at[primitive % meshlet_size]);
    }
    return point_on_triangle(pixel, primitive);
}

vec4 sample_texture(int index, vec2 uv, vec2 across, vec2 down) {
    return textureGrad(textures[nonuniformEXT(index)], uv, across, down);
}
