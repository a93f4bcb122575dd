// Exposes, tone-maps and encodes the picture, or copies it out as it is.
#define PARAMETERS ToneMapParameters
#include "shaders/glow.glsl"
#include "shaders/picture_pass.glsl"
#include "shaders/pyramid.glsl"
#include "shaders/tone_maps.glsl"

const float difference_gain = 100.0;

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
