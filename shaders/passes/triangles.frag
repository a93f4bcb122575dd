// Stores which triangle each pixel shows.
#include "shaders/fragment.glsl"

layout(location = 0) out uint triangle;

void main() {
    if (has_holes) {
        Point point = fragment_point();
        if (stored_inputs(point).geometry_opacity < material.opacity_cutoff) discard;
    }
    triangle = part_index * part_triangles + uint(gl_PrimitiveID);
}
