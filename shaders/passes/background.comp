// Fills the pixels that show no surface.
#include "shaders/environment.glsl"
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    if (imageLoad(triangle_target, pixel).r != no_triangle) return;
    vec3 direction = world_line_of_sight(sample_position(pixel));
    vec4 seen = vec4(0.0);
    if (frame.background_roughness == 0.0) {
        seen = background(direction, distance(direction, world_line_of_sight(sample_position(pixel + ivec2(0, 1)))));
    } else if (shows_background()) {
        seen = vec4(environment_nits(direction, frame.background_roughness), 1.0);
    }
    imageStore(color_target, pixel, seen);
}
