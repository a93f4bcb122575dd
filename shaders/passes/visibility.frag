// Stores the id of the triangle that each pixel shows.
#include "shaders/fragment.glsl"

layout(location = 0) out uint primitive;

void main() {
    if (has_holes) {
        Point point = fragment_point();
        if (stored_inputs(point).geometry_opacity < material.opacity_cutoff) discard;
    }
    primitive = meshlet_index * meshlet_size + uint(gl_PrimitiveID);
}
