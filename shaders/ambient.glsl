// The environment's light, as a surface reflects it toward the eye.
#include "shaders/environment.glsl"
#include "shaders/openpbr/surface.glsl"

vec3 environment_in(Lobe lobe, vec3 view) {
    vec3 normal = lobe.normal;
    if (has(lobe_anisotropy)) {
        // A stretched lobe sees much as a cylinder about the other axis does (McAuley, "Far Cry 4", 2015).
        vec3 axis = axes_of(lobe)[1];
        float stretch = (1.0 - lobe.alpha.y / lobe.alpha.x) * saturate(3.0 * lobe.alpha.x);
        normal = normalize(mix(normal, unit_or(view - axis * dot(view, axis), normal), 0.8 * stretch));
    }
    // A rough lobe's peak lies nearer the normal than the mirror direction does.
    vec3 direction = normalize(mix(reflect(-view, normal), lobe.normal, square(lobe.roughness)));
    return environment_nits(direction, lobe.roughness);
}

// What occludes is taken to be of the same colour, and gives some light back: the fit of Jimenez et al. (2016).
vec3 with_bounces(float open, vec3 albedo) {
    vec3 fit =
        ((open * (2.0404 * albedo - 0.3324) - 4.7951 * albedo + 0.6417) * open + 2.7552 * albedo + 0.6903) * open;
    return clamp(fit, open, 1.0);
}

// `open` is the ambient occlusion term.
vec3 ambient_light(Surface surface, float open) {
    if (frame.lighting.environment.scale == vec3(0.0)) return vec3(0.0);
    vec3 normal = surface.base.normal;
    vec3 albedo = surface.diffuse.albedo + (has(lobe_subsurface) ? surface.subsurface_albedo : vec3(0.0));
    vec3 irradiance = environment_nits(normal, 1.0);
    vec3 sum = albedo * with_bounces(open, albedo) * irradiance +
               open * surface.specular_albedo * environment_in(surface.base, surface.view);
    if (has(lobe_subsurface)) sum += open * surface.back_albedo * environment_nits(-normal, 1.0);
    sum *= surface.through_layers;
    if (has(lobe_coat)) {
        float mean_path = 1.0 / refracted_cosine(2.0 / 3.0, surface.coat_ior);
        sum *= mix(vec3(1.0), exp2(-surface.coat_density * mean_path), surface.coat_cover);
        sum += open * surface.coat_albedo * environment_in(surface.coat, surface.view);
    }
    if (has(lobe_fuzz)) sum += open * surface.fuzz_albedo * irradiance;
    return sum;
}
