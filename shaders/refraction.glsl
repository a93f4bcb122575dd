// A transmissive surface shows the picture drawn so far, along a ray that is bent on its way in and out.
//
// The far side is not known. It is taken to be parallel to the near one, as in a slab, or for a body that is curved and
// about as thick as it is wide, to be that of a ball.
#include "shaders/environment.glsl"
#include "shaders/openpbr/surface.glsl"
#include "shaders/point.glsl"
#include "shaders/pyramid.glsl"

const float edge_share = 0.05;  // The picture fades into the environment over this share of it.

struct Body {
    vec3 entry;
    float thickness;
    float roundness;  // It runs from 0 for a slab to 1 for a ball.
    float gap;        // What lies behind is so far from the far side.
    float blur;       // Each radian that rays spread blurs over so many pixels.
};

Body body_at(Point point, float thickness) {
    float depth = dot(frame.lights.job.grid.forward, point.attributes.from_eye);
    float width = frame.scene.instances.at[point.meshlet.instance].width;
    float curved_share = frame.scene.instances.at[point.meshlet.instance].curved_share;
    // The gap is the same over the whole body, since each pixel's own would draw the outlines of what is behind.
    float gap = 0.3 * width;
    float far_depth = depth + thickness + gap;
    float pixel_size = distance(unproject(vec2(0.0, 0.0), far_depth), unproject(vec2(0.0, 1.0), far_depth));
    return Body(point.attributes.from_eye, thickness, curved_share * saturate(3.0 * thickness / width), gap,
                (thickness + gap) / pixel_size);
}

vec4 seen_through(Surface surface, Body body, ivec2 pixel, float ior) {
    vec3 normal = surface.base.normal;
    vec3 inside = refract(-surface.view, normal, 1.0 / ior);
    vec3 of_ball = reflect(normal, inside);  // This is a ball's normal where the ray comes out.
    vec3 ray = normalize(mix(-surface.view, unit_or(refract(inside, -of_ball, ior), inside), body.roundness));

    vec4 clip = pass.raster.clip_from_eye * vec4(body.entry + inside * body.thickness + ray * body.gap, 1.0);
    vec2 position = clip.w > 0.0 ? picture_position(clip) : vec2(-1e6);
    vec2 outside = max(-position, position - vec2(frame.size)) / (edge_share * vec2(frame.size));
    position = clamp(position, vec2(0.5), vec2(frame.size) - 0.5);
    // What stands in front of the surface cannot be seen through it.
    if (imageLoad(depth_target, ivec2(position)).r < dot(frame.lights.job.grid.forward, body.entry))
        position = vec2(pixel) + 0.5;

    float radians =
        square(surface.base.roughness) * min(ior - 1.0, 1.0);  // A microfacet's tilt turns a ray by so much.
    vec4 seen = sample_pyramid(position, log2(1.0 + radians * body.blur));
    seen = mix(seen, background(ray, 4.0 * radians), saturate(max(outside.x, outside.y)));
    // The far side turns some light back, which darkens a ball's rim or lights it.
    float turned_back = body.roundness * dielectric_fresnel(surface.base.cos_view, surface.ior);
    return mix(seen, background(reflect(inside, of_ball), 4.0 * radians), turned_back);
}

// Returns what is seen through the surface, with its coverage.
vec4 refracted(Surface surface, MaterialInputs inputs, Body body, ivec2 pixel) {
    float ior = max(inputs.specular_ior, 1.0);
    // The index changes so much from Fraunhofer's C line to his F line, which is about from red to blue.
    float dispersion = (ior - 1.0) * inputs.transmission_dispersion_scale / inputs.transmission_dispersion_abbe_number;
    int rays = body.thickness == 0.0 || dispersion == 0.0 ? 1 : 3;
    vec4 seen;
    for (int i = 0; i < rays; ++i) {
        vec4 found = seen_through(surface, body, pixel, max(ior + vec3(0.0, -0.3, 0.7)[i] * dispersion, 1.0));
        seen = i == 0 ? found : mix(seen, found, bvec4(i == 1, false, i == 2, false));
    }
    return seen;
}
