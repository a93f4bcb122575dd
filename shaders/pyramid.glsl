// The pyramid is a picture at ever lower resolution, for rough glass and then for bloom. See level_start.
#include "shaders/frame.glsl"

struct Level {
    int start;
    ivec2 size;
};

Level pyramid_level(int level) { return Level(level_start(frame.size, level), level_size(frame.size, level)); }

int texel_index(Level level, ivec2 texel) {
    texel = clamp(texel, ivec2(0), level.size - 1);
    return level.start + texel.y * level.size.x + texel.x;
}

// Samples bilinearly, at a position in that level's texels.
vec4 sample_level(Level level, vec2 position) {
    ivec2 low = ivec2(floor(position - 0.5));
    vec2 share = position - 0.5 - vec2(low);
    vec4 rows[2];
    for (int y = 0; y < 2; ++y) {
        rows[y] = mix(pass.pyramid.at[texel_index(level, low + ivec2(0, y))],
                      pass.pyramid.at[texel_index(level, low + ivec2(1, y))], share.x);
    }
    return mix(rows[0], rows[1], share.y);
}

// Samples with a quadratic B-spline, which hides the texels of a level that is magnified.
vec4 sample_smoothly(Level level, vec2 position) {
    ivec2 middle = ivec2(floor(position));
    vec2 share = position - vec2(middle);
    vec2 weights[3] = vec2[](0.5 * (1.0 - share) * (1.0 - share), 0.5 + share * (1.0 - share), 0.5 * share * share);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 step = ivec2(i % 3, i / 3);
        sum += weights[step.x].x * weights[step.y].y * pass.pyramid.at[texel_index(level, middle + step - 1)];
    }
    return sum;
}

// Samples at a position in the picture, blurred over about 2^level pixels.
vec4 sample_pyramid(vec2 position, float level) {
    level = clamp(level, 0.0, float(last_level(frame.size)));
    int finer = int(level);
    vec4 sharp = finer == 0 ? sample_level(pyramid_level(0), position)
                            : sample_smoothly(pyramid_level(finer), position / float(1 << finer));
    if (level == float(finer)) return sharp;
    return mix(sharp, sample_smoothly(pyramid_level(finer + 1), position / float(2 << finer)), fract(level));
}
