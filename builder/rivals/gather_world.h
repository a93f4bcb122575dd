// As gather-view, with boxes aligned to the world's axes, built from each cell's four corner rays.
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

#ifdef FROXEL_HOST
constexpr MethodTraits traits{.summary = "A thread a cell tests every light against its world-space box",
                              .layout = ListLayout::strided,
                              .tests_every_pair = true,
                              .skips_cells = true};
#endif

FROXEL_FN Aabb box_of_cell(BinJob job, int cell) {
    Grid grid = job.grid;
    Span depth = wanted_depths(job, cell_at(grid, cell));
    return aabb_between(grid, AabbSpace(mat3(grid.right, grid.down, grid.forward), vec3(0.0f)), cell_at(grid, cell),
                        depth.low, depth.high);
}

FROXEL_FN StoredBall ball_of_light(BinJob job, uint light) {
    job.grid.right = vec3(1.0f, 0.0f, 0.0f);
    job.grid.down = vec3(0.0f, 1.0f, 0.0f);
    job.grid.forward = vec3(0.0f, 0.0f, 1.0f);
    return ball_of(job, light);
}

#include "builder/rivals/gather.h"

FROXEL_METHOD_END
FROXEL_KERNEL
