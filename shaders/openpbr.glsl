// OpenPBR's base: rough diffuse under a dielectric's specular reflection, mixed with a metal.
//
// make_surface does the work that depends only on the view, once a pixel, and reflected() the rest, once a light.
#ifndef FROXEL_OPENPBR_GLSL
#define FROXEL_OPENPBR_GLSL
#include "shaders/microfacet.glsl"

struct Inputs {
    vec3 base_color;
    float base_metalness;
    float base_diffuse_roughness;
    vec3 specular_color;
    float specular_weight;
    float specular_roughness;
    float specular_ior;
    bool plain_metal;
};

struct Surface {
    vec3 normal;
    vec3 view;
    float cos_view;
    float alpha_squared;
    float ior;
    float diffuse_roughness;
    vec3 diffuse_single;  // Each colour from here on has its layer's weight and its lost energy in it.
    vec3 diffuse_multiple;
    vec3 dielectric;
    mat3 metal;  // Times (1, f82_terms).
    vec3 diffuse_albedo;
    vec3 specular_albedo;
};

// The energy-preserving Oren-Nayar model: Portsmouth, Kutz and Hill, "EON" (2024).
float oren_nayar_scale(float roughness) { return 1.0 / (1.0 + (0.5 - 2.0 / (3.0 * pi)) * roughness); }

float oren_nayar_albedo(float roughness, float cosine) {
    float x = 1.0 - cosine;
    float fit = x * (0.0571085289 + x * (0.491881867 + x * (-0.332181442 + x * 0.0714429953)));
    return (1.0 + roughness * fit) * oren_nayar_scale(roughness);
}

void add_diffuse(inout Surface surface, vec3 color, float weight) {
    float roughness = surface.diffuse_roughness;
    float mean = oren_nayar_scale(roughness) * (1.0 + (2.0 / 3.0 - 28.0 / (15.0 * pi)) * roughness);
    float seen = oren_nayar_albedo(roughness, surface.cos_view);
    vec3 rescattered = color * color * mean / (1.0 - color * (1.0 - mean)) * max(1.0 - seen, 0.0);
    surface.diffuse_single = weight * color * oren_nayar_scale(roughness) / pi;
    surface.diffuse_multiple = weight * rescattered / (pi * max(1.0 - mean, 1e-6));
    surface.diffuse_albedo = weight * (color * seen + rescattered);
}

Surface make_surface(Inputs inputs, vec3 normal, vec3 view) {
    Surface surface;
    // A mapped normal may face away from the eye; it is bent back to the horizon.
    surface.normal = normalize(normal + view * max(1e-3 - dot(normal, view), 0.0));
    surface.view = view;
    surface.cos_view = clamp(dot(surface.normal, view), 1e-4, 1.0);
    surface.alpha_squared = square(max(square(inputs.specular_roughness), least_alpha));
    surface.diffuse_roughness = inputs.base_diffuse_roughness;
    // The weight scales the reflectance head on, by way of the index.
    float contrast = min(sqrt(inputs.specular_weight) * abs(inputs.specular_ior - 1.0) / (inputs.specular_ior + 1.0), largest_contrast);
    surface.ior = ior_of(contrast);

    vec3 place = vec3(sqrt(surface.cos_view), inputs.specular_roughness, contrast / largest_contrast);
    vec4 albedo = textureLod(albedo_table, (place * float(albedo_table_size - 1u) + 0.5) / float(albedo_table_size), 0.0);
    // What bounces more than once among the microfacets scales the lobe: Turquin, "Practical multiple scattering compensation" (2019).
    float lost = 1.0 / albedo.y - 1.0;
    float dielectric_gain = 1.0 + contrast * contrast * lost;
    surface.dielectric = (1.0 - inputs.base_metalness) * dielectric_gain * inputs.specular_color;
    add_diffuse(surface, inputs.base_color, (1.0 - inputs.base_metalness) * saturate(1.0 - dielectric_gain * albedo.x));

    vec3 head_on = inputs.base_color;
    vec2 at_82 = f82_terms(1.0 / 7.0);
    vec3 dip = inputs.plain_metal ? vec3(0.0) : mix(head_on, vec3(1.0), at_82.x) * (1.0 - inputs.specular_color) / at_82.y;
    float metal_weight = inputs.plain_metal ? 1.0 : inputs.specular_weight;
    vec3 gain = inputs.base_metalness * metal_weight * (1.0 + metal_weight * head_on * lost);
    surface.metal = mat3(gain * head_on, gain * (1.0 - head_on), -gain * dip);
    surface.specular_albedo = surface.dielectric * albedo.x + max(surface.metal * albedo.yzw, 0.0);
    return surface;
}

// The BRDF times the cosine. A light whose angular radius has the tangent `radius` widens the highlight.
vec3 reflected(Surface surface, vec3 light, float radius) {
    float cos_light = dot(surface.normal, light);
    if (cos_light <= 0.0) return vec3(0.0);
    vec3 diffuse = surface.diffuse_single;
    if (surface.diffuse_roughness > 0.0) {
        float across = dot(light, surface.view) - cos_light * surface.cos_view;
        diffuse *= 1.0 + surface.diffuse_roughness * (across > 0.0 ? across / max(cos_light, surface.cos_view) : across);
        diffuse += surface.diffuse_multiple * max(1.0 - oren_nayar_albedo(surface.diffuse_roughness, cos_light), 0.0);
    }

    vec3 halfway = normalize(light + surface.view);
    vec3 off_normal = cross(surface.normal, halfway);  // Keeps its precision at the peak, where 1 - cos^2 would not.
    float cosine = saturate(dot(light, halfway));
    float alpha_squared = min(surface.alpha_squared + 0.25 * radius * radius, 1.0);
    float masking = smith_term(alpha_squared, surface.cos_view) * cos_light + smith_term(alpha_squared, cos_light) * surface.cos_view;
    float lobe = ggx_distribution(alpha_squared, dot(surface.normal, halfway), dot(off_normal, off_normal)) * 0.5 / masking;
    vec3 fresnel = surface.dielectric * dielectric_fresnel(cosine, surface.ior) + max(surface.metal * vec3(1.0, f82_terms(cosine)), 0.0);
    return (diffuse + lobe * fresnel) * cos_light;
}

#endif
