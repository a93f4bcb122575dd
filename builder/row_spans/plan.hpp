// Chooses between the two forms of row spans.
#pragma once

#include "builder/row_spans/gather/plan.hpp"
#include "builder/row_spans/scatter/plan.hpp"

FROXEL_METHOD_BEGIN

constexpr MethodTraits traits{.summary =
                                  "Row spans: a closed form for the run of cells that a light touches in each row"};

// BinJob::tuning may name the number of launches, which is how the tests reach each form with any lights.
enum class Form : std::uint8_t { chosen = 0, gather = 1, scatter = 2 };

// Every block of a gather looks at every light. On an H100, sorting is faster from so many looks for each processor on.
constexpr double most_looks = 1e4;

Form form_for(const Args& args, const Target& target) {
    if (!can_gather(args, target)) return Form::scatter;
    if (args.job.tuning != 0) return static_cast<Form>(args.job.tuning);
    const double looks = double(args.job.light_count) * gather_blocks(args, target) / target.processors;
    return looks < most_looks ? Form::gather : Form::scatter;
}

void add_steps(Plan& plan, const BinJob& job) {
    const Args args{.job = job, .counters = plan.counters(), .rulers = make_rulers(job.grid)};
    const std::string_view shapes = FROXEL_IS_NULL(job.cones) ? "" : ".cones";
    if (form_for(args, plan.target()) == Form::gather) {
        add_gather(plan, args, shapes);
    } else {
        add_scatter(plan, args, shapes);
    }
}

FROXEL_METHOD_END
