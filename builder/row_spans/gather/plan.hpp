// Sizes the one launch of the gather form.
#pragma once

#include <algorithm>
#include <bit>
#include <format>

#include "builder/method.hpp"
#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

constexpr uint least_gather_threads = 128;
constexpr uint most_gather_blocks = 1U << 22;  // Below this, a float tells a block its row exactly.
constexpr uint most_unculled_lights = 256;     // Each takes room in every cell.

// Gives the arguments the widest bins that a warp can rank.
Args with_gather_bins(Args args, const Target& target) {
    const uint width = std::min(std::bit_ceil(static_cast<uint>(args.job.grid.x.count)), 2 * target.warp_size);
    args.bin_shift = static_cast<uint>(std::countr_zero(width));
    return args;
}

uint gather_blocks(const Args& args, const Target& target) {
    return row_count(args.job.grid) * bins_in_row(with_gather_bins(args, target));
}

bool can_gather(const Args& args, const Target& target) {
    return args.job.light_count <= most_gather_threads * most_gather_tests &&
           gather_blocks(args, target) < most_gather_blocks;
}

void add_gather(Plan& plan, Args args) {
    args = with_gather_bins(args, plan.target());
    const uint lights = args.job.light_count;
    const uint blocks = gather_blocks(args, plan.target());
    const bool is_one_wave = blocks <= 2 * plan.target().processors;
    const uint threads = std::clamp(std::bit_ceil(is_one_wave ? lights : divide_up(lights, usual_gather_tests)),
                                    least_gather_threads, most_gather_threads);
    const bool holds_all = is_one_wave && lights > 0 && lights <= most_unculled_lights;
    args.gathering = {.holds_all = holds_all ? 1U : 0U,
                      .per_line = 1.0F / static_cast<float>(args.job.grid.y.count),
                      .per_bin = 1.0F / static_cast<float>(bins_in_row(args))};
    plan.launch(std::format("bin_rows.{}{}", threads, shapes_of(args.job)), blocks, threads, args);
}

FROXEL_METHOD_END
