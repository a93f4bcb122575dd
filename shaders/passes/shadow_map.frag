// Cuts holes in a shadow map. A transparent material casts a shadow where it stops more than half of the light.
#include "shaders/fragment.glsl"

void main() {
    Point point = fragment_point();
    MaterialInputs inputs = stored_inputs(point);
    float opacity = opacity_of(point, inputs);
    if (opacity * (1.0 - inputs.transmission_weight * (1.0 - inputs.base_metalness)) < 0.5) discard;
}
