// Light from the environment, by the split sum of Karis, "Real Shading in Unreal Engine 4" (2013).
#ifndef FROXEL_ENVIRONMENT_GLSL
#define FROXEL_ENVIRONMENT_GLSL
#include "shaders/frame.glsl"

// Returns atan(y, x) in turns, to 2e-6, by Hastings's polynomial. It is much cheaper than the built-in one.
float turns_to(float y, float x) {
    vec2 size = abs(vec2(x, y));
    float t = min(size.x, size.y) / max(max(size.x, size.y), 1e-20);
    float s = t * t;
    float turns = t * (0.999866 + s * (-0.3302995 + s * (0.180141 + s * (-0.085133 + s * 0.0208351)))) / (2.0 * pi);
    turns = size.y > size.x ? 0.25 - turns : turns;
    turns = x < 0.0 ? 0.5 - turns : turns;
    return y < 0.0 ? -turns : turns;
}

// The middle of the image lies toward -Z, and its top toward +Y.
vec2 environment_uv(vec3 direction) {
    vec3 local = frame.lighting.environment.from_world * direction;
    return vec2(0.5 + turns_to(local.x, -local.z), 2.0 * turns_to(length(local.xz), local.y));
}

// Returns the unblurred environment, averaged over about this angle.
vec4 sharp_environment(vec2 uv, float radians) {
    float texels = radians * float(textureSize(environment, 0).x) / (2.0 * pi);
    return textureLod(environment, uv, log2(max(texels, 1.0)));
}

vec3 environment_nits(vec3 direction, float roughness) {
    vec2 uv = environment_uv(direction);
    float level = frame.lighting.environment.roughest_level + log2(max(roughness, 1e-3)) / log2(roughness_per_level);
    vec3 nits = textureLod(blurred_environment, uv, level).rgb;
    if (level < 0.0) nits = mix(nits, sharp_environment(uv, 3.0 * roughness * roughness).rgb, saturate(-level));
    return frame.lighting.environment.scale * nits;
}

// Returns what lies behind everything, with its coverage.
vec4 background(vec3 direction, float radians) {
    if (pass.shows_environment == 0u) return vec4(0.0);
    vec4 found = sharp_environment(environment_uv(direction), radians);
    return vec4(frame.lighting.environment.scale * (found.rgb + found.a * frame.lighting.environment.sun), 1.0);
}

#endif
