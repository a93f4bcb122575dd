// Computes the colours of --debug.
#define PARAMETERS DebugParameters
#include "shaders/light_lists.glsl"
#include "shaders/material.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/shadows.glsl"
#include "shaders/visible_point.glsl"

uint lights_listed(vec3 from_eye) {
    LightWalk walk = start_walk(from_eye, 0u, 0u);
    while (next_window(walk, 0u, 0u)) continue;
    return walk.count;
}

// A capped list is greyer the fuller it is, and red past the cap.
vec3 overflow_color(vec3 from_eye) {
    BinJob job = frame.lights.job;
    if (lookup != lookup_lists || job.cap == 0u) return vec3(0.15);
    uint count = job.cells.at[cell_index(job.grid, cell_of(job.grid, from_eye))].count;
    return count > job.cap ? vec3(0.9, 0.1, 0.1) : vec3(0.15 + 0.6 * float(count) / float(job.cap));
}

vec3 slice_color(ivec3 cell) {
    return (0.55 + 0.4 * cos(2.4 * float(cell.z) + vec3(0.0, 2.1, 4.2))) * ((cell.x + cell.y) % 2 == 0 ? 1.0 : 0.85);
}

// Returns where the point lies in its cell's view-space box, from 0 to 1 on each axis.
vec3 aabb_color(vec3 from_eye) {
    Grid grid = frame.lights.job.grid;
    Aabb box = frame.lights.aabbs.at[cell_index(grid, cell_of(grid, from_eye))];
    vec3 in_view = pass.view_space.from_grid * to_grid_space(grid, from_eye) + pass.view_space.eye;
    return (in_view - box.low) / (box.high - box.low);
}

// Returns the sun's visibility, or with no sun the least of the casters'.
float visibility_at(Point point, ivec2 pixel) {
    if (frame.maps.sun.cascade_count != 0u)
        return dot(smooth_normal(point), frame.lighting.distant_lights[0].toward) > 0.0 ? masked_visibility(pixel, 0u)
                                                                                        : 0.0;
    float least = 1.0;
    for (uint caster = 0u; caster < frame.maps.caster_count; ++caster)
        least = min(least, masked_visibility(pixel, 1u + caster));
    return least;
}

vec3 debug_color(ivec2 pixel, uint primitive) {
    Point point = visible_point(pixel, primitive);
    vec3 from_eye = point.attributes.from_eye;
    MaterialInputs inputs = inputs_at(point);
    switch (pass.debug_view) {
        case debug_occupancy: return occupancy_color(lights_listed(from_eye));
        case debug_overflow: return overflow_color(from_eye);
        case debug_slices: return slice_color(cell_of(frame.lights.job.grid, from_eye));
        case debug_aabbs: return aabb_color(from_eye);
        case debug_shadow: return vec3(visibility_at(point, pixel));
        case debug_ao: return vec3(FROXEL_IS_NULL(pass.occlusion) ? 1.0 : pass.occlusion.at[pixel_index(pixel)]);
        case debug_base_color: return encode_srgb(inputs.base_color);
        case debug_roughness: return vec3(inputs.specular_roughness);
        case debug_metalness: return vec3(inputs.base_metalness);
        case debug_emission: return inputs.emission_luminance * inputs.emission_color;
        case debug_opacity: return vec3(opacity_of(point, inputs));
        default: return 0.5 + 0.5 * inputs.geometry_normal;
    }
}

void run(ivec2 pixel) {
    uint primitive = primitive_at(pixel);
    bool shows_visibility = pass.debug_view == debug_shadow || pass.debug_view == debug_ao;
    imageStore(
        color_target, pixel,
        primitive == no_primitive ? vec4(vec3(shows_visibility), 0.0) : vec4(debug_color(pixel, primitive), 1.0));
}
