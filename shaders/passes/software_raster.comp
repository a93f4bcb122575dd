// A group draws one meshlet. What is too large for a thread goes on a list, for large_primitives.vert.
#define PARAMETERS SoftwareRasterParameters
#include "shaders/software_raster.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

const int most_pixels = 1024;
const float pixel_radius = 0.56;  // A disc of this radius has a pixel's area.
// Triangles overlap by a share of their size, up to a share of a pixel, so that rounding opens no crack between them.
const float seam_share = 1.0 / 4096.0;
const float widest_seam = 1.0 / 256.0;

// Returns false for a disc that finds the list full. There is room for every triangle.
bool defer(uint id, bool is_disc) {
    if (is_disc && pass.large_list.at[0] >= 3u * most_large_discs) return false;
    pass.large_list.at[large_header + atomicAdd(pass.large_list.at[0], 3u) / 3u] = id;
    return true;
}

// Returns the first and the last pixel with its centre between two positions.
ivec4 pixels_between(vec2 low, vec2 high) {
    vec2 extent = vec2(pass.viewport.extent);
    return ivec4(ceil(clamp(low - 0.5, vec2(0.0), extent)), floor(clamp(high - 0.5, vec2(-1.0), extent - 1.0)));
}

int pixel_count(ivec4 box) { return max(box.z - box.x + 1, 0) * max(box.w - box.y + 1, 0); }

ivec2 next_pixel(ivec2 pixel, ivec4 box) { return pixel.x < box.z ? pixel + ivec2(1, 0) : ivec2(box.x, pixel.y + 1); }

float cross_of(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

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

void draw_disc(mat3x4 disc, vec2 recess, uint id) {
    vec2 centre = disc[0].xy / disc[0].w;
    float nearest = disc[0].w - length(vec2(disc[1].w, disc[2].w));
    vec2 across = disc[1].xy - centre * disc[1].w;
    vec2 down = disc[2].xy - centre * disc[2].w;
    vec2 reach = sqrt(across * across + down * down) / nearest;
    ivec4 box = pixels_between(centre - reach, centre + reach);
    if (nearest <= 0.0 || pixel_count(box) > most_pixels) {
        if (defer(id, true) || nearest <= 0.0) return;
        box = pixels_between(centre - 15.0, centre + 15.0);
    }
    ivec2 pixel = box.xy;
    for (int count = pixel_count(box); count > 0; --count, pixel = next_pixel(pixel, box)) {
        vec2 offset = vec2(pixel) + 0.5 - centre;
        vec2 u = across - offset * disc[1].w;
        vec2 v = down - offset * disc[2].w;
        vec2 place = vec2(cross_of(offset, v), cross_of(u, offset)) * (disc[0].w / cross_of(u, v));
        keep_within_disc(pixel, place, disc[0].zw + place.x * disc[1].zw + place.y * disc[2].zw, recess, id);
    }
}

// Where discs are smaller than pixels, one in `stride` stands for the others, and grows by their area. Each sample
// takes another of them.
void draw_points(SoftwareMeshlet meshlet, mat4 clip, uint first_id) {
    vec4 stretch = stretch_of(clip);
    vec4 middle = clip * vec4(meshlet.centre, 1.0);
    vec2 half_extent = 0.5 * vec2(pass.viewport.extent);
    float pixels_per_unit = length(transpose(clip)[1].xyz - half_extent.y * transpose(clip)[3].xyz);
    float usual_pixels =
        drawn_share() * meshlet.disc_radius * pixels_per_unit / max(middle.w - stretch.w * meshlet.radius, 1e-30);
    uint stride = uint(clamp(square(pixel_radius / usual_pixels), 1.0, float(divide_up(meshlet.count, 8u))));
    float growth = drawn_share() * sqrt(float(stride));
    for (uint i = gl_LocalInvocationIndex * stride + subpixel.noise_index * 7919u % stride; i < meshlet.count;
         i += group_threads * stride) {
        CloudPoint point = meshlet.points.at[i];
        vec4 centre = clip * vec4(point.position, 1.0);
        float radius = growth * disc_radius(point.disc);
        if (centre.w + radius * stretch.w <= 0.0) continue;
        if (radius * pixels_per_unit > 1.25 * pixel_radius * centre.w) {
            draw_disc(disc_in_clip(clip, centre, point.disc, radius), rim_recess(stretch, radius), first_id + i);
        } else if (all(lessThan(abs(centre.xy / centre.w - half_extent), half_extent))) {
            keep_nearest(ivec2(centre.xy / centre.w), centre.z / centre.w, first_id + i);
        }
    }
}

bool may_be_seen(SoftwareMeshlet meshlet, mat4 clip) {
    mat4 rows = transpose(clip);
    vec2 extent = vec2(pass.viewport.extent);
    vec4 planes[6] = vec4[](rows[0], rows[1], rows[2], extent.x * rows[3] - rows[0], extent.y * rows[3] - rows[1],
                            rows[3] - rows[2]);
    bool is_within = true;
    [[unroll]] for (int i = 0; i < 6; ++i)
        is_within = is_within && dot(planes[i], vec4(meshlet.centre, 1.0)) >= -meshlet.radius * length(planes[i].xyz);
    return is_within;
}

void main() {
    uint number = group_number();
    if (number >= frame.scene.software_meshlet_count) return;
    Meshlet meshlet = frame.scene.meshlets.at[number];
    SoftwareMeshlet dense = frame.scene.software_meshlets.at[number];
    mat4 clip = clip_from_mesh(meshlet.instance);
    if (!may_be_seen(dense, clip)) return;
    if (!FROXEL_IS_NULL(dense.points)) {
        draw_points(dense, clip, number * meshlet_size);
        return;
    }
    Vec3s positions = frame.scene.instances.at[meshlet.instance].vertices.positions;
    bool is_two_sided = (frame.scene.materials.at[meshlet.material].flags & material_two_sided) != 0u;
    float winding = is_two_sided ? 0.0 : pass.viewport.winding * frame.scene.instances.at[meshlet.instance].handedness;
    for (uint i = gl_LocalInvocationIndex; i < dense.count; i += group_threads) {
        uint first = meshlet.first_index + 3u * i;
        draw_triangle(corner_of(clip, positions, first), corner_of(clip, positions, first + 1u),
                      corner_of(clip, positions, first + 2u), winding, number * meshlet_size + i);
    }
}
