// Integrates the GGX lobe over all directions of light, by sampling its visible normals (Dupuy and Benyoub 2023).
//
// The table's axes are sqrt(cosine of the view), roughness and contrast / largest_contrast. Its channels are
// the albedo with a dielectric's Fresnel term, with none, and with each of the two f82_terms.
#define PARAMETERS AlbedoTableParameters
#include "shaders/openpbr/microfacet.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

const uint sample_count = 256u;

void main() {
    uvec3 texel = gl_GlobalInvocationID;
    vec3 place = vec3(texel) / float(albedo_table_size - 1u);
    float cos_view = max(place.x * place.x, 1e-3);
    float alpha = max(place.y * place.y, least_alpha);
    float ior = ior_of(place.z * largest_contrast);
    vec3 view = vec3(sqrt(1.0 - cos_view * cos_view), 0.0, cos_view);
    vec3 stretched = normalize(view * vec3(alpha, alpha, 1.0));

    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < sample_count; ++i) {
        float turn = 2.0 * pi * fract(float(i) * 0.618034);
        float z = mix(1.0, -stretched.z, (float(i) + 0.5) / float(sample_count));
        vec3 on_cap = vec3(vec2(cos(turn), sin(turn)) * sqrt(saturate(1.0 - z * z)), z);
        vec3 halfway = normalize((on_cap + stretched) * vec3(alpha, alpha, 1.0));
        float cosine = saturate(dot(view, halfway));
        float cos_light = 2.0 * cosine * halfway.z - cos_view;
        if (cos_light <= 0.0) continue;
        float unshadowed = 2.0 * cos_light * smith_visibility(alpha * alpha, cos_light);
        sum += unshadowed * vec4(dielectric_fresnel(cosine, ior), 1.0, f82_terms(cosine));
    }
    sum /= float(sample_count);
    uint index = 2u * (texel.x + albedo_table_size * (texel.y + albedo_table_size * texel.z));
    pass.texels.at[index] = packHalf2x16(sum.xy);
    pass.texels.at[index + 1u] = packHalf2x16(sum.zw);
}
