// Fuzz as a linearly transformed cosine: Zeltner, Burley and Chiang, "Practical Multiple-Scattering Sheen Using
// Linearly Transformed Cosines" (2022). The coefficients are those of MaterialX's closed-form fits to their simulation.
#include "shaders/frame.glsl"

struct Fuzz {
    vec3 normal;
    vec3 toward_view;  // It lies in the surface's plane.
    float scale;
    float shear;
    float albedo;
};

float fuzz_albedo(float cosine, float r) {
    float width = r * (0.0206607 + 1.58491 * r) / (0.0379424 + r * (1.32227 + r));
    float peak = r * (-0.193854 + r * (-1.14885 + r * (1.7932 - 0.95943 * r * r))) / (0.046391 + r);
    float lift = r * (0.000654023 + r * (-0.0207818 + 0.119681 * r)) / (1.26264 + r * (r - 1.92021));
    return saturate(lift + exp(-0.5 * square((cosine - peak) / width)) / (width * sqrt(2.0 * pi)));
}

Fuzz make_fuzz(vec3 normal, vec3 view, float r) {
    float mu = clamp(dot(normal, view), 1e-4, 1.0);
    return Fuzz(normal, unit_or(view - mu * normal, vec3(0.0)),
                r * (2.58126 * mu + 0.813703 * r) / (1.0 + mu * (0.310327 * mu + 2.60994 * r)),
                sqrt(1.0 - mu) * (r - 1.0) * r * r * r / (2.54053e-5 + mu * (1.71228 - 1.71506 * r) + 1.34174 * r * r),
                fuzz_albedo(mu, r));
}

// Returns how the reflected light is spread over directions. It integrates to 1.
float fuzz_density(Fuzz fuzz, vec3 light) {
    float up = max(dot(light, fuzz.normal), 0.0);
    float along = dot(light, fuzz.toward_view);
    float aside_squared = max(1.0 - up * up - along * along, 0.0);
    float size_squared = square(fuzz.scale * along + fuzz.shear * up) + square(fuzz.scale) * aside_squared + up * up;
    return up / pi * square(fuzz.scale / max(size_squared, 1e-12));
}
