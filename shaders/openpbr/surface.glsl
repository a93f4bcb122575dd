// OpenPBR's layers as a sum of lobes, each weighted by what the layers above it let through:
//
//     fuzz
//     coat
//     thin film
//     metal | dielectric over (transmission | subsurface | diffuse)
//
// make_surface does the work that depends only on the view, once a pixel. openpbr/reflect.glsl does the rest.
#ifndef FROXEL_SURFACE_GLSL
#define FROXEL_SURFACE_GLSL
#include "shaders/openpbr/diffuse.glsl"
#include "shaders/openpbr/fuzz.glsl"
#include "shaders/openpbr/thin_film.glsl"

const float widest_wrap = 0.5;  // How far past the terminator, as a cosine, light may come out from under a surface.

// Each colour has its layer's weight and its lost energy in it.
struct Surface {
    vec3 view;

    Fuzz fuzz;
    vec3 fuzz_albedo;

    Lobe coat;
    float coat_ior;
    float coat_gain;
    float coat_albedo;
    float coat_cover;
    vec3 coat_density;  // One crossing head on halves the light so many times.

    vec3 through_layers;  // This share passes from the base to the eye.
    Lobe base;
    float ior;  // This is the dielectric's index relative to what lies on it.
    vec3 dielectric;
    mat3 metal;  // Its product with (1, f82_terms) is the Fresnel term.
    vec3 metal_multiple;
    Film film;
    float film_base_ior;
    Complex film_metal_ior;
    vec3 film_metal;
    vec3 specular_albedo;

    vec2 admission;  // Light enters the dielectric by x - y (1 - cos)^4, whose mean is 1.
    Diffuse diffuse;
    vec3 subsurface_albedo;
    vec3 wrap;
    vec3 back_albedo;    // It applies to light that falls on the far side.
    vec3 transmittance;  // It tints what is seen through the surface.
};

void add_fuzz(inout Surface surface, MaterialInputs inputs) {
    vec3 normal = unit_or(mix(inputs.geometry_normal, inputs.geometry_coat_normal, inputs.coat_weight), surface.view);
    surface.fuzz = make_fuzz(normal, surface.view, inputs.fuzz_roughness);
    float caught = inputs.fuzz_weight * surface.fuzz.albedo;
    surface.fuzz_albedo = caught * inputs.fuzz_color;
    surface.through_layers *= 1.0 - caught;
}

// What bounces more than once among a dielectric's microfacets is so little that it just scales the lobe.
float dielectric_gain(float contrast, vec4 albedo) { return 1.0 + contrast * contrast * (1.0 / albedo.y - 1.0); }

// Returns the loss to reflections inside the coat, by the specification's interfaced-Lambertian formula.
vec3 coat_darkening(MaterialInputs inputs, float cos_view) {
    float ior = inputs.coat_ior;
    float mean_fresnel = log((10893.0 * ior - 1438.2) / (-774.4 * ior * ior + 10212.0 * ior + 1.0));
    float reflectance = saturate(inputs.specular_weight * square(contrast_of(inputs.specular_ior)));
    float roughness =
        mix(mix(1.0, inputs.specular_roughness, reflectance), inputs.specular_roughness, inputs.base_metalness);
    float returned =
        mix(dielectric_fresnel(cos_view, ior), 1.0 - (1.0 - saturate(mean_fresnel)) / (ior * ior), roughness);
    vec3 color = inputs.base_weight * inputs.base_color;
    vec3 dielectric =
        mix(mix(color, inputs.subsurface_color, inputs.subsurface_weight), vec3(1.0), inputs.transmission_weight);
    vec3 albedo = mix(dielectric, color * min(inputs.specular_weight, 1.0), inputs.base_metalness);
    return mix(vec3(1.0), (1.0 - returned) / max(1.0 - albedo * returned, 1e-4), inputs.coat_darkening);
}

// The coat also roughens the base, and makes its index relative to the coat's.
void add_coat(inout Surface surface, inout MaterialInputs inputs) {
    surface.coat = make_lobe(inputs.geometry_coat_normal, inputs.geometry_coat_tangent, inputs.coat_roughness,
                             inputs.coat_roughness_anisotropy, surface.view);
    float contrast = contrast_of(inputs.coat_ior);
    vec4 albedo = ggx_albedo(surface.coat.cos_view, inputs.coat_roughness, contrast);
    float gain = dielectric_gain(contrast, albedo);
    surface.coat_ior = inputs.coat_ior;
    surface.coat_cover = inputs.coat_weight;
    surface.coat_gain = surface.through_layers.r * inputs.coat_weight * gain;
    surface.coat_albedo = surface.coat_gain * albedo.x;
    surface.coat_density = -0.5 * log2(max(inputs.coat_color, 1e-6));
    vec3 tint = exp2(-surface.coat_density / refracted_cosine(surface.coat.cos_view, inputs.coat_ior));
    vec3 through = saturate(1.0 - gain * albedo.x) * tint * coat_darkening(inputs, surface.coat.cos_view);
    surface.through_layers *= mix(vec3(1.0), through, inputs.coat_weight);

    float both = square(square(inputs.specular_roughness)) + 2.0 * square(square(inputs.coat_roughness));
    inputs.specular_roughness = mix(inputs.specular_roughness, sqrt(sqrt(min(both, 1.0))), inputs.coat_weight);
    float ratio = inputs.specular_ior / inputs.coat_ior;
    inputs.specular_ior = mix(inputs.specular_ior, max(ratio, 1.0 / ratio), inputs.coat_weight);
}

// The light that one bounce loses comes back as a wide lobe: Kulla and Conty, "Revisiting Physically Based Shading"
// (2017). `albedo` is the table's.
void add_metal(inout Surface surface, MaterialInputs inputs, vec4 albedo, float film_cosine) {
    vec3 head_on = inputs.base_weight * inputs.base_color;
    vec2 at_82 = f82_terms(1.0 / 7.0);
    vec3 dip = mix(head_on, vec3(1.0), at_82.x) * (1.0 - inputs.specular_color) / at_82.y;
    float weight = min(inputs.specular_weight, 1.0);
    mat3 fresnel = weight * mat3(head_on, 1.0 - head_on, -dip);
    vec3 single = max(fresnel * albedo.yzw, 0.0);
    if (has(lobe_thin_film)) {
        surface.film_metal_ior = metal_ior(head_on, inputs.specular_color);
        surface.film_metal = vec3(inputs.base_metalness * weight);
        vec3 filmed = weight * albedo.y * film_fresnel(surface.film, surface.film_metal_ior, film_cosine);
        single = mix(single, filmed, surface.film.weight);
    }
    vec3 mean_fresnel = saturate(fresnel * vec3(1.0, 1.0 / 21.0, 1.0 / 126.0));
    vec3 returned = inputs.base_metalness * saturate(1.0 - albedo.y) * mean_fresnel * mean_fresnel;
    surface.metal = inputs.base_metalness * fresnel;
    surface.metal_multiple = returned / (pi * max(1.0 - mean_ggx_albedo(surface.base.roughness, 0.0).y, 1e-3));
    surface.specular_albedo += inputs.base_metalness * single + returned;
}

// A thin wall scatters to both sides. In a solid, light spreads past the terminator and through what is thin.
void add_subsurface(inout Surface surface, MaterialInputs inputs, bool is_thin, vec3 weight) {
    vec3 albedo = weight * inputs.subsurface_color;
    float forward = inputs.subsurface_scatter_anisotropy;
    vec3 free_path = inputs.subsurface_radius * inputs.subsurface_radius_scale / max(1.0 - forward, 0.05);
    float longest = largest(free_path);
    vec3 reach = is_thin ? vec3(0.0) : free_path / max(longest + 0.25 * inputs.thickness, 1e-30);
    vec3 through = is_thin ? vec3(0.5 + 0.5 * forward) : 0.12 * square(reach);
    surface.wrap = widest_wrap * reach;
    surface.back_albedo = albedo * through;
    surface.subsurface_albedo = albedo * (1.0 - through);
}

// Beer's law applies over the thickness. What the medium scatters comes back as if from a diffuse surface.
void add_transmission(inout Surface surface, MaterialInputs inputs, bool is_thin, vec3 weight) {
    if (is_thin || inputs.transmission_depth == 0.0) {
        surface.transmittance = weight * inputs.transmission_color;
        return;
    }
    vec3 absorption = -log(max(inputs.transmission_color, 1e-6)) - inputs.transmission_scatter;
    absorption += max(largest(-absorption), 0.0);
    vec3 scattering = inputs.transmission_scatter * (1.0 - inputs.transmission_scatter_anisotropy);
    vec3 passed = exp(-(absorption + scattering) * inputs.thickness / inputs.transmission_depth);
    surface.transmittance = weight * passed;
    vec3 s = sqrt((absorption + 1e-9) / (absorption + scattering + 1e-9));  // This is van de Hulst's half-space.
    vec3 albedo = weight * (1.0 - passed) * (1.0 - s) * (1.0 - 0.139 * s) / (1.0 + 1.17 * s);
    surface.diffuse.single += albedo / pi * oren_nayar_scale(surface.diffuse.roughness);
    surface.diffuse.albedo += albedo;
}

// Returns the share of the light that goes below the dielectric.
vec3 add_specular(inout Surface surface, MaterialInputs inputs, bool has_plain_metal) {
    // The weight scales the reflectance head on, by way of the index.
    float contrast = min(sqrt(inputs.specular_weight) * contrast_of(inputs.specular_ior), largest_contrast);
    surface.ior = ior_of(contrast);
    vec4 albedo = ggx_albedo(surface.base.cos_view, surface.base.roughness, contrast);
    float gain = dielectric_gain(contrast, albedo);
    vec3 reflected = vec3(gain * albedo.x);
    // A curve is fitted to the table at two angles, so that no light need read it.
    float head_on = 1.0 - ggx_albedo(1.0, surface.base.roughness, contrast).x;
    float dip =
        saturate((1.0 - (1.0 - ggx_albedo(0.25, surface.base.roughness, contrast).x) / head_on) / pow(0.75, 4.0));
    surface.admission = vec2(1.0, dip) / (1.0 - dip / 15.0);
    float film_cosine = 1.0 - pow(max(albedo.z / albedo.y, 1e-10), 0.2);  // It is typical of the visible facets.
    if (has(lobe_thin_film)) {
        surface.film_base_ior = surface.ior * surface.film.outer_ior;
        vec3 filmed = film_fresnel(surface.film, Complex(vec3(surface.film_base_ior), vec3(0.0)), film_cosine);
        reflected += surface.film.weight * gain * albedo.y * (filmed - dielectric_fresnel(film_cosine, surface.ior));
        reflected = saturate(reflected);
    }
    float metalness = has(lobe_metal) ? inputs.base_metalness : 0.0;
    surface.dielectric = (1.0 - metalness) * gain * inputs.specular_color;
    surface.specular_albedo = (1.0 - metalness) * reflected * inputs.specular_color;
    if (has_plain_metal) {
        inputs.specular_weight = 1.0;
        inputs.specular_color = vec3(1.0);
    }
    if (has(lobe_metal)) add_metal(surface, inputs, albedo, film_cosine);
    return (1.0 - metalness) * saturate(1.0 - reflected);
}

Surface make_surface(MaterialInputs inputs, uint flags, vec3 view) {
    // In glTF the specular inputs leave the metal alone, and the base colour tints transmission.
    bool is_gltf = (flags & material_from_gltf) != 0u;
    bool is_thin = (flags & material_thin_walled) != 0u;
    Surface surface;
    surface.view = view;
    surface.through_layers = vec3(1.0);
    surface.film = Film(inputs.thin_film_weight, inputs.thin_film_thickness, inputs.thin_film_ior,
                        has(lobe_coat) ? mix(1.0, inputs.coat_ior, inputs.coat_weight) : 1.0);
    if (has(lobe_fuzz)) add_fuzz(surface, inputs);
    if (has(lobe_coat)) add_coat(surface, inputs);
    surface.base = make_lobe(inputs.geometry_normal, inputs.geometry_tangent, inputs.specular_roughness,
                             inputs.specular_roughness_anisotropy, view);
    vec3 below = add_specular(surface, inputs, is_gltf);

    float clear = has(lobe_transmission) ? inputs.transmission_weight : 0.0;
    float milky = has(lobe_subsurface) ? inputs.subsurface_weight : 0.0;
    surface.diffuse = make_diffuse(inputs.base_color, inputs.base_diffuse_roughness, surface.base.cos_view,
                                   below * (1.0 - clear) * (1.0 - milky) * inputs.base_weight);
    if (has(lobe_subsurface)) add_subsurface(surface, inputs, is_thin, below * (1.0 - clear) * milky);
    if (has(lobe_transmission))
        add_transmission(surface, inputs, is_thin, below * clear * (is_gltf ? inputs.base_color : vec3(1.0)));
    return surface;
}

#endif
