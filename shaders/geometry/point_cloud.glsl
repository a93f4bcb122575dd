// Point clouds, whose points are drawn as discs; see kinds.glsl.
#include "shaders/shared/cloud.h"
#ifdef SOFTWARE_RASTER

const float pixel_radius = 0.56;  // A disc of this radius has a pixel's area.
// A disc bulges toward the eye by this share of its radius. Where discs overlap, each pixel then shows the closest
// point.
const float bulge = 0.75;

// Returns the most that each coordinate changes over a unit of the mesh.
vec4 stretch_of(mat4 clip) { return sqrt(clip[0] * clip[0] + clip[1] * clip[1] + clip[2] * clip[2]); }

// Discs are drawn smaller in a depth map, which can do with a few holes.
float drawn_share() { return pass.viewport.winding == 0.0 ? 0.8 : 1.0; }

// Returns a disc's centre, and two radii at right angles.
mat3x4 disc_in_clip(mat4 clip, vec4 centre, uint disc, float radius) {
    vec3 normal = disc_normal(disc);  // Its z is not negative.
    vec2 bent = normal.xy / (1.0 + normal.z);
    vec3 first = vec3(1.0, 0.0, 0.0) - normal.x * vec3(bent, 1.0);
    vec3 second = vec3(0.0, 1.0, 0.0) - normal.y * vec3(bent, 1.0);
    return mat3x4(centre, mat3x4(clip) * (radius * first), mat3x4(clip) * (radius * second));
}

// Returns how z and w change from a disc's centre to its rim, besides its slope.
vec2 rim_recess(vec4 stretch, float radius) { return bulge * radius * vec2(-stretch.z, stretch.w); }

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
void cloud_draw(Meshlet meshlet, SoftwareMeshlet software, mat4 clip, uint first_id, uint thread) {
    vec4 stretch = stretch_of(clip);
    vec4 middle = clip * vec4(software.centre, 1.0);
    vec2 half_extent = 0.5 * vec2(pass.viewport.extent);
    float pixels_per_unit = length(transpose(clip)[1].xyz - half_extent.y * transpose(clip)[3].xyz);
    float usual_pixels = drawn_share() * software.primitive_radius * pixels_per_unit /
                         max(middle.w - stretch.w * software.radius, 1e-30);
    uint stride = uint(clamp(square(pixel_radius / usual_pixels), 1.0, float(divide_up(software.count, 8u))));
    float growth = drawn_share() * sqrt(float(stride));
    for (uint i = thread * stride + subpixel.noise_index * 7919u % stride; i < software.count;
         i += group_threads * stride) {
        CloudPoint point = CloudPoints(software.primitives).at[i];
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

LargeCorner cloud_large_corner(Meshlet meshlet, SoftwareMeshlet software, mat4 clip, uint primitive, uint corner) {
    CloudPoint point = CloudPoints(software.primitives).at[primitive];
    float radius = drawn_share() * disc_radius(point.disc);
    vec2 place = corner == 0u ? vec2(2.0, 0.0) : vec2(-1.0, corner == 1u ? sqrt(3.0) : -sqrt(3.0));
    vec4 position = disc_in_clip(clip, clip * vec4(point.position, 1.0), point.disc, radius) * vec3(1.0, place);
    return LargeCorner(position, place, rim_recess(stretch_of(clip), radius));
}

#else

// The point is where the pixel's ray meets the disc's plane, but no farther from the disc than it or the pixel is wide.
Point cloud_point(ivec2 pixel, uint primitive, SoftwareMeshlet software) {
    Meshlet meshlet = meshlet_of(primitive);
    CloudPoint disc = CloudPoints(software.primitives).at[primitive % meshlet_size];
    DrawnInstance instance = frame.scene.instances.at[meshlet.instance];
    vec3 centre = instance.world_from_mesh * disc.position + instance.from_eye;
    vec3 normal = unit_or(instance.normal_from_mesh * disc_normal(disc.disc), vec3(0.0, 1.0, 0.0));
    float radius = disc_radius(disc.disc) * length(instance.world_from_mesh[0]);
    vec2 position = sample_position(pixel);
    float depth = dot(frame.lights.job.grid.forward, centre);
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

#endif
