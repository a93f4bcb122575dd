// Blends the next coarser level of the pyramid into level pass.level: Jimenez, "Next Generation Post Processing in Call
// of Duty: Advanced Warfare" (2014).
#define PARAMETERS PyramidParameters
#include "shaders/picture_pass.glsl"
#include "shaders/pyramid.glsl"

const float wider_share = 0.7;

void run(ivec2 texel) {
    Level level = pyramid_level(pass.level);
    if (any(greaterThanEqual(texel, level.size))) return;
    vec4 wider = sample_smoothly(pyramid_level(pass.level + 1), 0.5 * (vec2(texel) + 0.5));
    int index = texel_index(level, texel);
    pass.pyramid.at[index] = mix(pass.pyramid.at[index], wider, wider_share);
}
