// The GGX distribution and the Fresnel terms, for the BRDF and for its albedo table.
#ifndef FROXEL_MICROFACET_GLSL
#define FROXEL_MICROFACET_GLSL
#include "shaders/frame.glsl"

const float least_alpha = 1e-3;
const float largest_contrast = 0.9;  // (ior - 1) / (ior + 1), the square root of the reflectance head on.

float ggx_distribution(float alpha_squared, float cosine, float sine_squared) {
    return alpha_squared / (pi * square(sine_squared + alpha_squared * cosine * cosine));
}

// Smith's masking G1, over twice the cosine.
float smith_visibility(float alpha_squared, float cosine) {
    return 1.0 / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha_squared)));
}

float ior_of(float contrast) { return (1.0 + contrast) / (1.0 - contrast); }

float dielectric_fresnel(float cosine, float ior) {
    float g = sqrt(ior * ior - 1.0 + cosine * cosine) + 1e-9;
    float both = cosine * (g + cosine) - 1.0;
    return 0.5 * square((g - cosine) / (g + cosine)) * (1.0 + square(both / (cosine * (g - cosine) + 1.0)));
}

// The two terms of the F82-tint model that depend on the angle: (1 - mu)^5 and mu (1 - mu)^6.
vec2 f82_terms(float cosine) {
    float fifth = square(square(1.0 - cosine)) * (1.0 - cosine);
    return vec2(fifth, fifth * (1.0 - cosine) * cosine);
}

#endif
