// Lets a shader widen the depths of cells to hold the points that it shows. Each range must start as (huge, -huge).
#ifndef FROXEL_ADD_SURFACE_GLSL
#define FROXEL_ADD_SURFACE_GLSL
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#include "shaders/shared/cell_depths.h"

// The point is its offset from the eye, as for cell_of. The lanes that share a cell send it one range.
void add_surface(Grid grid, DepthRanges depths, vec3 from_eye) {
    vec3 point = to_grid_space(grid, from_eye);
    CellBox box = cells_about(grid, point);
    if (box.first != box.last) {
        widen_box(grid, depths, box, point.z);
        return;
    }
    int cell = cell_index(grid, box.first);
    for (bool is_waiting = true; is_waiting;) {
        if (cell == subgroupBroadcastFirst(cell)) {
            vec2 range = vec2(subgroupMin(point.z), subgroupMax(point.z));
            if (subgroupElect()) widen_depths(depths, cell, range.x, range.y);
            is_waiting = false;
        }
    }
}

#endif
