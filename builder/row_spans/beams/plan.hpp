// Sizes the launches of the beam form for the grid, the lights, the cameras and the device.
#pragma once

#include <algorithm>

#include "builder/method.hpp"
#include "builder/row_spans/beams/args.h"

FROXEL_METHOD_BEGIN

constexpr uint beam_fixed_bytes = 3 * 1024;  // What bin_beams declares beside the pool, at most.
constexpr uint most_beam_bytes = 60 * 1024;  // On an H100, more leaves too little to the cache.

// A lane keeps the results of one word of lights.
uint most_beam_lights(const Target& target) { return beam_warps * target.warp_size * target.warp_size; }

BeamShape shape_of_width(const Grid& grid, uint warp_size, uint most_width) {
    const auto columns = static_cast<uint>(grid.x.count);
    const uint layers = divide_up(grid.slices, 2 * warp_size);
    const uint width = divide_up(columns, divide_up(columns, most_width));
    const uint bands = divide_up(columns, width);
    return {.width = width,
            .bands = bands,
            .slices = divide_up(grid.slices, layers),
            .beams = bands * grid.y.count * layers,
            .per_width = 1.0F / static_cast<float>(width),
            .per_band = 1.0F / static_cast<float>(bands),
            .per_line = 1.0F / static_cast<float>(grid.y.count)};
}

// Takes the narrowest beams that all run at once. Wider ones have less to do in all, but take longer each.
BeamShape choose_shape(const BinJob& job, const Target& target, uint cameras) {
    const uint wave = 2 * target.processors;
    uint width = 1;
    while (width < target.warp_size && shape_of_width(job.grid, target.warp_size, width).beams * cameras > wave)
        ++width;
    return shape_of_width(job.grid, target.warp_size, width);
}

// An entry takes a whole word in GLSL; see `shorts_per_word`.
BeamPool lay_out_beam(const BeamShape& shape, uint warp_size, uint candidates, uint entries) {
    BeamPool pool{.most_candidates = candidates, .most_entries = entries, .lights = entries};
    pool.boxes = pool.lights + candidates;
    pool.columns = round_up(pool.boxes + round_up(candidates, warp_size), 2);
    pool.cells = pool.columns + 2 * shape.width * (divide_up(entries, warp_size) + 1);
    return pool;
}

uint bytes_of(const BeamPool& pool, const BeamShape& shape) {
    return (pool.cells + 2 * shape.width * shape.slices) * sizeof(uint);
}

// It is the same for every job, since Vulkan compiles a shader for each size.
uint pool_bytes_on(const Target& target) { return std::min(target.shared_bytes - beam_fixed_bytes, most_beam_bytes); }

// Too many candidates cost more than too many entries. Room for half again as many entries is best on an H100.
BeamPool choose_pool(const BinJob& job, const BeamShape& shape, const Target& target) {
    for (uint size = most_beam_lights(target);; size = size * 15 / 16) {
        const uint candidates = std::max(std::min(job.light_count, size), beam_warps * target.warp_size);
        const uint entries = std::clamp(size * 3 / 2, candidates, candidates * shape.slices);
        const BeamPool pool = lay_out_beam(shape, target.warp_size, candidates, entries);
        if (bytes_of(pool, shape) <= pool_bytes_on(target)) return pool;
    }
}

// Takes up to most_launch_cameras grids, or with none the job's own. `planned_cameras` decides the beams' width.
void add_beams(Plan& plan, const BinJob& job, std::span<const Grid> grids, uint planned_cameras, bool is_followed) {
    const Target& target = plan.target();
    WithTable<BeamArgs, BeamCamera, most_launch_cameras> all{};
    BeamArgs& args = all.args;
    args = {
        .job = job, .counters = plan.counters(), .rulers = make_rulers(job.grid), .is_followed = is_followed ? 1U : 0U};
    args.shape = choose_shape(job, target, planned_cameras);
    args.pool = choose_pool(job, args.shape, target);
    const std::string shapes = shapes_of(job);
    const uint threads = beam_warps * target.warp_size;
    if (grids.empty()) return plan.launch("bin_beams" + shapes, args.shape.beams, threads, args, pool_bytes_on(target));
    std::ranges::transform(grids, all.table, [](const Grid& grid) { return BeamCamera{grid, make_rulers(grid)}; });
    plan.launch("bin_beams.cameras" + shapes, args.shape.beams * grids.size(), threads, all, pool_bytes_on(target));
}

FROXEL_METHOD_END
