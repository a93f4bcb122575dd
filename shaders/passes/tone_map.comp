// Exposes, tone-maps and encodes the picture, or copies it out as it is.
#define PARAMETERS ToneMapParameters
#include "shaders/glow.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/pyramid.glsl"

const float difference_gain = 100.0;

// Khronos PBR Neutral: colours are kept up to 0.76, and brighter ones roll off toward white.
vec3 pbr_neutral(vec3 color) {
    const float fresnel = 0.04;
    const float knee = 0.8 - fresnel;
    const float desaturation = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2.0 * fresnel ? darkest - darkest * darkest / (4.0 * fresnel) : fresnel;
    float peak = largest(color);
    if (peak <= knee) return color;
    float new_peak = 1.0 - square(1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), color * new_peak / peak, 1.0 / (desaturation * (peak - new_peak) + 1.0));
}

// Sobotka's AgX: a sigmoid over 16.5 stops, on primaries drawn toward white. The curve is Wrensch's polynomial fit.
vec3 agx(vec3 color) {
    const mat3 inset =
        mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336, 0.0792237, 0.0791661, 0.8791430);
    vec3 x = saturate((log2(max(inset * color, 1e-10) / 0.18) + 10.0) / 16.5);
    vec3 curve = -0.00232 + x * (0.1191 + x * (0.4298 + x * (-6.868 + x * (31.96 + x * (-40.14 + x * 15.5)))));
    return pow(max(inverse(inset) * curve, 0.0), vec3(2.2));
}

// Hill's fit to ACES 1's rendering and sRGB output transforms, after a gain that keeps middle grey where it is.
vec3 aces(vec3 color) {
    const mat3 to_rendering = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 to_display = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = to_rendering * min(1.45 * color, 1e6);
    return to_display * ((x * (x + 0.0245786) - 9.0537e-5) / (x * (0.983729 * x + 0.432951) + 0.238081));
}

// Takes exposed light to linear display values, both in Rec. 709 primaries.
vec3 tone_mapped(vec3 color) {
    switch (pass.tone_map) {
        case tone_neutral: return pbr_neutral(color);
        case tone_agx: return agx(color);
        case tone_aces: return aces(color);
        default: return color;
    }
}

void run(ivec2 pixel) {
    vec4 color = glowing_picture(pixel_index(pixel));
    if (pass.debug_view == debug_difference)
        color = vec4(abs(color.rgb) * (pass.output_format == output_nits ? 1.0 : difference_gain), 1.0);
    color.a = pass.is_opaque != 0u ? 1.0 : saturate(color.a);
    if (pass.output_format == output_nits) {
        Pixels(pass.pixels).at[pixel_index(pixel)] = color;
        return;
    }
    if (pass.debug_view == debug_none) {
        vec3 exposed = max(color.rgb, 0.0) * exposure();
        // PNG keeps colour apart from coverage, so a highlight on clear glass needs some coverage to show.
        if (color.a > 0.0) color.a = max(color.a, saturate(largest(exposed)));
        exposed /= max(color.a, 1e-6);
        if (pass.bloom > 0.0) exposed += pass.bloom * sample_level(pyramid_level(1), 0.5 * (vec2(pixel) + 0.5)).rgb;
        color.rgb = encode_srgb(saturate(tone_mapped(exposed)));
        // Dither hides the bands of a slow gradient. It is too weak to move a value that a byte holds exactly.
        if (pass.tone_map != tone_none) color.rgb += (pixel_noise(pixel, 0u).x - 0.5) * 0.9 / 255.0;
    }
    pass.pixels.at[pixel_index(pixel)] = packUnorm4x8(pass.output_format == output_bgra ? color.bgra : color);
}
