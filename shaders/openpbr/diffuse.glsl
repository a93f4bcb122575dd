// The energy-preserving Oren-Nayar model: Portsmouth, Kutz and Hill, "EON" (2024).
#include "shaders/frame.glsl"

struct Diffuse {
    float roughness;
    vec3 single;
    vec3 multiple;
    vec3 albedo;
};

float oren_nayar_scale(float roughness) { return 1.0 / (1.0 + (0.5 - 2.0 / (3.0 * pi)) * roughness); }

float oren_nayar_albedo(float roughness, float cosine) {
    float x = 1.0 - cosine;
    float fit = x * (0.0571085289 + x * (0.491881867 + x * (-0.332181442 + x * 0.0714429953)));
    return (1.0 + roughness * fit) * oren_nayar_scale(roughness);
}

Diffuse make_diffuse(vec3 color, float roughness, float cos_view, vec3 weight) {
    if (!has(lobe_rough_diffuse)) return Diffuse(0.0, weight * color / pi, vec3(0.0), weight * color);
    float mean = oren_nayar_scale(roughness) * (1.0 + (2.0 / 3.0 - 28.0 / (15.0 * pi)) * roughness);
    float seen = oren_nayar_albedo(roughness, cos_view);
    vec3 rescattered = color * color * mean / (1.0 - color * (1.0 - mean)) * max(1.0 - seen, 0.0);
    return Diffuse(roughness, weight * color * oren_nayar_scale(roughness) / pi,
                   weight * rescattered / (pi * max(1.0 - mean, 1e-6)), weight * (color * seen + rescattered));
}

// `cos_between` is that of the angle between the light and the view.
vec3 diffuse_brdf(Diffuse diffuse, float cos_light, float cos_view, float cos_between) {
    if (!has(lobe_rough_diffuse)) return diffuse.single;
    float across = cos_between - cos_light * cos_view;
    return diffuse.single * (1.0 + diffuse.roughness * (across > 0.0 ? across / max(cos_light, cos_view) : across)) +
           diffuse.multiple * max(1.0 - oren_nayar_albedo(diffuse.roughness, cos_light), 0.0);
}
