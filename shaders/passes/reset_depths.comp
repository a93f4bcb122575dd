// A thread empties the depths of one cell, except for those at which something transparent may lie.
#define PARAMETERS ResetDepthsParameters
#include "shaders/frame.glsl"

layout(local_size_x = group_threads) in;

void main() {
    Grid grid = frame.lights.job.grid;
    uint cell = group_number() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    if (cell >= cell_count(grid)) return;
    ivec3 place = cell_at(grid, int(cell));
    DepthRange range = DepthRange(no_depth, -no_depth);
    for (uint i = 0u; i < pass.box_count; ++i) {
        TransparentBox box = pass.boxes.at[i];
        if (clamp(place, box.cells.first, box.cells.last) == place)
            range = DepthRange(min(range.nearest, box.depths.nearest), max(range.farthest, box.depths.farthest));
    }
    frame.lights.job.depths.at[cell] = range;
}
