// Makes lights that a caller left on the device fit to bin, a thread a light.
#include "shaders/shared/kernel.h"

FROXEL_BEGIN

FROXEL_CONST uint check_threads = 256u;

FROXEL_ARRAY(CheckedSpheres, LightSphere, 16)
FROXEL_ARRAY(CheckedCones, LightCone, 16)

struct CheckJob {
    Floats given_spheres;
    Floats given_cones;  // It is null if all lights are points.
    CheckedSpheres spheres;
    CheckedCones cones;
    Uints bad_light;  // This gets the complement of the first unsound light's index, or stays 0.
    vec3 origin;
    uint light_count;
};

// A light with a NaN is unsound too.
FROXEL_FN bool is_sound(LightSphere sphere, LightCone cone) {
    float size = dot(cone.direction, cone.direction);
    return dot(sphere.position, sphere.position) <= 3e22f && sphere.range >= 0.0f && abs(cone.cos_outer) <= 1.0f &&
           (cone.cos_outer == -1.0f || (size > 1e-30f && size < 1e30f));
}

FROXEL_FN LightCone unit_cone(LightCone cone) {
    cone.direction = cone.cos_outer == -1.0f ? vec3(0.0f) : normalize(cone.direction);
    return cone;
}

FROXEL_END

#ifndef FROXEL_HOST

#define Args CheckJob

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = check_threads;

FROXEL_DEVICE vec3 triple_at(Floats values, uint light) {
    return vec3(values.at[4u * light], values.at[4u * light + 1u], values.at[4u * light + 2u]);
}

FROXEL_DEVICE void run(CheckJob job) {
    uint light = block_index() * threads + thread_index();
    if (light >= job.light_count) return;
    LightSphere sphere;
    sphere.position = triple_at(job.given_spheres, light);
    sphere.range = job.given_spheres.at[4u * light + 3u];
    LightCone cone;
    cone.direction = FROXEL_IS_NULL(job.given_cones) ? vec3(0.0f) : triple_at(job.given_cones, light);
    cone.cos_outer = FROXEL_IS_NULL(job.given_cones) ? -1.0f : job.given_cones.at[4u * light + 3u];
    if (!is_sound(sphere, cone)) {
        atomicMax(job.bad_light.at[0], ~light);
        sphere.position = job.origin;
        sphere.range = 0.0f;
        cone.cos_outer = -1.0f;
    }
    sphere.position -= job.origin;
    sphere.range = min(sphere.range, unbounded_range);
    job.spheres.at[light] = sphere;
    if (!FROXEL_IS_NULL(job.given_cones)) job.cones.at[light] = unit_cone(cone);
}

FROXEL_METHOD_END
FROXEL_KERNEL

#endif
