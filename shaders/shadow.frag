// Only for materials with holes. A blended one casts a shadow where it is more than half opaque.
#include "shaders/fragment.glsl"

void main() {
    if (base_color_and_opacity().a < (has_flag(material_blended) ? 0.5 : material.opacity_cutoff)) discard;
}
