// Fills the pixels that show no surface.
#include "shaders/environment.glsl"
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    if (imageLoad(triangle_target, pixel).r != no_triangle) return;
    vec3 direction = world_line_of_sight(sample_position(pixel));
    float radians = distance(direction, world_line_of_sight(sample_position(pixel + ivec2(0, 1))));
    vec4 seen = background(direction, radians);
    if (frame.background_roughness > 0.0) seen.rgb = seen.a * environment_nits(direction, frame.background_roughness);
    imageStore(color_target, pixel, seen);
}
