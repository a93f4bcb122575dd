// Tells the host what the pixel at pass.pixel shows.
#define PARAMETERS ProbeParameters
#include "shaders/visible_point.glsl"

layout(local_size_x = tile_threads) in;

#define probe frame.feedback.at[0].probe

// The threads look at a row of pixels, and the first one answers. If all had the same pixel, lavapipe would hoist the
// loads of a triangle's vertices out of their branch, and follow a cloud's null pointers.
void main() {
    ivec2 pixel = pass.pixel + ivec2(gl_LocalInvocationIndex, 0);
    if (!is_in_picture(pixel) || primitive_at(pixel) == no_primitive) return;
    Point point = visible_point(pixel, primitive_at(pixel));
    if (gl_LocalInvocationIndex != 0u) return;
    BinJob job = frame.lights.job;
    ivec3 place = cell_of(job.grid, point.attributes.from_eye);
    probe.has_surface = 1u;
    probe.material_index = point.meshlet.material;
    probe.from_eye = point.attributes.from_eye;
    probe.normal = point.face_normal;
    probe.cell = place;
    if (lookup != lookup_lists || lists_fell_short()) return;
    Cell cell = job.cells.at[cell_index(job.grid, place)];
    probe.listed = cell.count;
    uint stored = job.cap == 0u ? cell.count : min(cell.count, job.cap);
    for (uint i = 0u; i < probed_lights; ++i) probe.lights[i] = i < stored ? job.indices.at[cell.offset + i] : ~0u;
}
