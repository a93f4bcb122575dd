// For visible cells, before the sort: a block a *stretch* of lights keeps those that may reach any geometry, in order.
//
// The pool holds a pyramid of the patches' depths. A light looks at the level where it covers two patches either way.
#include "builder/row_spans/depth_keys.h"
#include "builder/row_spans/scatter/sharing.h"

FROXEL_METHOD_BEGIN

FROXEL_CONST uint top_level = 6u;

// The four patches of a level that hold these corners, which are places in the lowest level.
FROXEL_DEVICE uvec2 unite_corners(uint level, uvec2 low, uvec2 high) {
    low >>= level;
    high >>= level;
    return unite(
        unite(unpack_keys(pool_word(pyramid_line(low.y), low.x)), unpack_keys(pool_word(pyramid_line(low.y), high.x))),
        unite(unpack_keys(pool_word(pyramid_line(high.y), low.x)),
              unpack_keys(pool_word(pyramid_line(high.y), high.x))));
}

// The lowest level must be in the pool, or on its way there. Holds barriers.
FROXEL_DEVICE void build_pyramid(uvec2 patches) {
    uvec2 last = uvec2(patch_columns + patches.x, patches.y) - 1u;
    barrier();
    FROXEL_UNROLL
    for (uint level = 1u; level <= top_level; ++level) {
        uint columns = patch_columns >> level;
        FROXEL_KEEP_LOOP
        for (uint i = thread_index(); (i / columns) << level <= last.y; i += threads) {
            uvec2 own = uvec2(columns + i % columns, i / columns);
            uvec2 high = (own << level) + low_bits(level);
            pool_word(pyramid_line(own.y), own.x) =
                pack_keys(unite_corners(level - 1u, uvec2(min(own.x << level, last.x), own.y << level),
                                        uvec2(min(high.x, last.x), min(high.y, last.y))));
        }
        barrier();
    }
}

FROXEL_DEVICE float value_at(vec4 plane, vec3 point) {
    return plane.w + plane.x * point.x + plane.y * point.y + plane.z * point.z;
}

// The share of the picture that a ball's centre and radius cover along one axis. A point that lies (dx, dz) from the
// centre differs from the centre's slope s by (dx - s * dz) / its own depth.
FROXEL_DEVICE Span shares_of(Grid grid, SieveAxis axis, vec3 centre, float depth, float radius) {
    float lateral = value_at(axis.offset, centre);
    float reach = axis.stretch * radius;
    if (grid.perspective != 0u) {
        lateral /= max(depth, grid.near_depth);
        reach = sqrt(1.0f + lateral * lateral) * (radius / max(depth - radius, grid.near_depth));
    }
    return Span(to_unit_range(lateral - reach, axis.scale, axis.shift),
                to_unit_range(lateral + reach, axis.scale, axis.shift));
}

// Returns the lanes whose light may reach any geometry. This is far cheaper than light_box, and a little looser.
FROXEL_DEVICE uint lanes_that_may_reach(Sieve sieve, Grid grid, LightSphere sphere, LightCone cone) {
    Ball ball = rough_ball(sphere, cone);
    float depth = value_at(sieve.depth, ball.centre);
    float radius =
        ball.radius + sieve.slack_per_range * sphere.range + sieve.slack_per_depth * abs(depth) + sieve.slack;
    Span x = shares_of(grid, sieve.x, ball.centre, depth, radius);
    Span y = shares_of(grid, sieve.y, ball.centre, depth, radius);
    uvec2 low = uvec2(x.low * sieve.x.patches + float(patch_columns), y.low * sieve.y.patches);
    uvec2 high = uvec2(x.high * sieve.x.patches + float(patch_columns), y.high * sieve.y.patches);
    uint level = highest_bit(2u * max(max(high.x - low.x, high.y - low.y), 1u) - 1u);
    uvec2 keys = unite_corners(level, low, high) | 0xffffu;
    return warp_ballot(min(x.high - x.low, y.high - y.low) > 0.0f) &
           warp_ballot(~key_of_depth(depth + radius) <= keys.x) & warp_ballot(key_of_depth(depth - radius) <= keys.y);
}

// Stores the lights that it keeps from `place` on, and returns the place after them. Holds barriers.
FROXEL_DEVICE uint sift(Args args, Grid grid, Range lights, uint place, bool is_first) {
    Range share = warp_share(lights);
    LightSphere spheres[sifted_per_thread];
    FROXEL_UNROLL
    for (uint i = 0u; i < sifted_per_thread; ++i)
        spheres[i] = args.job.spheres.at[min(share.first + i * warp_size + lane_index(), lights.end - 1u)];
    if (is_first) {
        build_pyramid(args.sifting.patches);
    } else {
        barrier();
    }

    uint kept[sifted_per_thread];
    uint count = 0u;
    FROXEL_UNROLL
    for (uint i = 0u; i < sifted_per_thread; ++i) {
        kept[i] = 0u;
        if (share.first + (i - i % 4u) * warp_size < share.end) {
            uint light = share.first + i * warp_size + lane_index();
            LightCone cone = cone_of(args.job, min(light, lights.end - 1u));
            kept[i] = lanes_that_may_reach(args.sifting.sieve, grid, spheres[i], cone) & warp_ballot(light < share.end);
            count += count_bits(kept[i]);
        }
    }
    Sums sums = sum_warps(uvec2(count, 0u));
    uint cursor = place + sums.before.x;
    FROXEL_UNROLL
    for (uint i = 0u; i < sifted_per_thread; ++i) {
        if ((kept[i] & bit_at(lane_index())) != 0u)
            args.kept_lights.at[cursor + count_bits_below_lane(kept[i])] = share.first + i * warp_size + lane_index();
        cursor += count_bits(kept[i]);
    }
    return place + sums.total.x;
}

FROXEL_DEVICE void sift_stretch(Args args, Grid grid) {
    const uint round_lights = sifted_per_thread * threads;
    uint start = block_index() * args.sifting.stretch_lights;
    uint end = min(start + args.sifting.stretch_lights, args.job.light_count);
    uint place = start;
    FROXEL_KEEP_LOOP
    for (uint first = start; first < end; first += round_lights)
        place = sift(args, grid, Range(first, min(first + round_lights, end)), place, first == start);
    // The blocks share the work of keeping the pyramid for sort_chunks.
    FROXEL_KEEP_LOOP
    for (uint i = block_index() * warp_size + lane_index();
         warp_index() == 0u && i < pyramid_line(args.sifting.patches.y) / 4u; i += block_count() * warp_size)
        args.pyramid.at[i] = Quad(pool_quad(0u, i));
    if (thread_index() == 0u) args.kept_counts.at[block_index()] = place - start;
}

FROXEL_DEVICE void run(Args args) {
    Quads patches = FROXEL_CAST(Quads, args.patches);
    const uint line_quads = patch_columns / 4u;
    for (uint i = thread_index(); i < args.sifting.patches.y * line_quads; i += threads) {
        Quad quad = patches.at[i];
        set_pool_quad(pyramid_line(i / line_quads) + patch_columns, i % line_quads, quad.words);
    }
    if (args.job.grid.perspective != 0u) {
        sift_stretch(args, with_perspective(args.job.grid, 1u));
    } else {
        sift_stretch(args, with_perspective(args.job.grid, 0u));
    }
}

FROXEL_METHOD_END
FROXEL_KERNEL
