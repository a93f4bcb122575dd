// Stores each pixel's depth and normal, and how much it sees of each light that casts shadows. For visible cells, it
// also adds the pixel to its cell's depths.
#include "shaders/add_surface.glsl"
#include "shaders/light_lists.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/shadows.glsl"
#include "shaders/visible_point.glsl"

bool is_in_beam(vec3 position, uint light) {
    if (!reaches(light, vec4(position, 0.0))) return false;
    if (FROXEL_IS_NULL(frame.lit.job.cones)) return true;
    LightCone cone = frame.lit.job.cones.at[light];
    vec3 from_light = position - frame.lit.job.spheres.at[light].position;
    return dot(from_light, cone.direction) >= (cone.cos_outer - 1e-3) * length(from_light);
}

void run(ivec2 pixel) {
    uint triangle = triangle_at(pixel);
    if (triangle == no_triangle) {
        imageStore(depth_target, pixel, vec4(no_depth));
        imageStore(normal_target, pixel, vec4(0.0));
        return;
    }
    Grid grid = frame.lit.job.grid;
    Point point = visible_point(pixel, triangle);
    imageStore(depth_target, pixel, vec4(dot(grid.forward, point.attributes.from_eye)));
    imageStore(normal_target, pixel, vec4(to_grid_space(grid, smooth_normal(point)), 0.0));
    if (frame.finds_depths != 0u) add_surface(grid, frame.lit.job.depths, point.attributes.from_eye);

    Shadowed shadowed = shadowed_at(point, pixel);
    uint word = packUnorm4x8(vec4(sun_visibility(shadowed), 0.0, 0.0, 0.0));
    uint lamp = 0u;
    for (; has_lamps && lamp < frame.lamp_count; ++lamp) {
        if (lamp % 4u == 3u) {
            frame.visibility.at[visibility_word(pixel, lamp)] = word;
            word = 0u;
        }
        bool is_lit = is_in_beam(shadowed.from_eye + grid.eye, frame.lamps[lamp].light);
        word |= uint(255.0 * (is_lit ? lamp_visibility(shadowed, lamp, true) : 1.0) + 0.5) << (lamp + 1u) % 4u * 8u;
    }
    frame.visibility.at[visibility_word(pixel, lamp)] = word;
}
