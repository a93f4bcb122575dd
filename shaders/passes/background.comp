// Fills the pixels that show no surface.
#define PARAMETERS BackgroundParameters
#include "shaders/environment.glsl"
#include "shaders/picture_pass.glsl"

void run(ivec2 pixel) {
    if (imageLoad(visibility_buffer, pixel).r != no_primitive) return;
    vec3 direction = world_line_of_sight(sample_position(pixel));
    vec4 seen = vec4(0.0);
    if (frame.lighting.environment.background_roughness == 0.0) {
        seen = background(direction, distance(direction, world_line_of_sight(sample_position(pixel + ivec2(0, 1)))));
    } else if (pass.shows_environment != 0u) {
        seen = vec4(environment_nits(direction, frame.lighting.environment.background_roughness), 1.0);
    }
    imageStore(color_target, pixel, seen);
}
