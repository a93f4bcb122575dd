// The colours of --debug.
#include "shaders/frame.glsl"

// Black for none, and then blue, green, yellow and red at 1, 8, 64 and 512.
vec3 occupancy_color(uint count) {
    const vec3 stops[4] = vec3[](vec3(0.1, 0.15, 0.7), vec3(0.1, 0.7, 0.4), vec3(0.95, 0.85, 0.1), vec3(0.9, 0.1, 0.1));
    float place = min(log2(float(max(count, 1u))) / 3.0, 2.999);
    return count == 0u ? vec3(0.0) : mix(stops[int(place)], stops[int(place) + 1], fract(place));
}

vec3 slice_color(ivec3 cell) {
    return (0.55 + 0.4 * cos(2.4 * float(cell.z) + vec3(0.0, 2.1, 4.2))) * ((cell.x + cell.y) % 2 == 0 ? 1.0 : 0.85);
}

// Where the point lies in its cell's view-space box, from 0 to 1 on each axis.
vec3 aabb_color(vec3 from_eye) {
    Grid grid = frame.lit.job.grid;
    Aabb box = frame.lit.aabbs.at[cell_index(grid, cell_of(grid, from_eye))];
    vec3 in_view = frame.view_space.from_grid * to_grid_space(grid, from_eye) + frame.view_space.eye;
    return (in_view - box.low) / (box.high - box.low);
}
