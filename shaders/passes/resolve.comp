// Resolves the visibility buffer: shades the pixels whose material needs this shading variant.
#define PARAMETERS ShadingParameters
#include "shaders/picture_pass.glsl"
#include "shaders/shade.glsl"

void run(ivec2 pixel) {
    uint primitive = primitive_at(pixel);
    if (primitive == no_primitive || meshlet_of(primitive).variant != shading_variant) return;
    imageStore(color_target, pixel, shade(pixel, primitive).color);
}
