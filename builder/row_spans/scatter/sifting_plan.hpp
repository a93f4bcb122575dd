// Sizes the two launches that come before the scatter form's own, for visible cells.
#pragma once

#include <algorithm>
#include <bit>
#include <format>

#include "builder/method.hpp"
#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

// The logarithm of how many things must share each of `most` places.
uint shift_to_fit(uint count, uint most) { return static_cast<uint>(std::bit_width((count - 1) / most)); }

Sieve make_sieve(const Grid& grid, uvec2 patch_shift) {
    const auto plane = [&](const vec3& normal) { return vec4(normal, -dot(normal, grid.eye)); };
    const auto axis_of = [&](const TileAxis& axis, const vec3& direction, uint shift) {
        const float scale = 1 / (axis.limit * axis.tile_size);
        return SieveAxis{.offset = plane(direction - axis.shear * grid.forward),
                         .stretch = std::hypot(1.0F, axis.shear),
                         .scale = scale,
                         .shift = -axis.first_edge * scale,
                         .patches = axis.limit / static_cast<float>(1U << shift) * (1 - 1e-5F)};
    };
    const float spread = grid.perspective != 0 ? grid.reach / grid.far_depth : 0;
    return {.x = axis_of(grid.x, grid.right, patch_shift.x),
            .y = axis_of(grid.y, grid.down, patch_shift.y),
            .depth = plane(grid.forward),
            .slack = rough_margins *
                     (grid.margin_floor + (grid.perspective != 0 ? 0 : grid.margin_per_distance * grid.reach)),
            .slack_per_depth = rough_margins * grid.margin_per_distance * spread,
            .slack_per_range = rough_slack_per_range(grid)};
}

// The two launches that leave the lights which may reach visible cells. There must be at least one light. `wave` blocks
// run at once.
void add_sifting(Plan& plan, Args& args, uint wave) {
    const uint warp_size = plan.target().warp_size;
    const uint lights = args.job.light_count;
    const uvec2 tiles(args.job.grid.x.count, args.job.grid.y.count);
    const uvec2 shift(shift_to_fit(tiles.x, patch_columns), shift_to_fit(tiles.y, most_patch_lines));
    const uint stretch_lights = round_up(divide_up(lights, std::min(wave, most_stretch_warps * warp_size)), warp_size);
    const Sifting& sifting = args.sifting = {.sieve = make_sieve(args.job.grid, shift),
                                             .patch_shift = shift,
                                             .patches = ((tiles - 1U) >> shift) + 1U,
                                             .stretch_lights = stretch_lights,
                                             .stretches = divide_up(lights, stretch_lights),
                                             .least_chunks = divide_up(wave, args.paging.pages)};
    args.patches = plan.scratch<uint>(std::size_t{sifting.patches.y} * patch_columns);
    args.pyramid = plan.scratch<Quad>(pyramid_line(sifting.patches.y) / 4);
    args.kept_lights = plan.scratch<uint>(lights);
    if (lights > 1U << run_shift && args.bin_shift > 0) args.light_numbers = plan.scratch<uint>(lights);
    plan.launch("find_patches", divide_up(sifting.patches.x, warp_size) * sifting.patches.y, patch_warps * warp_size,
                args);
    plan.launch(std::format("sift_lights{}", shapes_of(args.job)), sifting.stretches, block_warps * warp_size, args,
                pyramid_line(most_patch_lines) * sizeof(uint));
}

FROXEL_METHOD_END
