// The one shading function, which the forward and the resolve pass both call.
#include "shaders/ambient.glsl"
#include "shaders/local_lights.glsl"
#include "shaders/material.glsl"
#include "shaders/refraction.glsl"
#include "shaders/visible_point.glsl"

// The pixel becomes color + transmittance * (what was there), in nits and in coverage.
struct Shade {
    vec4 color;
    vec4 transmittance;
};

vec3 distant_lights(Surface surface, Shadowed point, ivec2 pixel, float ambient_visibility) {
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < frame.lighting.distant_light_count; ++i) {
        DistantLight light = frame.lighting.distant_lights[i];
        if (!can_see(surface, light.toward)) continue;
        float strength = mix(1.0, ambient_visibility, light.dimmed_by_ao);
        if (i == 0u && frame.maps.sun.cascade_count != 0u)
            strength = is_transparent ? sun_visibility(point) : masked_visibility(pixel, 0u);
        sum += light.lux * strength *
               reflected(surface, point_incidence(surface, light.toward, frame.lighting.sun_radius));
    }
    return sum;
}

// A smooth, thin wall bends nothing, so blending can tint what is behind it, however many layers there are.
void add_transparency(inout Shade shade, Point point, Surface surface, MaterialInputs inputs, ivec2 pixel) {
    if (has(lobe_transmission)) {
        vec3 tint = surface.transmittance * surface.through_layers;
        vec4 passed = vec4(tint, luminance(tint));
        bool is_thin = has_flag(point, material_thin_walled);
        shade.color.a *= 1.0 - passed.a;
        if (is_thin && inputs.specular_roughness < smoothest_blur) {
            shade.transmittance = passed;
        } else {
            shade.color += passed * refracted(surface, inputs, body_at(point, is_thin ? 0.0 : inputs.thickness), pixel);
        }
    }
    float opacity = opacity_of(point, inputs);
    shade = Shade(opacity * shade.color, mix(vec4(1.0), shade.transmittance, opacity));
}

// All light but that of the lamps belongs to the first light batch.
Shade shade(ivec2 pixel, uint primitive) {
    Point point = visible_point(pixel, primitive);
    MaterialInputs inputs = inputs_at(point);
    Surface surface = make_surface(inputs, material.flags, point.to_eye);
    Shadowed shadowed = shadowed_at(point, pixel);
    bool is_lit = !has_flag(point, material_unlit) || pass.relights_unlit != 0u;
    Shade shade = Shade(vec4(0.0), vec4(0.0));
    if (pass.first_light == 0u) {
        float ambient_visibility = inputs.occlusion;
        if (!is_transparent && !FROXEL_IS_NULL(pass.occlusion))
            ambient_visibility = min(ambient_visibility, pass.occlusion.at[pixel_index(pixel)]);
        vec3 emission = inputs.emission_luminance * inputs.emission_color * surface.through_layers;
        shade.color = vec4(inputs.base_color, 1.0);
        if (is_lit)
            shade.color.rgb = emission + ambient_light(surface, ambient_visibility) +
                              distant_lights(surface, shadowed, pixel, ambient_visibility);
    }
    if (is_lit) shade.color.rgb += local_lights(surface, shadowed, pixel);
    if (is_transparent) add_transparency(shade, point, surface, inputs, pixel);
    return shade;
}
