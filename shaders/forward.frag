// Shades each visible fragment with the lights of its cell, the distant lights and the sky.
#include "shaders/debug_views.glsl"
#include "shaders/fragment.glsl"
#include "shaders/local_lights.glsl"
#include "shaders/pcss.glsl"
#include "shaders/sky.glsl"

layout(early_fragment_tests) in;  // Or the rare write of feedback would make hidden fragments run too.
layout(location = 0) out vec4 color;

Inputs material_inputs(vec3 base_color) {
    vec4 metal_rough = texel_of(metal_rough_texture);
    return Inputs(clamp(base_color, 0.0, 1.0), material.base_metalness * metal_rough.b, material.base_diffuse_roughness,
                  material.specular_color * texel_of(specular_color_texture).rgb,
                  material.specular_weight * texel_of(specular_weight_texture).a,
                  material.specular_roughness * metal_rough.g, material.specular_ior, has_flag(material_plain_metal));
}

vec3 distant_lights(Surface surface, float sun, float occlusion) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < frame.far_light_count; ++i) {
        FarLight light = frame.far_lights[i];
        sum += light.lux * (i == 0u ? sun : 1.0) * mix(1.0, occlusion, light.dimmed_by_ao) *
               reflected(surface, light.toward, frame.sun_radius);
    }
    vec3 mirrored = reflect(-surface.view, surface.normal);
    float width = sqrt(surface.alpha_squared);
    return sum +
           occlusion * (surface.diffuse_albedo * sky_nits(surface.normal, 1.0) +
                        surface.specular_albedo * sky_nits(normalize(mix(mirrored, surface.normal, width)), width));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 to_eye = -world_line_of_sight(gl_FragCoord.xy - 0.5 * pass.jitter * vec2(frame.size));
    vec3 face = face_normal(to_eye);
    vec4 base = base_color_and_opacity();
    vec3 normal = mapped_normal(smooth_normal(face));
    vec3 emission = material.emission_nits * texel_of(emission_texture).rgb;
    float baked_occlusion = mix(1.0, texel_of(occlusion_texture).r, material.occlusion_strength);
    Surface surface = make_surface(material_inputs(base.rgb), normal, to_eye);
    bool is_blended = has_flag(material_blended);
    bool is_lit = !has_flag(material_unlit) || frame.relights_unlit != 0u;
    bool is_first_share = pass.first_light == 0u;

    uint count = 0u;
    vec3 nits = is_lit ? local_lights(surface, from_eye, count) : vec3(0.0);
    if (is_first_share) {
        if (count > pass.light_budget && lookup != lookup_all && frame.feedback.at[0].longest_list < count) {
            atomicMax(frame.feedback.at[0].longest_list, count);
        }
        float occlusion = FROXEL_IS_NULL(frame.occlusion) || is_blended ? 1.0 : frame.occlusion.at[pixel_index(pixel)];
        bool sees_sun = frame.has_sun != 0u && dot(normal, frame.far_lights[0].toward) > 0.0;
        float sun = sees_sun ? sun_visibility(from_eye, face, pixel) : float(frame.has_sun == 0u);
        nits += is_lit ? emission + distant_lights(surface, sun, min(occlusion, baked_occlusion)) : base.rgb;

        if (frame.debug_view == debug_occupancy) nits = occupancy_color(count);
        if (frame.debug_view == debug_slices) nits = slice_color(cell_of(frame.lit.job.grid, from_eye));
        if (frame.debug_view == debug_aabbs) nits = aabb_color(from_eye);
        if (frame.debug_view == debug_shadow) nits = vec3(sun);
        if (frame.debug_view == debug_ao) nits = vec3(occlusion);
        if (frame.debug_view == debug_normals) nits = 0.5 + 0.5 * normal;
    }
    color = vec4(nits, is_blended ? saturate(base.a) : 1.0);
}
