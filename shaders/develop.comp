// Exposes, tone-maps and encodes the picture, or copies it out as it is.
#include "shaders/frame.glsl"

layout(local_size_x = tile_threads, local_size_y = tile_threads) in;

// Khronos PBR Neutral: colours are kept up to 0.76, and brighter ones roll off toward white.
vec3 pbr_neutral(vec3 color) {
    const float fresnel = 0.04;
    const float knee = 0.8 - fresnel;
    const float desaturation = 0.15;
    float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2.0 * fresnel ? darkest - darkest * darkest / (4.0 * fresnel) : fresnel;
    float peak = max(color.r, max(color.g, color.b));
    if (peak <= knee) return color;
    float new_peak = 1.0 - square(1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), color * new_peak / peak, 1.0 / (desaturation * (peak - new_peak) + 1.0));
}

vec3 encode_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, greaterThan(linear, vec3(0.0031308)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    vec4 color = frame.radiance.at[pixel_index(pixel)];
    if (frame.output_format == output_nits) {
        Pixels(frame.developed).at[pixel_index(pixel)] = color;
        return;
    }
    if (frame.debug_view == debug_none) {
        color.rgb =
            max(color.rgb, 0.0) * (frame.exposure > 0.0 ? frame.exposure : frame.feedback.at[0].metered_exposure);
        color.rgb = encode_srgb(min(frame.tone_maps != 0u ? pbr_neutral(color.rgb) : color.rgb, 1.0));
    }
    frame.developed.at[pixel_index(pixel)] = packUnorm4x8(frame.output_format == output_bgra ? color.bgra : color);
}
