// Chooses among the forms of row spans. The counts are where the faster form changes on an H100.
#pragma once

#include "builder/limits.hpp"
#include "builder/row_spans/beams/plan.hpp"
#include "builder/row_spans/gather/plan.hpp"
#include "builder/row_spans/scatter/plan.hpp"

FROXEL_METHOD_BEGIN

// BinJob::tuning may name a form, which is how the tests reach each with any lights that it can take.
enum class Form : std::uint8_t { chosen = 0, gather = 1, scatter = 2, beams = 3 };

constexpr uint most_gathered_rows = 512;      // Beams have fewer blocks to start.
constexpr double most_processor_tests = 1e4;  // Every block of a gather tests every light.
constexpr double most_cone_tests = 5e3;       // A cone's run costs several times a point's.
constexpr uint usual_beam_lights = 4096;
// With many cameras or visible cells, the scatter form has more launches to pay for.
constexpr uint batched_beam_lights = 8192;

Args args_of(const Plan& plan, const BinJob& job, bool is_followed) {
    return {
        .job = job, .counters = plan.counters(), .is_followed = is_followed ? 1U : 0U, .rulers = make_rulers(job.grid)};
}

Form form_for(const Args& args, const Target& target, bool has_cameras) {
    const auto named = static_cast<Form>(args.job.tuning);
    const uint lights = args.job.light_count;
    const bool is_plain = !has_cameras && !is_for_visible(args);
    const bool may_gather = is_plain && can_gather(args, target);
    const bool may_beam = lights <= most_beam_lights(target);
    if ((named == Form::gather && may_gather) || (named == Form::beams && may_beam) ||
        (named == Form::scatter && lights > 0))
        return named;
    if (may_gather && gather_blocks(args, target) <= most_gathered_rows) {
        const double tests = double(lights) * gather_blocks(args, target) / target.processors;
        return tests < (FROXEL_IS_NULL(args.job.cones) ? most_processor_tests : most_cone_tests) ? Form::gather
                                                                                                 : Form::scatter;
    }
    return may_beam && lights <= (is_plain ? usual_beam_lights : batched_beam_lights) ? Form::beams : Form::scatter;
}

void add_steps(Plan& plan, const BinJob& job) {
    const Args args = args_of(plan, job, false);
    const Form form = form_for(args, plan.target(), false);
    if (form == Form::gather) {
        add_gather(plan, args);
    } else if (form == Form::beams) {
        add_beams(plan, job, {}, 1, false);
    } else {
        add_scatter(plan, args);
    }
}

// Beams take many cameras in a launch. With more lights, one camera is work enough for the whole device.
void add_camera_steps(Plan& plan, const BinJob& all, const Cameras& cameras) {
    const std::size_t cells = cell_count(all.grid);
    const bool has_beams = form_for(args_of(plan, all, false), plan.target(), true) == Form::beams;
    const std::size_t at_once = has_beams ? std::min<std::size_t>(max_cells / cells, most_launch_cameras) : 1;
    for (std::size_t first = 0; first < cameras.grids.size(); first += at_once) {
        const auto grids = cameras.grids.subspan(first, std::min(at_once, cameras.grids.size() - first));
        const bool is_followed = first + grids.size() < cameras.grids.size();
        BinJob job = all;
        job.grid = grids.front();
        job.cells.at += first * cells;
        if (!FROXEL_IS_NULL(job.depths)) job.depths.at += first * cells;
        plan.reuse_scratch();
        if (has_beams) {
            add_beams(plan, job, grids, cameras.is_repeatable ? at_once : grids.size(), is_followed);
        } else {
            add_scatter(plan, args_of(plan, job, is_followed));
        }
    }
}

constexpr MethodTraits traits{
    .summary = "Row spans: a closed form for the run of cells that a light touches in each row",
    .skips_cells = true,
    .add_camera_steps = add_camera_steps};

FROXEL_METHOD_END
