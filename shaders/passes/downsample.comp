// Makes one level of the pyramid from the level before it. Bloom's first level is made from the light that is too
// bright for the display instead.
#define PARAMETERS DownsampleParameters
#include "shaders/glow.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/pyramid.glsl"

const float brightest_bloom = 64.0;  // It is in whites. A bare filament would otherwise flood the picture.

vec4 source(int index) {
    if (FROXEL_IS_NULL(pass.source.nits)) return pass.pyramid.at[index];
    vec3 color = max(glowing_picture(index).rgb, 0.0) * exposure();
    float peak = largest(color);
    return vec4(color * clamp(peak - 1.0, 0.0, brightest_bloom) / max(peak, 1.0), 0.0);
}

void run(ivec2 texel) {
    Level from = pyramid_level(pass.level - 1);
    Level to = pyramid_level(pass.level);
    if (any(greaterThanEqual(texel, to.size))) return;
    const vec4 tent = vec4(1.0, 3.0, 3.0, 1.0) / 8.0;
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 16; ++i)
        sum += tent[i % 4] * tent[i / 4] * source(texel_index(from, 2 * texel + ivec2(i % 4, i / 4) - 1));
    pass.pyramid.at[texel_index(to, texel)] = sum;
}
