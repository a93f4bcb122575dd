// The software raster draws with atomics, which keep the greatest depth at each pixel and the id beside it: Schuetz,
// Kerbl and Wimmer, "Rendering Point Clouds with Compute Shaders and Vertex Order Optimization" (2021).
//
// Clip-space positions here have x and y in pixels of the view, times w.
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "shaders/frame.glsl"

FROXEL_ARRAY(Longs, uint64_t, 8)

// A disc bulges toward the eye by this share of its radius. Where discs overlap, each pixel then shows the closest
// point.
const float bulge = 0.75;

mat4 clip_from_mesh(uint instance) {
    mat4 from_mesh = mat4(frame.scene.instances.at[instance].world_from_mesh);
    from_mesh[3].xyz = frame.scene.instances.at[instance].from_eye;
    vec2 middle = 0.5 * vec2(pass.viewport.extent);
    return mat4(middle.x, 0, 0, 0, 0, middle.y, 0, 0, 0, 0, 1, 0, middle, 0, 1) * (pass.clip_from_eye * from_mesh);
}

// Returns the most that each coordinate changes over a unit of the mesh.
vec4 stretch_of(mat4 clip) { return sqrt(clip[0] * clip[0] + clip[1] * clip[1] + clip[2] * clip[2]); }

vec4 corner_of(mat4 clip, Vec3s positions, uint index) {
    return clip * vec4(positions.at[frame.scene.indices.at[index]], 1.0);
}

// Discs are drawn smaller in a depth map, which can do with a few holes.
float drawn_share() { return pass.viewport.winding == 0.0 ? 0.8 : 1.0; }

// Returns a disc's centre, and two radii at right angles.
mat3x4 disc_in_clip(mat4 clip, vec4 centre, uint disc, float radius) {
    vec3 normal = disc_normal(disc);  // Its z is not negative.
    vec2 bent = normal.xy / (1.0 + normal.z);
    vec3 first = vec3(1.0, 0.0, 0.0) - normal.x * vec3(bent, 1.0);
    vec3 second = vec3(0.0, 1.0, 0.0) - normal.y * vec3(bent, 1.0);
    return mat3x4(centre, mat3x4(clip) * (radius * first), mat3x4(clip) * (radius * second));
}

// Returns how z and w change from a disc's centre to its rim, besides its slope.
vec2 rim_recess(vec4 stretch, float radius) { return bulge * radius * vec2(-stretch.z, stretch.w); }

void keep_nearest(ivec2 pixel, float depth, uint id) {
    if (!(depth > 0.0 && depth <= 1.0)) return;
    uint index = uint((pixel.y + pass.viewport.corner.y) * pass.viewport.row_length + pixel.x + pass.viewport.corner.x);
    if (pass.viewport.winding == 0.0) {
        atomicMax(pass.nearest.at[index], floatBitsToUint(depth));
    } else {
        atomicMax(Longs(pass.nearest).at[index], packUint2x32(uvec2(id, floatBitsToUint(depth))));
    }
}

// `place` is from the disc's centre, in radii.
void keep_within_disc(ivec2 pixel, vec2 place, vec2 z_and_w, vec2 recess, uint id) {
    float share = dot(place, place);
    z_and_w += share * recess;
    if (share <= 1.0) keep_nearest(pixel, z_and_w.x / z_and_w.y, id);
}
