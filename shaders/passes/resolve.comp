// Shades the pixels whose material needs this shader.
#include "shaders/picture_pass.glsl"
#include "shaders/shade.glsl"

void run(ivec2 pixel) {
    uint triangle = triangle_at(pixel);
    if (triangle == no_triangle || part_of(triangle).shader != shader_number) return;
    imageStore(color_target, pixel, shade(pixel, triangle).own);
}
