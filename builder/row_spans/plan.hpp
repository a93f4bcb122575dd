// Chooses among the three forms of row spans, sizes their blocks, and lays out their scratch.
//
// The thresholds were measured on an H200. They are in work for each processor, so that they carry to other cards.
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

// BinJob::tuning may name the number of launches, which is how the tests reach each form with any lights.
enum class Form : std::uint8_t { chosen = 0, one_launch = 1, two_launches = 2, six_launches = 6 };

constexpr uint most_window_threads = 512;

uint window_blocks(const Args& args) { return row_count(args.job.grid) * window_count(args); }

bool has_many_windows(const Args& args, const Target& target) { return window_blocks(args) > 8 * target.processors; }

std::string with_shapes(std::string_view kernel, const BinJob& job) {
    return std::format("{}{}", kernel, FROXEL_IS_NULL(job.cones) ? "" : ".cones");
}

void launch_windows(Plan& plan, std::string_view kernel, uint threads, Args args) {
    if (window_blocks(args) >= 1U << 22) throw Error("this device needs a coarser grid");
    args.per_line = 1.0F / static_cast<float>(args.job.grid.y.count);
    args.per_window = 1.0F / static_cast<float>(window_count(args));
    plan.launch(with_shapes(std::format("{}.{}", kernel, threads), args.job), window_blocks(args), threads, args);
}

void add_one_launch(Plan& plan, Args args) {
    const uint lights = args.job.light_count;
    const bool is_one_wave = window_blocks(args) <= 2 * plan.target().processors;
    const uint threads = std::clamp(std::bit_ceil(is_one_wave ? lights : divide_up(lights, tests_per_thread)), 128U,
                                    most_window_threads);
    args.holds_all =
        is_one_wave && lights > 0 && lights <= std::min(threads, 256U) && FROXEL_IS_NULL(args.job.cones) ? 1 : 0;
    launch_windows(plan, "bin_rows", threads, args);
}

void add_two_launches(Plan& plan, Args args) {
    const BinJob& job = args.job;
    const Target& target = plan.target();
    // A coarse grid has too few rows to fill the device, so they are cut into narrower windows.
    const uint enough_blocks = (job.light_count < 8192 ? 2 : 4) * target.processors;
    while (window_blocks(args) < enough_blocks && args.window_shift > 2 &&
           plane_count(args) + window_count(args) <= most_planes)
        --args.window_shift;
    const uint lights_per_line = job.light_count / (job.grid.y.count * window_count(args));
    uint threads = lights_per_line < 64 ? 128 : 256;
    if (lights_per_line >= 1000 && !has_many_windows(args, target)) threads = most_window_threads;

    const uint blocks = divide_up(job.light_count, block_words * target.warp_size);
    args.plane_words = blocks * block_words;
    args.totals = plan.scratch<Totals>(1);
    args.planes = plan.scratch<uint>(std::size_t{plane_count(args)} * args.plane_words);
    args.entries = plan.scratch<Entry>(job.entry_capacity);
    plan.launch(with_shapes("mark_planes", job), blocks, mark_threads, args);
    launch_windows(plan, "bin_windows", threads, args);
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
    args.entries = plan.scratch<Entry>(job.entry_capacity);
    args.boxes = plan.scratch<PackedBox>(job.light_count);
    args.row_cursors = plan.scratch<uint>(row_cursors);
    args.rows = plan.scratch<Stretch>(rows);
    args.segments = plan.scratch<Stretch>(args.most_segments);
    args.long_rows = plan.scratch<Stretch>(args.most_segments);
    args.cell_cursors = plan.scratch<uint>(cell_cursors);

    // The last three kernels loop over work that only the device can count.
    plan.launch(with_shapes("count_rows", job), args.chunks, sort_threads, args);
    plan.launch("place_rows", divide_up(rows, rows_per_tile), place_threads, args);
    plan.launch(with_shapes("scatter_rows", job), args.chunks, sort_threads, args);
    plan.launch("count_cells", min(args.most_segments, 8 * processors), sort_threads, args);
    plan.launch("place_cells", min(rows, 4 * processors), place_threads, args);
    plan.launch("fill_cells", min(args.most_segments + rows, 32 * processors), sort_threads, args);
}

Form form_for(const Args& args, const Target& target) {
    const uint lights = args.job.light_count;
    const auto wished = static_cast<Form>(args.job.tuning);
    // In the first two forms, every block looks at every light: at its sphere, or at three bits.
    const double looks_per_processor = double(lights) * window_blocks(args) / target.processors;
    const bool one_pays = wished == Form::chosen ? looks_per_processor < 7e3 : wished == Form::one_launch;
    // With few windows, a clump of lights keeps one block busy for longer than sorting would take.
    const uint most_lights = (has_many_windows(args, target) ? 1600 : 900) * target.processors;
    const bool two_pay =
        wished == Form::chosen ? looks_per_processor < 3.5e6 && lights < most_lights : wished != Form::six_launches;
    if (lights == 0 || (one_pays && lights <= most_window_threads * tests_per_thread)) return Form::one_launch;
    return two_pay && plane_count(args) <= most_planes ? Form::two_launches : Form::six_launches;
}

void add_steps(Plan& plan, const BinJob& job) {
    const uint widest = std::min(std::bit_ceil(static_cast<uint>(job.grid.x.count)), 2 * plan.target().warp_size);
    const Args args{
        .job = job, .counters = plan.counters(), .window_shift = static_cast<uint>(std::countr_zero(widest))};
    switch (form_for(args, plan.target())) {
        case Form::one_launch: return add_one_launch(plan, args);
        case Form::two_launches: return add_two_launches(plan, args);
        default: return add_six_launches(plan, args);
    }
}

FROXEL_METHOD_END
