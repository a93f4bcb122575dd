// Shades each visible fragment. It interpolates the triangle as the resolve pass does, not through varyings: those
// start from corners that the rasteriser has snapped, which moves sharp highlights.
#define PARAMETERS ShadingParameters
#include "shaders/shade.glsl"

layout(early_fragment_tests) in;  // Otherwise the rare write of feedback would make hidden fragments run too.
layout(location = 0) flat in uint meshlet_index;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 transmittance;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint primitive = meshlet_index * meshlet_size + uint(gl_PrimitiveID);
    // Triangles in one plane all pass the depth test, but only one was stored.
    bool is_hidden = !is_transparent && primitive_at(pixel) != primitive;
    if (is_hidden) discard;
    if (is_hidden || gl_HelperInvocation) return;
    Shade shaded = shade(pixel, primitive);
    color = shaded.color;
    transmittance = shaded.transmittance;
}
