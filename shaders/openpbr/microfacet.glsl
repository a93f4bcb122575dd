// The GGX lobe and the Fresnel terms, for the BSDF and for its albedo table.
#include "shaders/frame.glsl"

const float least_alpha = 1e-4;
const float largest_contrast = 0.99;  // A contrast is (ior - 1) / (ior + 1), the root of the reflectance head on.

float ior_of(float contrast) { return (1.0 + contrast) / (1.0 - contrast); }
float contrast_of(float ior) { return abs(ior - 1.0) / (ior + 1.0); }

float dielectric_fresnel(float cosine, float ior) {
    float g = sqrt(ior * ior - 1.0 + cosine * cosine) + 1e-9;
    vec2 p = vec2(cosine * (g + cosine) - 1.0, cosine * (g - cosine) + 1.0);
    return 0.5 * square(g - cosine) * dot(p, p) / square((g + cosine) * p.y);
}

// Returns the two terms of the F82-tint model that depend on the angle: (1 - mu)^5 and mu (1 - mu)^6.
vec2 f82_terms(float cosine) {
    float fifth = square(square(1.0 - cosine)) * (1.0 - cosine);
    return vec2(fifth, fifth * (1.0 - cosine) * cosine);
}

// Returns the cosine of a ray after it has entered a denser medium.
float refracted_cosine(float cosine, float ior) { return sqrt(max(1.0 - (1.0 - cosine * cosine) / (ior * ior), 1e-6)); }

// Returns Smith's masking G1, over twice the cosine.
float smith_visibility(float alpha_squared, float cosine) {
    return 1.0 / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha_squared)));
}

// Looks up the table that passes/albedo_table.comp makes.
vec4 ggx_albedo(float cosine, float roughness, float contrast) {
    vec3 place = vec3(sqrt(cosine), roughness, contrast / largest_contrast);
    return textureLod(albedo_table, (place * float(albedo_table_size - 1u) + 0.5) / float(albedo_table_size), 0.0);
}

// Returns the albedo's mean over the hemisphere, weighted by the cosine, by three-point Gauss quadrature.
vec4 mean_ggx_albedo(float roughness, float contrast) {
    return 0.13965 * ggx_albedo(0.21234, roughness, contrast) + 0.45848 * ggx_albedo(0.59053, roughness, contrast) +
           0.40187 * ggx_albedo(0.91141, roughness, contrast);
}

struct Lobe {
    vec3 normal;
    vec3 tangent;
    vec2 alpha;  // These are the widths along the tangent and across it.
    float roughness;
    float cos_view;
    float view_visibility;
};

// A lobe's answer to one light, before the Fresnel term.
struct Glint {
    float strength;  // This is D G / (4 cos_view).
    float cosine;    // The light meets the microfacets at this cosine.
};

mat3 axes_of(Lobe lobe) { return mat3(lobe.tangent, cross(lobe.normal, lobe.tangent), lobe.normal); }

float lobe_visibility(Lobe lobe, vec3 direction, float cosine) {
    if (!has(lobe_anisotropy)) return smith_visibility(square(lobe.alpha.x), cosine);
    return 1.0 / (cosine + length(vec3((direction * axes_of(lobe)).xy * lobe.alpha, cosine)));
}

Lobe make_lobe(vec3 normal, vec3 tangent, float roughness, float anisotropy, vec3 view) {
    Lobe lobe;
    // A mapped normal may face away from the eye; it is bent back to the horizon.
    lobe.normal = normalize(normal + view * max(1e-3 - dot(normal, view), 0.0));
    lobe.tangent = transpose(rotation_to_z(lobe.normal))[0];
    lobe.alpha = vec2(square(roughness));
    if (has(lobe_anisotropy)) {
        lobe.tangent = unit_or(tangent - lobe.normal * dot(tangent, lobe.normal), lobe.tangent);
        lobe.alpha *= vec2(1.0, 1.0 - anisotropy) * sqrt(2.0 / (1.0 + square(1.0 - anisotropy)));
    }
    lobe.alpha = max(lobe.alpha, least_alpha);
    lobe.roughness = roughness;
    lobe.cos_view = clamp(dot(lobe.normal, view), 1e-4, 1.0);
    lobe.view_visibility = lobe_visibility(lobe, view, lobe.cos_view);
    return lobe;
}

// A light whose angular radius has the tangent `radius` widens the lobe's peak, and leaves its tails as they are: the
// wider GGX lobe is scaled down to the same tails, and the rest of the energy goes to a bump that falls off faster.
Glint glint_of(Lobe lobe, vec3 view, vec3 light, float radius) {
    float cos_light = max(dot(lobe.normal, light), 0.0);
    vec3 halfway = light + view;  // It is not of unit length.
    float size_squared = max(dot(halfway, halfway), 1e-12);
    vec2 per_width_squared = 1.0 / (lobe.alpha * lobe.alpha + 0.5 * radius * radius);
    float per_area = per_width_squared.x;
    vec3 aside = cross(lobe.normal, halfway);  // Keeps its precision at the peak, where 1 - cos^2 would not.
    float spread = dot(aside, aside) * per_area + square(cos_light + lobe.cos_view);
    if (has(lobe_anisotropy)) {
        per_area = sqrt(per_width_squared.x * per_width_squared.y);
        spread = dot(square(halfway * axes_of(lobe)), vec3(per_width_squared, 1.0));
    }
    float shape = size_squared / max(spread, 1e-12);
    float distribution = per_area / pi * shape * shape * mix(2.0 * shape, 1.0, lobe.alpha.x * lobe.alpha.y * per_area);
    return Glint(distribution * lobe.view_visibility * lobe_visibility(lobe, light, cos_light) * cos_light,
                 min(0.5 * sqrt(size_squared), 1.0));
}
