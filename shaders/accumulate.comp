// Adds a pass to the picture.
#include "shaders/frame.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    vec3 nits = pass.weight * texelFetch(color_target, pixel, 0).rgb;
    if (pass.sample_index != 0u || pass.first_light != 0u) nits += frame.radiance.at[pixel_index(pixel)].rgb;
    frame.radiance.at[pixel_index(pixel)] = vec4(nits, 1.0);
}
