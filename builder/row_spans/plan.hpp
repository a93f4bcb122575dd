// Chooses between the one-launch and the six-launch form of row spans, and lays out their scratch.
#pragma once

#include <algorithm>
#include <bit>
#include <format>

#include "builder/error.hpp"
#include "builder/method.hpp"
#include "builder/row_spans/args.h"

FROXEL_METHOD_BEGIN

constexpr MethodTraits traits{.summary =
                                  "Row spans: a closed form for the run of cells that a light touches in each row"};

std::string with_shapes(std::string_view kernel, const BinJob& job) {
    return std::format("{}{}", kernel, FROXEL_IS_NULL(job.cones) ? "" : ".cones");
}

void add_one_launch(Plan& plan, const Args& args) {
    const uint lights = args.job.light_count;
    const uint rows = row_count(args.job.grid);
    const bool rows_are_many = rows > 8 * plan.target().processors;
    const uint threads = lights > 1024 ? 1024 : lights > 256 || !rows_are_many ? 256 : 64;
    plan.launch(with_shapes(std::format("bin_rows.{}", threads), args.job), rows, threads, args);
}

void add_six_launches(Plan& plan, Args args) {
    const BinJob& job = args.job;
    const uint rows = row_count(job.grid);
    const auto columns = static_cast<uint>(job.grid.x.count);
    const uint processors = plan.target().processors;
    args.chunk_lights = std::clamp(std::bit_ceil(divide_up(job.light_count, 2 * processors)), 32U, most_chunk_lights);
    args.chunks = divide_up(job.light_count, args.chunk_lights);
    // A long row has under twice the segments that its entries would fill.
    args.most_segments = 2 * (job.entry_capacity / segment_entries) + 1;
    args.columns_per_tile = std::clamp(std::bit_ceil(columns), 8U, 64U);
    const std::size_t row_cursors = std::size_t{args.chunks} * rows;
    const std::size_t cell_cursors = std::size_t{args.most_segments} * columns;
    if (std::max(row_cursors, cell_cursors) > 1U << 30) throw Error("this many lights need a coarser grid");

    args.totals = plan.scratch<Totals>(1);
    args.boxes = plan.scratch<PackedBox>(job.light_count);
    args.row_cursors = plan.scratch<uint>(row_cursors);
    args.rows = plan.scratch<Stretch>(rows);
    args.segments = plan.scratch<Stretch>(args.most_segments);
    args.long_rows = plan.scratch<Stretch>(args.most_segments);
    args.entry_lights = plan.scratch<uint>(job.entry_capacity);
    args.entry_runs = plan.scratch<uint>(job.entry_capacity);
    args.cell_cursors = plan.scratch<uint>(cell_cursors);

    // The last three kernels loop over work that only the device can count.
    plan.launch(with_shapes("count_rows", job), args.chunks, sort_threads, args);
    plan.launch("place_rows", divide_up(rows, rows_per_tile), place_threads, args);
    plan.launch(with_shapes("scatter_rows", job), args.chunks, sort_threads, args);
    plan.launch("count_cells", min(args.most_segments, 8 * processors), sort_threads, args);
    plan.launch("place_cells", min(rows, 4 * processors), place_threads, args);
    plan.launch("fill_cells", min(args.most_segments + rows, 8 * processors), sort_threads, args);
}

void add_steps(Plan& plan, const BinJob& job) {
    const Args args{.job = job, .counters = plan.counters()};
    const double tests_per_processor = double(job.light_count) * row_count(job.grid) / plan.target().processors;
    const uint most_lights = plan.target().shared_bytes >= 40 * 1024 ? 4096 : 1024;
    if (job.light_count <= 256 || (job.light_count <= most_lights && tests_per_processor < 20000)) {
        add_one_launch(plan, args);
    } else {
        add_six_launches(plan, args);
    }
}

FROXEL_METHOD_END
