// Moves every light to where it is at one moment. Each thread moves one light.
#include "shaders/shared/kernel.h"
#include "shaders/shared/motion.h"

FROXEL_BEGIN

FROXEL_CONST uint motion_threads = 256u;

FROXEL_ARRAY(MovedSpheres, LightSphere, 16)

struct MotionJob {
    LightSpheres at_rest;
    MovedSpheres moved;
    Movement movement;
    uint light_count;
};

FROXEL_END

#ifndef FROXEL_HOST

#define Args MotionJob

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = motion_threads;

FROXEL_DEVICE void run(MotionJob job) {
    uint light = block_index() * threads + thread_index();
    if (light >= job.light_count) return;
    LightSphere sphere = job.at_rest.at[light];
    sphere.position += offset_of(job.movement, sphere, light);
    job.moved.at[light] = sphere;
}

FROXEL_METHOD_END
FROXEL_KERNEL

#endif
