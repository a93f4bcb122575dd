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
    float roughness;
    float alpha_squared;
    float ior;
    float diffuse_roughness;
    vec3 diffuse_single;  // Each colour from here on has its layer's weight and its lost energy in it.
    vec3 diffuse_multiple;
    vec3 dielectric;
    mat3 metal;  // Times (1, f82_terms).
    vec3 metal_multiple;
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

// See albedo_table.comp.
vec4 ggx_albedo(float cosine, float roughness, float contrast) {
    vec3 place = vec3(sqrt(cosine), roughness, contrast / largest_contrast);
    return textureLod(albedo_table, (place * float(albedo_table_size - 1u) + 0.5) / float(albedo_table_size), 0.0);
}

// The light that one bounce loses comes back as a wide lobe: Kulla and Conty, "Revisiting Physically Based Shading"
// (2017).
void add_metal(inout Surface surface, Inputs inputs, vec3 albedo) {
    vec3 head_on = inputs.base_color;
    vec2 at_82 = f82_terms(1.0 / 7.0);
    vec3 dip =
        inputs.plain_metal ? vec3(0.0) : mix(head_on, vec3(1.0), at_82.x) * (1.0 - inputs.specular_color) / at_82.y;
    mat3 fresnel = (inputs.plain_metal ? 1.0 : inputs.specular_weight) * mat3(head_on, 1.0 - head_on, -dip);
    surface.metal = inputs.base_metalness * fresnel;

    // Means over the hemisphere, weighted by the cosine: in closed form, and by three-point Gauss quadrature.
    vec3 mean_fresnel = clamp(fresnel * vec3(1.0, 1.0 / 21.0, 1.0 / 126.0), 0.0, 1.0);
    float mean = 0.13965 * ggx_albedo(0.21234, surface.roughness, 0.0).y +
                 0.45848 * ggx_albedo(0.59053, surface.roughness, 0.0).y +
                 0.40187 * ggx_albedo(0.91141, surface.roughness, 0.0).y;
    vec3 returned = inputs.base_metalness * saturate(1.0 - albedo.x) * mean_fresnel * mean_fresnel;
    surface.metal_multiple = returned / (pi * max(1.0 - mean, 1e-3));
    surface.specular_albedo += max(surface.metal * albedo, 0.0) + returned;
}

Surface make_surface(Inputs inputs, vec3 normal, vec3 view) {
    Surface surface;
    // A mapped normal may face away from the eye; it is bent back to the horizon.
    surface.normal = normalize(normal + view * max(1e-3 - dot(normal, view), 0.0));
    surface.view = view;
    surface.cos_view = clamp(dot(surface.normal, view), 1e-4, 1.0);
    surface.roughness = inputs.specular_roughness;
    surface.alpha_squared = square(max(square(inputs.specular_roughness), least_alpha));
    surface.diffuse_roughness = inputs.base_diffuse_roughness;
    // The weight scales the reflectance head on, by way of the index.
    float contrast = min(sqrt(inputs.specular_weight) * abs(inputs.specular_ior - 1.0) / (inputs.specular_ior + 1.0),
                         largest_contrast);
    surface.ior = ior_of(contrast);

    vec4 albedo = ggx_albedo(surface.cos_view, surface.roughness, contrast);
    // What bounces more than once among a dielectric's microfacets is so little that it just scales the lobe.
    float dielectric_gain = 1.0 + contrast * contrast * (1.0 / albedo.y - 1.0);
    surface.dielectric = (1.0 - inputs.base_metalness) * dielectric_gain * inputs.specular_color;
    add_diffuse(surface, inputs.base_color, (1.0 - inputs.base_metalness) * saturate(1.0 - dielectric_gain * albedo.x));

    surface.specular_albedo = surface.dielectric * albedo.x;
    surface.metal = mat3(0.0);
    surface.metal_multiple = vec3(0.0);
    if (inputs.base_metalness > 0.0) add_metal(surface, inputs, albedo.yzw);
    return surface;
}

// The BRDF times the cosine. A light whose angular radius has the tangent `radius` widens the highlight.
vec3 reflected(Surface surface, vec3 light, float radius) {
    float cos_light = dot(surface.normal, light);
    if (cos_light <= 0.0) return vec3(0.0);
    vec3 diffuse = surface.diffuse_single;
    if (surface.diffuse_roughness > 0.0) {
        float across = dot(light, surface.view) - cos_light * surface.cos_view;
        diffuse *=
            1.0 + surface.diffuse_roughness * (across > 0.0 ? across / max(cos_light, surface.cos_view) : across);
        diffuse += surface.diffuse_multiple * max(1.0 - oren_nayar_albedo(surface.diffuse_roughness, cos_light), 0.0);
    }
    if (surface.metal_multiple != vec3(0.0))
        diffuse += surface.metal_multiple * saturate(1.0 - ggx_albedo(min(cos_light, 1.0), surface.roughness, 0.0).y);

    vec3 halfway = normalize(light + surface.view);
    vec3 off_normal = cross(surface.normal, halfway);  // Keeps its precision at the peak, where 1 - cos^2 would not.
    float cosine = saturate(dot(light, halfway));
    float alpha_squared = min(surface.alpha_squared + 0.25 * radius * radius, 1.0);
    float visibility = smith_visibility(alpha_squared, surface.cos_view) * smith_visibility(alpha_squared, cos_light);
    float lobe =
        ggx_distribution(alpha_squared, dot(surface.normal, halfway), dot(off_normal, off_normal)) * visibility;
    vec3 fresnel = surface.dielectric * dielectric_fresnel(cosine, surface.ior) +
                   max(surface.metal * vec3(1.0, f82_terms(cosine)), 0.0);
    return (diffuse + lobe * fresnel) * cos_light;
}

#endif
