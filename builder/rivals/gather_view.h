// The textbook method: a thread a cell builds the cell's view-space box and tests every light.
#include "builder/rivals/geometry.h"

FROXEL_METHOD_BEGIN

#ifdef FROXEL_HOST
constexpr MethodTraits traits{.summary = "A thread a cell tests every light against its view-space box",
                              .layout = ListLayout::strided,
                              .tests_every_pair = true,
                              .skips_cells = true};
#endif

FROXEL_FN Aabb box_of_cell(BinJob job, int cell) { return wanted_box(job, cell_at(job.grid, cell)); }
FROXEL_FN StoredBall ball_of_light(BinJob job, uint light) { return ball_of(job, light); }

#include "builder/rivals/gather.h"

FROXEL_METHOD_END
FROXEL_KERNEL
