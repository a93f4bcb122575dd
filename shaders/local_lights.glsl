// Finds the lights of a point's cell, and sums what they give it.
#include "shaders/openpbr.glsl"
#include "shaders/shared/zbin.h"

layout(constant_id = 0) const uint lookup = lookup_lists;

// Lambert's formula: the irradiance vector of a polygon of unit luminance. Its corners wind anticlockwise as seen.
vec3 irradiance_vector(vec3 corners[4]) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        vec3 normal = cross(corners[(i + 1) % 4], corners[i]);
        float sine = length(normal);
        sum += normal * atan(sine, dot(corners[i], corners[(i + 1) % 4])) / max(sine, 1e-20);
    }
    return 0.5 * sum;
}

// Per unit of intensity along the rectangle's axis. Its highlight is a round one of the same size.
vec3 rectangle_light(Surface surface, vec3 to_light, vec3 axis, LightEmission emission) {
    vec3 right = normalize(cross(emission.half_up, axis)) * emission.half_width;
    vec3 up = emission.half_up;
    vec3 vector = irradiance_vector(vec3[](normalize(to_light - right - up), normalize(to_light + right - up),
                                           normalize(to_light + right + up), normalize(to_light - right + up)));
    float strength = length(vector);
    float radius = sqrt(strength / max(pi - strength, 1e-3));
    return reflected(surface, unit_or(vector, -axis), radius) * strength / (4.0 * emission.half_width * length(up));
}

vec3 local_light(Surface surface, vec3 position, uint index) {
    LightSphere sphere = frame.lit.job.spheres.at[index];
    vec3 to_light = sphere.position - position;
    float distance_squared = dot(to_light, to_light);
    float range_squared = sphere.range * sphere.range;
    if (distance_squared >= range_squared) return vec3(0.0);

    vec3 direction = to_light * inversesqrt(max(distance_squared, 1e-30));
    float window = square(1.0 - square(distance_squared / range_squared));
    LightEmission emission = frame.lit.emissions.at[index];
    if (!FROXEL_IS_NULL(frame.lit.job.cones)) {
        LightCone cone = frame.lit.job.cones.at[index];
        float within = -dot(direction, cone.direction) - cone.cos_outer;
        if (within <= 0.0) return vec3(0.0);
        if (emission.fade_scale > 0.0) {
            window *= square(saturate(within * emission.fade_scale));
        } else if (cone.cos_outer > -1.0) {
            // From afar, the polygon's terms cancel to rounding noise and a rectangle is as good as a point.
            vec2 half_size = vec2(emission.half_width, length(emission.half_up));
            if (half_size.x * half_size.y > 1e-4 * distance_squared) {
                return emission.intensity * window * rectangle_light(surface, to_light, cone.direction, emission);
            }
            window *= within;
        }
    }
    float least_distance = min(0.01 * sphere.range, frame.centimetre);
    return emission.intensity * (window / max(distance_squared, square(least_distance))) *
           reflected(surface, direction, 0.0);
}

bool in_this_pass(uint ordinal) { return ordinal - pass.first_light < pass.light_budget; }

vec3 zbin_lights(Surface surface, vec3 from_eye, out uint count) {
    BinJob job = frame.lit.job;
    ivec3 cell = cell_of(job.grid, from_eye);
    uint bin = zbin_start(job, zbin_of(job.grid, dot(job.grid.forward, from_eye)));
    uint mask = zbin_mask_start(job, cell_index(job.grid, ivec3(cell.xy, 0)));
    ZBin stretch = ZBin(job.indices.at[bin], job.indices.at[bin + 1u]);
    vec3 sum = vec3(0.0);
    count = 0u;
    // One flat loop, so that neighbouring pixels shade their next lights together.
    uint word = stretch.first / 32u - 1u;
    uint end_word = divide_up(stretch.end, 32u);
    for (uint bits = 0u;; bits &= bits - 1u, ++count) {
        while (bits == 0u && ++word < end_word) bits = job.indices.at[mask + word] & zbin_bits(stretch, word);
        if (bits == 0u) return sum;
        if (in_this_pass(count))
            sum += local_light(surface, from_eye + job.grid.eye, job.indices.at[word * 32u + uint(findLSB(bits))]);
    }
}

// This pass's share of the point's lights. `count` is how many all passes together must visit.
vec3 local_lights(Surface surface, vec3 from_eye, out uint count) {
    BinJob job = frame.lit.job;
    count = 0u;
    Shortfall shortfall = job.shortfall.at[0];
    if (shortfall.indices != 0u || shortfall.entries != 0u) return vec3(0.0);  // The host will do the frame again.
    if (lookup == lookup_zbin) return zbin_lights(surface, from_eye, count);

    Cell cell = lookup == lookup_all ? Cell(0u, 0u) : job.cells.at[cell_index(job.grid, cell_of(job.grid, from_eye))];
    bool takes_all = lookup == lookup_all || (job.cap != 0u && cell.count > job.cap);
    count = takes_all ? job.light_count : cell.count;
    vec3 sum = vec3(0.0);
    uint end = min(count, pass.first_light + pass.light_budget);
    for (uint i = pass.first_light; i < end; ++i) {
        sum += local_light(surface, from_eye + job.grid.eye, takes_all ? i : job.indices.at[cell.offset + i]);
    }
    return sum;
}
