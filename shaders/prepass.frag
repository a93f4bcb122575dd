#include "shaders/fragment.glsl"

layout(constant_id = 0) const bool has_holes = false;

layout(location = 0) out vec4 normal_and_depth;

void main() {
    Grid grid = frame.lit.job.grid;
    vec3 normal = smooth_normal(face_normal(-world_line_of_sight(gl_FragCoord.xy)));
    if (has_holes && base_color_and_opacity().a < material.opacity_cutoff) discard;
    normal_and_depth = vec4(to_grid_space(grid, normal), dot(grid.forward, from_eye));
}
