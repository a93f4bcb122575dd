// Sums the light that the lamps in a point's cell give it.
#include "shaders/light_lists.glsl"
#include "shaders/rectangle.glsl"
#include "shaders/shadows.glsl"

// The light must be in range. It falls off with the inverse square of distance, and fades smoothly to 0 at its range.
vec3 local_light(Surface surface, vec3 position, uint index, Shadowed shadowed, ivec2 pixel) {
    LightSphere sphere = frame.lights.job.spheres.at[index];
    vec3 to_light = sphere.position - position;
    float distance_squared = dot(to_light, to_light);
    float per_distance = inversesqrt(max(distance_squared, 1e-20));
    vec3 direction = to_light * per_distance;
    float attenuation = square(1.0 - square(distance_squared / square(sphere.range)));
    float falloff = 1.0 / max(distance_squared, square(min(0.01 * sphere.range, frame.lighting.centimetre)));

    LightEmission emission = frame.lights.emissions.at[index];
    Rectangle rectangle;
    bool has_area = false;
    if (has_cones) {
        LightCone cone = frame.lights.job.cones.at[index];
        float within = -dot(direction, cone.direction) - cone.cos_outer;
        if (within <= 0.0 && cone.cos_outer > -1.0) return vec3(0.0);
        if (emission.fade_scale > 0.0) {
            attenuation *= square(saturate(within * emission.fade_scale));
        } else if (has_rectangles && cone.cos_outer > -1.0) {
            // From afar, the polygon's terms cancel to rounding noise and a rectangle is as good as a point.
            float area = 4.0 * emission.half_width * length(emission.half_up);
            has_area = area > 1e-4 * distance_squared;
            falloff = has_area ? 1.0 / area : falloff * within;
            vec3 right = unit_or(cross(emission.half_up, cone.direction), vec3(0.0)) * emission.half_width;
            rectangle = Rectangle(to_light, right, emission.half_up);
        }
    }
    if (!has_area && !can_see(surface, direction)) return vec3(0.0);

    uint caster = has_casters ? caster_of(index) : no_caster;
    if (caster != no_caster) {
        attenuation *=
            is_transparent ? caster_visibility(shadowed, caster, false) : masked_visibility(pixel, 1u + caster);
        if (attenuation == 0.0) return vec3(0.0);
    }
    float illuminance = 1.0;
    Incidence light = has_area ? rectangle_incidence(surface, rectangle, illuminance)
                               : point_incidence(surface, direction,
                                                 lamp_radius(frame.lighting.lamp_size, sphere.range) * per_distance);
    return emission.intensity * (attenuation * falloff * illuminance) * reflected(surface, light);
}

// Two passes may differ on where a grazing ray meets its triangle. The host then does the frame again, with all cells.
void check_depths(vec3 from_eye) {
    BinJob job = frame.lights.job;
    if (FROXEL_IS_NULL(job.depths)) return;
    DepthRange range = job.depths.at[cell_index(job.grid, cell_of(job.grid, from_eye))];
    if (!covers(job.grid, range, to_grid_space(job.grid, from_eye))) frame.feedback.at[0].missed_depths = 1u;
}

// Returns what this batch of the point's lights gives.
vec3 local_lights(Surface surface, Shadowed point, ivec2 pixel) {
    if (lookup == lookup_lists) check_depths(point.from_eye);
    vec3 sum = vec3(0.0);
    LightWalk walk = start_walk(point.from_eye, pass.first_light, pass.light_budget);
    while (next_window(walk, pass.first_light, pass.light_budget)) {
        while (walk.marks != 0u) sum += local_light(surface, walk.position, take_marked(walk), point, pixel);
    }
    if (lookup != lookup_all && pass.first_light == 0u && walk.count > pass.light_budget &&
        walk.count > frame.feedback.at[0].longest_list) {
        atomicMax(frame.feedback.at[0].longest_list, walk.count);
    }
    return sum;
}
