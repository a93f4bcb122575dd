// Tells the host what the pixel at pass.view.corner shows.
#include "shaders/visible_point.glsl"

layout(local_size_x = tile_threads) in;

#define probe frame.feedback.at[0].probe

// The threads look at a row of pixels, and the first one answers. If all had the same pixel, lavapipe would hoist the
// loads of a triangle's vertices out of their branch, and follow a cloud's null pointers.
void main() {
    ivec2 pixel = pass.view.corner + ivec2(gl_LocalInvocationIndex, 0);
    if (!is_in_picture(pixel) || triangle_at(pixel) == no_triangle) return;
    Point point = visible_point(pixel, triangle_at(pixel));
    if (gl_LocalInvocationIndex != 0u) return;
    BinJob job = frame.lit.job;
    ivec3 place = cell_of(job.grid, point.attributes.from_eye);
    probe.has_surface = 1u;
    probe.material_index = point.part.material;
    probe.from_eye = point.attributes.from_eye;
    probe.normal = point.face_normal;
    probe.cell = place;
    Shortfall shortfall = job.shortfall.at[0];
    if (lookup != lookup_lists || shortfall.indices != 0u || shortfall.entries != 0u) return;
    Cell cell = job.cells.at[cell_index(job.grid, place)];
    probe.listed = cell.count;
    uint stored = job.cap == 0u ? cell.count : min(cell.count, job.cap);
    for (uint i = 0u; i < probed_lights; ++i) probe.lights[i] = i < stored ? job.indices.at[cell.offset + i] : ~0u;
}
