// Triangle meshes; see kinds.glsl.
#ifdef SOFTWARE_RASTER

// Triangles overlap by a share of their size, up to a share of a pixel, so that rounding opens no crack between them.
const float seam_share = 1.0 / 4096.0;
const float widest_seam = 1.0 / 256.0;

vec4 corner_of(mat4 clip, Vec3s positions, uint index) {
    return clip * vec4(positions.at[frame.scene.indices.at[index]], 1.0);
}

// `winding` is the sign of a back face's area, or 0 if it is drawn too.
void draw_triangle(vec4 a, vec4 b, vec4 c, float winding, uint id) {
    vec3 beyond_near = vec3(a.w - a.z, b.w - b.z, c.w - c.z);
    if (largest(beyond_near) < 0.0) return;
    if (largest(-beyond_near) > 0.0) {
        if (determinant(mat3(a.xyw, b.xyw - a.xyw, c.xyw - a.xyw)) * winding <= 0.0) defer(id, false);
        return;
    }
    vec3 first = a.xyz / a.w;
    vec3 second = b.xyz / b.w;
    vec3 third = c.xyz / c.w;
    vec2 low = min(first.xy, min(second.xy, third.xy));
    vec2 high = max(first.xy, max(second.xy, third.xy));
    float size = max(high.x - low.x, high.y - low.y);
    float seam = min(seam_share * size, widest_seam);
    ivec4 box = pixels_between(low - seam, high + seam);
    int count = pixel_count(box);
    second -= first;
    third -= first;
    float area = cross_of(second.xy, third.xy);
    if (count == 0 || area == 0.0 || area * winding > 0.0) return;
    if (count > most_pixels || size > float(most_pixels)) {
        defer(id, false);
        return;
    }
    vec3 slack = -seam / abs(area) * vec3(length(third.xy), length(second.xy), distance(second.xy, third.xy));
    for (ivec2 pixel = box.xy; count > 0; --count, pixel = next_pixel(pixel, box)) {
        vec2 offset = vec2(pixel) + 0.5 - first.xy;
        vec2 weights = vec2(cross_of(offset, third.xy), cross_of(second.xy, offset)) / area;
        if (any(lessThan(vec3(weights, 1.0 - weights.x - weights.y), slack))) continue;
        weights = max(weights, 0.0);
        keep_nearest(pixel, first.z + dot(weights, vec2(second.z, third.z)) / max(weights.x + weights.y, 1.0), id);
    }
}

void mesh_draw(Meshlet meshlet, SoftwareMeshlet software, mat4 clip, uint first_id, uint thread) {
    Vec3s positions = frame.scene.instances.at[meshlet.instance].vertices.positions;
    bool is_two_sided = (frame.scene.materials.at[meshlet.material].flags & material_two_sided) != 0u;
    float winding = is_two_sided ? 0.0 : pass.viewport.winding * frame.scene.instances.at[meshlet.instance].handedness;
    for (uint i = thread; i < software.count; i += group_threads) {
        uint first = meshlet.first_index + 3u * i;
        draw_triangle(corner_of(clip, positions, first), corner_of(clip, positions, first + 1u),
                      corner_of(clip, positions, first + 2u), winding, first_id + i);
    }
}

LargeCorner mesh_large_corner(Meshlet meshlet, SoftwareMeshlet software, mat4 clip, uint primitive, uint corner) {
    Vec3s positions = frame.scene.instances.at[meshlet.instance].vertices.positions;
    return LargeCorner(corner_of(clip, positions, meshlet.first_index + 3u * primitive + corner), vec2(0.0), vec2(0.0));
}

#else

// Returns the weights of the second and third corner where a pixel's ray meets a triangle (Moeller and Trumbore 1997).
vec2 barycentrics(ivec2 pixel, vec3 corner, mat2x3 edges) {
    vec3 origin = unproject(sample_position(pixel), 0.0);
    vec3 direction = to_world_axes(unproject(sample_position(pixel), 1.0) - origin);
    vec3 moment = cross(to_world_axes(origin) - corner, direction);
    float area = dot(cross(edges[0], edges[1]), direction);
    return abs(area) > 1e-36 ? vec2(-dot(moment, edges[1]), dot(moment, edges[0])) / area : vec2(0.0);
}

#define BLEND(member) (a.member + weights.x * (b.member - a.member) + weights.y * (c.member - a.member))

Point mesh_point(ivec2 pixel, uint primitive, SoftwareMeshlet software) {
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

#endif
