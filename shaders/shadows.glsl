// Finds how much of the sun and of each shadow caster a point sees.
#include "shaders/pcss.glsl"
#include "shaders/point.glsl"

const float steepest_receiver = 12.0;       // This slope is 85 degrees from facing the light.
const float widest_penumbra = 0.2;          // Its radius is at most this share of the scene.
const float widest_caster_penumbra = 0.25;  // This is the tangent of its radius, as the caster sees it.

struct Shadowed {
    vec3 from_eye;
    vec3 normal;  // It is the primitive's own.
    vec3 to_eye;
    float lift;
    float blur;  // See DrawnInstance::shadow_blur.
    vec2 noise;
};

Shadowed shadowed_at(Point point, ivec2 pixel) {
    return Shadowed(point.attributes.from_eye, point.face_normal, point.to_eye, point.lift,
                    frame.scene.instances.at[point.meshlet.instance].shadow_blur,
                    pixel_noise(pixel, subpixel.noise_index));
}

// Returns the normal on the side that the light falls on; 0 if that is the far side of something opaque. Near the
// terminator a smooth normal may still see the light.
vec3 lit_side(Shadowed point, vec3 to_light) {
    float cosine = dot(point.normal, to_light);
    if (point.blur < 0.0) return cosine < 0.0 ? -point.normal : point.normal;
    // Under a surface there is no plane to speak of by the terminator, and beyond it.
    if (point.blur > 0.0) return normalize(mix(to_light, point.normal, smoothstep(0.0, 0.6, cosine)));
    return cosine < -0.3 ? vec3(0.0) : point.normal;
}

// Returns an offset in texels. A receiver moves along its normal, more at grazing angles, where texels are long on it.
// It also moves toward the eye, which takes it clear of the other side of any corner that it lies in.
vec3 receiver_offset(Shadowed point, vec3 normal, vec3 to_light) {
    vec3 along_surface = point.to_eye - point.normal * dot(point.to_eye, point.normal);
    return normal * (0.5 + 1.5 * length(cross(normal, to_light))) + 1.5 * along_surface;
}

// What crosses a blocker of this thickness adds to what passes it.
float with_translucency(Shadowed point, float visibility, float thickness) {
    return point.blur > 0.0 ? mix(exp(-square(thickness / point.blur)), 1.0, visibility) : visibility;
}

float sun_visibility(Shadowed point) {
    if (frame.maps.sun.cascade_count == 0u) return 1.0;
    vec3 to_light = frame.lighting.distant_lights[0].toward;
    vec3 normal = lit_side(point, to_light);
    if (normal == vec3(0.0)) return 0.0;
    vec3 position = frame.maps.sun.from_world * (point.from_eye + point.lift * normal);
    float per_texel = cascade_holding(position.xy, 0.0, 1.0).per_length * float(textureSize(sun_depths, 0).x);
    position += frame.maps.sun.from_world * receiver_offset(point, normal, to_light) / per_texel;
    normal = frame.maps.sun.from_world * normal;

    float depth_per_length = frame.maps.sun.depth_per_length;
    Receiver receiver;
    receiver.position = position.xy;
    receiver.depth = frame.maps.sun.depth_at_eye + position.z * depth_per_length;
    receiver.slope = -normal.xy / max(normal.z, 1.0 / steepest_receiver) * depth_per_length;
    receiver.spread = frame.lighting.sun_radius / depth_per_length;
    receiver.least_radius = 0.5 * point.blur;
    receiver.most_radius =
        max(widest_penumbra / frame.maps.sun.cascades[frame.maps.sun.cascade_count - 1u].per_length, point.blur);
    receiver.texel = 1.0 / per_texel;
    receiver.noise = point.noise;
    vec2 found = sun_pcss(receiver);
    return with_translucency(point, found.x, found.y / depth_per_length);
}

int cube_face(vec3 direction) {
    vec3 size = abs(direction);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return 2 * axis + int(direction[axis] < 0.0);
}

// `is_shared` says that all active lanes ask about the same caster.
float caster_visibility(Shadowed point, uint number, bool is_shared) {
    ShadowCaster caster = frame.maps.casters[number];
    vec3 from_caster = point.from_eye - caster.from_eye;
    vec3 to_light = -unit_or(from_caster, -point.normal);
    vec3 normal = lit_side(point, to_light);
    if (normal == vec3(0.0)) return 1.0 - caster.strength;
    bool is_cube = caster.half_width == 0.0;
    int face = is_cube ? cube_face(from_caster) : 0;
    float half_width = is_cube ? caster_guard : caster.half_width;
    float tiles = is_cube ? 1.0 : 2.0;
    float depth = is_cube ? largest(abs(from_caster)) : (caster.from_world * from_caster).z;
    float texel = 2.0 / (tiles * float(caster_tile_side));
    from_caster += receiver_offset(point, normal, to_light) * texel * half_width * depth + point.lift * normal;
    vec3 position = is_cube ? to_cube_face(face, from_caster) : caster.from_world * from_caster;
    float cosine = dot(normal, to_light);
    normal = is_cube ? to_cube_face(face, normal) : caster.from_world * normal;
    if (position.z <= caster.near_depth) return 1.0;

    Receiver receiver;
    receiver.position = position.xy / (position.z * half_width);
    receiver.depth = caster.near_depth / position.z;
    receiver.slope =
        -caster.near_depth * half_width * normal.xy / (max(cosine, 1.0 / steepest_receiver) * length(position));
    receiver.spread = caster.radius / (caster.near_depth * half_width);
    receiver.most_radius =
        clamp(0.98 - max(abs(receiver.position.x), abs(receiver.position.y)), 0.0, widest_caster_penumbra / half_width);
    receiver.least_radius = min(0.5 * point.blur / (position.z * half_width), receiver.most_radius);
    receiver.texel = texel;
    receiver.noise = point.noise;
    receiver.map = Cascade(-1.0 - 2.0 * vec2(face % 3, face / 3), 0.5 * tiles, caster.layer);
    vec2 found = caster_pcss(receiver, is_shared);
    float thickness = position.z - caster.near_depth / (receiver.depth + found.y);
    return mix(1.0, with_translucency(point, found.x, thickness), caster.strength);
}

// Returns a light's number among the casters, or no_caster.
uint caster_of(uint light) {
    for (uint place = light % caster_table_size;; place = next_table_place(place)) {
        uint entry = frame.maps.caster_table.at[place];
        if (entry == no_caster) return no_caster;
        if (entry / most_casters == light) return entry % most_casters;
    }
}

// For opaque surfaces, passes/shadow_mask.comp stores each visibility as a byte. The sun's is the first.
uint shadow_mask_word(ivec2 pixel, uint channel) {
    return channel / 4u * uint(frame.size.x * frame.size.y) + uint(pixel_index(pixel));
}

float masked_visibility(ivec2 pixel, uint channel) {
    return float(pass.shadow_mask.at[shadow_mask_word(pixel, channel)] >> channel % 4u * 8u & 255u) / 255.0;
}
