// A rectangle of even luminance, integrated over each lobe in closed form.
//
// Lambert's formula gives the integral of a cosine over a polygon on the sphere. That is the diffuse term as it stands.
// It is the specular one too: stretched by 1 / alpha, GGX's visible normals are a cosine about the stretched view
// (Heitz, "Sampling the GGX Distribution of Visible Normals", 2018), so the polygon is that of the corners' halfway
// vectors.
#include "shaders/openpbr/reflect.glsl"

// Its corners wind anticlockwise as seen from the shaded point, which they are measured from.
struct Rectangle {
    vec3 centre;
    vec3 right;
    vec3 up;
};

// Returns one edge's term of Lambert's formula, between unit vectors.
vec3 edge_vector(vec3 from, vec3 to) {
    vec3 normal = cross(to, from);
    float sine = length(normal);
    return normal * (0.5 * atan(sine, dot(from, to)) / max(sine, 1e-20));
}

// Edges 0 to 3 are the rectangle's, cut off at a horizon, and edge 4 runs along the horizon to close the rest.
// `horizon` holds that edge's ends, as the earlier ones find them. Returns whether any of the edge is left.
bool clipped_edge(Rectangle rectangle, vec3 normal, int edge, inout mat2x3 horizon, out mat2x3 ends) {
    ends = horizon;
    if (edge == 4) return horizon[0] != horizon[1];
    for (int end = 0; end < 2; ++end) {
        int corner = (edge + end) % 4;
        ends[end] = rectangle.centre + (corner == 1 || corner == 2 ? rectangle.right : -rectangle.right) +
                    (corner >= 2 ? rectangle.up : -rectangle.up);
    }
    vec2 heights = normal * ends;
    if (heights[0] < 0.0 == heights[1] < 0.0) return heights[0] >= 0.0;
    vec3 crossing = mix(ends[0], ends[1], heights[0] / (heights[0] - heights[1]));
    if (heights[1] < 0.0) {
        horizon[0] = ends[1] = crossing;
    } else {
        horizon[1] = ends[0] = crossing;
    }
    return true;
}

// Returns the illuminance from the part of the rectangle above a horizon, as a vector.
vec3 irradiance_vector(Rectangle rectangle, vec3 normal) {
    vec3 sum = vec3(0.0);
    mat2x3 horizon = mat2x3(0.0);
    for (int edge = 0; edge < 5; ++edge) {
        mat2x3 ends;
        if (clipped_edge(rectangle, normal, edge, horizon, ends))
            sum += edge_vector(unit_or(ends[0], normal), unit_or(ends[1], normal));
    }
    return sum;
}

// The Fresnel term and the light's masking are taken at the mean of the normals that reflect the light. The rougher the
// lobe, the nearer that light is to the rectangle's `middle`.
Glint rectangle_glint(Rectangle rectangle, Lobe lobe, vec3 view, vec3 middle) {
    const int pieces = 4;  // A straight edge is a curve among halfway vectors.
    mat3 axes = axes_of(lobe);
    vec3 stretch = vec3(1.0 / lobe.alpha, 1.0);
    vec3 mirrored = reflect(-view, lobe.normal);
    vec3 sum = vec3(0.0);
    mat2x3 horizon = mat2x3(0.0);
    for (int edge = 0; edge < 5; ++edge) {
        mat2x3 ends;
        if (!clipped_edge(rectangle, lobe.normal, edge, horizon, ends)) continue;
        // The edge is cut where it comes nearest to the lobe's peak, which keeps a mirror's image true.
        vec3 from = unit_or(ends[0], lobe.normal);
        vec3 to = unit_or(ends[1], lobe.normal);
        vec2 cosines = vec2(dot(mirrored, from), dot(mirrored, to));
        vec2 weights = max(cosines - dot(from, to) * cosines.yx, 0.0);
        vec3 nearest = unit_or(from * weights.x + to * weights.y, unit_or(from + to, from));
        vec3 last;
        for (int i = 0; i <= pieces; ++i) {
            float aside = 2.0 * float(i) / float(pieces) - 1.0;
            vec3 light = unit_or(mix(nearest, aside < 0.0 ? from : to, square(aside)), nearest);
            vec3 facet = unit_or(((light + view) * axes) * stretch, vec3(0.0, 0.0, 1.0));
            if (i > 0) sum += edge_vector(last, facet);
            last = facet;
        }
    }
    vec3 stretched_view = normalize((view * axes) / stretch);
    float share = saturate(2.0 * dot(sum, stretched_view) / (pi * (1.0 + stretched_view.z)));
    vec3 facet = axes * unit_or(sum / stretch, vec3(0.0, 0.0, 1.0));
    vec3 light = unit_or(mix(reflect(-view, facet), middle, lobe.roughness), middle);
    float cos_light = max(dot(light, lobe.normal), 1e-3);
    return Glint(share * 2.0 * cos_light * lobe_visibility(lobe, light, cos_light), saturate(dot(view, facet)));
}

// `illuminance` is per unit of luminance, on a surface that faces the light.
Incidence rectangle_incidence(Surface surface, Rectangle rectangle, out float illuminance) {
    vec3 normal = surface.base.normal;
    vec3 above = irradiance_vector(rectangle, normal);
    vec3 whole = has(lobe_subsurface) ? irradiance_vector(rectangle, vec3(0.0)) : above;
    illuminance = max(length(whole), 1e-12);
    Incidence light;
    light.direction = unit_or(whole, -normal);
    light.cosine = max(dot(above, normal), 0.0) / illuminance;
    light.base = rectangle_glint(rectangle, surface.base, surface.view, light.direction);
    light.base.strength /= illuminance;
    if (has(lobe_coat)) {
        light.coat = rectangle_glint(rectangle, surface.coat, surface.view, light.direction);
        light.coat.strength /= illuminance;
    }
    return light;
}
