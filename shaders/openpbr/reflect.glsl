// One light, as a surface reflects it toward the eye.
#include "shaders/openpbr/surface.glsl"

// A light as the lobes see it, per unit of illuminance.
struct Incidence {
    vec3 direction;  // The wide lobes take any light as a point in this direction.
    float cosine;    // This is the mean over the part of the light above the base's horizon.
    Glint base;
    Glint coat;
};

Incidence point_incidence(Surface surface, vec3 direction, float radius) {
    Incidence light;
    light.direction = direction;
    light.cosine = max(dot(surface.base.normal, direction), 0.0);
    light.base = glint_of(surface.base, surface.view, direction, radius);
    if (has(lobe_coat)) light.coat = glint_of(surface.coat, surface.view, direction, radius);
    return light;
}

// Returns whether a light from there can add anything.
bool can_see(Surface surface, vec3 direction) {
    return has(lobe_subsurface) || dot(surface.base.normal, direction) > 0.0 ||
           (has(lobe_coat) && dot(surface.coat.normal, direction) > 0.0);
}

vec3 base_fresnel(Surface surface, float cosine) {
    vec3 plain = surface.dielectric * dielectric_fresnel(cosine, surface.ior);
    if (has(lobe_metal)) plain += max(surface.metal * vec3(1.0, f82_terms(cosine)), 0.0);
    if (!has(lobe_thin_film)) return plain;
    vec3 filmed =
        surface.dielectric * film_fresnel(surface.film, Complex(vec3(surface.film_base_ior), vec3(0.0)), cosine);
    if (has(lobe_metal)) filmed += surface.film_metal * film_fresnel(surface.film, surface.film_metal_ior, cosine);
    return mix(plain, filmed, surface.film.weight);
}

// Returns the BSDF times the cosine.
vec3 reflected(Surface surface, Incidence light) {
    float signed_cosine = dot(surface.base.normal, light.direction);
    float cos_light = saturate(signed_cosine);
    vec3 wide = diffuse_brdf(surface.diffuse, cos_light, surface.base.cos_view, dot(light.direction, surface.view));
    wide *= surface.admission.x - surface.admission.y * square(square(1.0 - cos_light));
    if (has(lobe_metal))
        wide += surface.metal_multiple * saturate(1.0 - ggx_albedo(cos_light, surface.base.roughness, 0.0).y);
    vec3 sum = wide * light.cosine + light.base.strength * base_fresnel(surface, light.base.cosine);
    if (has(lobe_subsurface)) {
        vec3 span = 1.0 + surface.wrap;  // Over the sphere, this has the same integral as the cosine.
        vec3 wrapped = pow(max((signed_cosine + surface.wrap) / span, 1e-12), span) * (1.0 + span) / (2.0 * span);
        sum += (surface.subsurface_albedo * wrapped + surface.back_albedo * max(-signed_cosine, 0.0)) / pi;
    }
    sum *= surface.through_layers;
    if (has(lobe_coat)) {
        float inside = refracted_cosine(dot(surface.coat.normal, light.direction), surface.coat_ior);
        sum *= mix(vec3(1.0), exp2(-surface.coat_density / inside), surface.coat_cover);
        sum += surface.coat_gain * light.coat.strength * dielectric_fresnel(light.coat.cosine, surface.coat_ior);
    }
    if (has(lobe_fuzz)) sum += surface.fuzz_albedo * fuzz_density(surface.fuzz, light.direction);
    return sum;
}
