// Percentage-closer soft shadows, after Fernando (2005).
//
// Depth is reversed and, for a caster, the reciprocal of distance. So for the sun and casters alike a plane's depth is
// linear across the map, and a penumbra's radius there is proportional to the gap between two depths.
#include "shaders/frame.glsl"

// A point as a map sees it, and the plane through it that taps are compared with.
struct Receiver {
    vec2 position;  // For the sun it is in lengths from the eye. A caster's map runs from -1 to 1.
    float depth;
    vec2 slope;
    float spread;  // A penumbra's radius for a gap of 1.
    float least_radius;
    float most_radius;
    float texel;  // The receiver stands clear of its surface in a map with texels this wide.
    vec2 noise;
    Cascade map;  // Only a caster sets it. The sun's map is chosen by the radius.
};

Cascade cascade_holding(vec2 position, float radius, float noise) {
    uint i = 0u;
    for (; i + 1u < frame.maps.sun.cascade_count; ++i) {
        Cascade cascade = frame.maps.sun.cascades[i];
        vec2 off_centre = abs((position - cascade.corner) * cascade.per_length - 0.5);
        // The noise blends one cascade into the next.
        if (max(off_centre.x, off_centre.y) + radius * cascade.per_length < 0.495 - 0.03 * noise) break;
    }
    return frame.maps.sun.cascades[i];
}

// A disc of taps about the receiver.
struct Disc {
    vec3 centre;  // This and the radius are in texture coordinates.
    vec2 radius;
    float depth;
    vec2 slope;  // The receiver's depth changes so much over a radius.
    vec2 cone;   // A blocker's penumbra reaches x * gap + y radii.
};

Disc disc_about(bool is_sun, Receiver receiver, float radius, float least_texels) {
    radius = clamp(radius, receiver.least_radius, receiver.most_radius);
    Cascade map = is_sun ? cascade_holding(receiver.position, radius, receiver.noise.x) : receiver.map;
    float texel = 1.0 / (map.per_length * float(is_sun ? textureSize(sun_depths, 0).x : caster_tile_side));
    vec2 scale = is_sun ? vec2(map.per_length) : map.per_length / vec2(3.0, 2.0);
    radius = max(radius, least_texels * texel);
    // A tap reads texels up to one away, where the plane is higher by its slope.
    float bias =
        max(texel - receiver.texel, 0.0) * (abs(receiver.slope.x) + abs(receiver.slope.y)) + 1e-6 * receiver.depth;
    return Disc(vec3((receiver.position - map.corner) * scale, map.layer), radius * scale, receiver.depth + bias,
                radius * receiver.slope, vec2(1.5 * receiver.spread, 2.0 * texel) / radius);
}

// Returns the mean gap to the blockers under a disc, and their share of its taps. With `within_cone`, those are left
// out whose penumbra cannot reach the receiver, such as the other wall of a corner.
vec2 find_blockers(sampler2DArray depths, Disc disc, int taps, vec2 noise, bool within_cone) {
    Spiral spiral = make_spiral(taps, noise);
    vec2 sum = vec2(0.0);
    vec2 tap = vec2(0.0);
    for (int i = 0; i <= taps; ++i, tap = next_tap(spiral)) {
        float depth = textureLod(depths, disc.centre + vec3(tap * disc.radius, 0.0), 0.0).r;
        float gap = max(depth - disc.depth, 0.0);
        bool can_reach = !within_cone || dot(tap, tap) < square(disc.cone.x * gap + disc.cone.y);
        if (depth > max(disc.depth + dot(disc.slope, tap), 0.0) && can_reach) sum += vec2(gap, 1.0);
    }
    return sum / vec2(max(sum.y, 1.0), taps + 1);
}

// Returns the visibility, and the gap to what blocks the light. `blockers` is what a first, wide search found.
//
// A second search, over the radius that the first implies, keeps a shadow sharp at the foot of a tall thing.
vec2 soft_shadow(bool is_sun, sampler2DArray depths, sampler2DArrayShadow tests, Receiver receiver, vec2 blockers,
                 int search_taps) {
    Disc implied = disc_about(is_sun, receiver, receiver.spread * blockers.x, 2.0);
    vec2 nearer = find_blockers(depths, implied, blockers.y > 0.0 ? search_taps : 4, receiver.noise, true);
    float gap = nearer.x;
    if (nearer.y == 0.0 || (nearer.y == 1.0 && blockers.y == 1.0)) return vec2(1.0 - nearer.y, gap);

    Disc disc = disc_about(is_sun, receiver, receiver.spread * gap, 1.4);  // Less would show the texels.
    Spiral spiral = make_spiral(2 * search_taps, receiver.noise);
    float lit = 0.0;
    for (int i = 0; i < 2 * search_taps; ++i) {
        vec2 tap = next_tap(spiral);
        vec4 place = vec4(disc.centre + vec3(tap * disc.radius, 0.0), max(disc.depth + dot(disc.slope, tap), 0.0));
        lit += texture(tests, place);  // The maps have one level, so derivatives do not matter.
    }
    return vec2(lit / float(2 * search_taps), gap);
}

vec2 sun_pcss(Receiver receiver) {
    const int search_taps = 16;
    Disc widest = disc_about(true, receiver, receiver.spread * (1.0 - receiver.depth), 2.0);
    vec2 blockers = find_blockers(sun_depths, widest, search_taps, receiver.noise, false);
    // A finer cascade may hold a blocker too near for this one to tell from the receiver.
    if (blockers.y == 0.0 && disc_about(true, receiver, 0.0, 2.0).centre.z == widest.centre.z) return vec2(1.0, 0.0);
    return soft_shadow(true, sun_depths, sun_tests, receiver, blockers, search_taps);
}

// A pixel may see many casters, and most of them in full, so this first search is made to end there cheaply. Its taps
// are even over the octaves of its radius, and count only within the cone. With `is_shared`, all active lanes have the
// same caster, and pool their taps.
vec2 caster_pcss(Receiver receiver, bool is_shared) {
    const uint pooled_taps = 48u;
    uvec4 lanes = subgroupBallot(true);
    uint lane_count = is_shared ? subgroupBallotBitCount(lanes) : 1u;
    Disc disc = disc_about(false, receiver, receiver.most_radius, 2.0);
    vec4 gaps = textureGather(caster_depths, disc.centre) - disc.depth;
    float widest_gap = max(largest(gaps.xyz), gaps.w);
    bool is_hidden = widest_gap > 0.0;
    uint taps = min(divide_up(pooled_taps, lane_count), 12u);
    float octaves = log2(0.5 * disc.cone.y);
    for (uint i = 0u; i < taps; ++i) {
        float turn = 2.0 * pi * (receiver.noise.x + 0.618034 * float(i));
        float length = exp2(octaves * (float(i) + receiver.noise.y) / float(taps));
        vec2 tap = length * vec2(cos(turn), sin(turn));
        float gap = textureLod(caster_depths, disc.centre + vec3(tap * disc.radius, 0.0), 0.0).r - disc.depth;
        bool blocks = gap > dot(disc.slope, tap) && gap > 0.0 && length < disc.cone.x * gap + disc.cone.y;
        if (blocks) widest_gap = max(widest_gap, gap);
    }
    if (is_shared) widest_gap = subgroupMax(widest_gap);
    if (widest_gap <= 0.0) return vec2(1.0, 0.0);
    return soft_shadow(false, caster_depths, caster_tests, receiver, vec2(widest_gap, is_hidden ? 1.0 : 0.5), 8);
}
