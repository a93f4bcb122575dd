// Ambient light: an even sky over an even ground.
#include "shaders/frame.glsl"

// As seen through a lobe whose width runs from 0, a mirror's, to 1, a diffuse surface's.
vec3 sky_nits(vec3 direction, float width) {
    return mix(frame.ground_nits, frame.sky_nits,
               saturate(0.5 + 0.5 * dot(direction, frame.up) / mix(0.3, 1.0, width)));
}
