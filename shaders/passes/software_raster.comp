// A group draws one meshlet. What is too large for a thread goes on a list, for large_primitives.vert.
#define PARAMETERS SoftwareRasterParameters
#include "shaders/software_raster.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

bool may_be_seen(SoftwareMeshlet meshlet, mat4 clip) {
    mat4 rows = transpose(clip);
    vec2 extent = vec2(pass.viewport.extent);
    vec4 planes[6] = vec4[](rows[0], rows[1], rows[2], extent.x * rows[3] - rows[0], extent.y * rows[3] - rows[1],
                            rows[3] - rows[2]);
    bool is_within = true;
    [[unroll]] for (int i = 0; i < 6; ++i)
        is_within = is_within && dot(planes[i], vec4(meshlet.centre, 1.0)) >= -meshlet.radius * length(planes[i].xyz);
    return is_within;
}

void main() {
    uint number = group_number();
    if (number >= frame.scene.software_meshlet_count) return;
    Meshlet meshlet = frame.scene.meshlets.at[number];
    SoftwareMeshlet software = frame.scene.software_meshlets.at[number];
    mat4 clip = clip_from_mesh(meshlet.instance);
    if (may_be_seen(software, clip))
        BY_KIND(software.kind, draw(meshlet, software, clip, number * meshlet_size, gl_LocalInvocationIndex));
}
