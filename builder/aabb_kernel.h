// Builds the AABB of every froxel, a thread a cell.
#include "shaders/shared/aabb.h"
#include "shaders/shared/kernel.h"

FROXEL_BEGIN

FROXEL_CONST uint aabb_threads = 256u;

struct AabbJob {
    Aabbs aabbs;
    Grid grid;
    AabbSpace space;
};

FROXEL_END

#ifndef FROXEL_HOST

#define Args AabbJob

FROXEL_METHOD_BEGIN

FROXEL_CONST uint threads = aabb_threads;

FROXEL_DEVICE void run(AabbJob job) {
    uint cell = block_index() * threads + thread_index();
    if (cell < cell_count(job.grid)) job.aabbs.at[cell] = cell_aabb(job.grid, job.space, int(cell));
}

FROXEL_METHOD_END
FROXEL_KERNEL

#endif
