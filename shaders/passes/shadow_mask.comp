// Stores each pixel's depth and normal, and how much it sees of each light that casts shadows. For visible cells, it
// also adds the pixel to its cell's depths.
#define PARAMETERS ShadowMaskParameters
#include "shaders/add_surface.glsl"
#include "shaders/light_lists.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/shadows.glsl"
#include "shaders/visible_point.glsl"

bool is_in_beam(vec3 position, uint light) {
    if (!reaches(light, vec4(position, 0.0))) return false;
    if (FROXEL_IS_NULL(frame.lights.job.cones)) return true;
    LightCone cone = frame.lights.job.cones.at[light];
    vec3 from_light = position - frame.lights.job.spheres.at[light].position;
    return dot(from_light, cone.direction) >= (cone.cos_outer - 1e-3) * length(from_light);
}

void run(ivec2 pixel) {
    uint primitive = primitive_at(pixel);
    if (primitive == no_primitive) {
        imageStore(depth_target, pixel, vec4(no_depth));
        imageStore(normal_target, pixel, vec4(0.0));
        return;
    }
    Grid grid = frame.lights.job.grid;
    Point point = visible_point(pixel, primitive);
    imageStore(depth_target, pixel, vec4(dot(grid.forward, point.attributes.from_eye)));
    imageStore(normal_target, pixel, vec4(to_grid_space(grid, smooth_normal(point)), 0.0));
    if (pass.finds_depths != 0u) add_surface(grid, frame.lights.job.depths, point.attributes.from_eye);

    Shadowed shadowed = shadowed_at(point, pixel);
    uint word = packUnorm4x8(vec4(sun_visibility(shadowed), 0.0, 0.0, 0.0));
    uint caster = 0u;
    for (; has_casters && caster < frame.maps.caster_count; ++caster) {
        if (caster % 4u == 3u) {
            pass.shadow_mask.at[shadow_mask_word(pixel, caster)] = word;
            word = 0u;
        }
        bool is_lit = is_in_beam(shadowed.from_eye + grid.eye, frame.maps.casters[caster].light);
        word |= uint(255.0 * (is_lit ? caster_visibility(shadowed, caster, true) : 1.0) + 0.5)
                << (caster + 1u) % 4u * 8u;
    }
    pass.shadow_mask.at[shadow_mask_word(pixel, caster)] = word;
}
