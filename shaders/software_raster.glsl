// The software raster draws with atomics, which keep the greatest depth at each pixel and the id beside it: Schuetz,
// Kerbl and Wimmer, "Rendering Point Clouds with Compute Shaders and Vertex Order Optimization" (2021).
//
// Clip-space positions here have x and y in pixels of the view, times w.
#define SOFTWARE_RASTER
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#include "shaders/frame.glsl"

FROXEL_ARRAY(Longs, uint64_t, 8)

const int most_pixels = 1024;  // A thread draws no primitive that covers more.

// A corner of the triangle that the hardware draws for a large primitive. See keep_within_disc.
struct LargeCorner {
    vec4 position;
    vec2 place;
    vec2 recess;
};

mat4 clip_from_mesh(uint instance) {
    mat4 from_mesh = mat4(frame.scene.instances.at[instance].world_from_mesh);
    from_mesh[3].xyz = frame.scene.instances.at[instance].from_eye;
    vec2 middle = 0.5 * vec2(pass.viewport.extent);
    return mat4(middle.x, 0, 0, 0, 0, middle.y, 0, 0, 0, 0, 1, 0, middle, 0, 1) * (pass.clip_from_eye * from_mesh);
}

// Leaves a large primitive to the hardware. Returns false for a disc that finds the list full; triangles always fit.
bool defer(uint id, bool is_disc) {
    if (is_disc && pass.large_list.at[0] >= 3u * most_large_discs) return false;
    pass.large_list.at[large_header + atomicAdd(pass.large_list.at[0], 3u) / 3u] = id;
    return true;
}

// Returns the first and the last pixel with its centre between two positions.
ivec4 pixels_between(vec2 low, vec2 high) {
    vec2 extent = vec2(pass.viewport.extent);
    return ivec4(ceil(clamp(low - 0.5, vec2(0.0), extent)), floor(clamp(high - 0.5, vec2(-1.0), extent - 1.0)));
}

int pixel_count(ivec4 box) { return max(box.z - box.x + 1, 0) * max(box.w - box.y + 1, 0); }

ivec2 next_pixel(ivec2 pixel, ivec4 box) { return pixel.x < box.z ? pixel + ivec2(1, 0) : ivec2(box.x, pixel.y + 1); }

float cross_of(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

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

#include "shaders/geometry/kinds.glsl"
