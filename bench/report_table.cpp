// The report for a terminal: for each back end, a line a case and a column a method.
#include <algorithm>
#include <format>
#include <map>

#include "bench/results.hpp"

namespace froxel {
namespace {

using Line = std::vector<std::string>;

std::string aligned(const std::vector<Line>& lines) {
    std::vector<std::size_t> widths(lines.front().size());
    for (const Line& line : lines) {
        for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
    }
    std::string text;
    for (const Line& line : lines) {
        text += std::format("{:<{}}", line.front(), widths.front());
        for (std::size_t i = 1; i < line.size(); ++i) text += std::format("  {:>{}}", line[i], widths[i]);
        text += '\n';
    }
    return text;
}

// A path's cases differ only in their frame.
bool has_frames(const BenchResults& results) {
    return std::ranges::any_of(results.cases, [](const BenchCase& each) { return each.frame > 0; });
}

Line case_headings(const BenchResults& results) {
    Line line{"family", "grid", "lights", "size", "order", "cells"};
    if (has_frames(results)) line.emplace_back("frame");
    return line;
}

Line line_of(const BenchResults& results, const BenchCase& each) {
    Line line{each.family, each.grid, std::to_string(each.lights), std::format("{:g}", each.size),
              each.order,  each.cells};
    if (has_frames(results)) line.push_back(std::to_string(each.frame));
    return line;
}

// `cell` gives a measurement's entry.
template <class Cell>
std::vector<Line> lines_of(const BenchResults& results, Route route, const Cell& cell) {
    const auto methods = results.methods_on(route);
    std::vector<Line> lines{case_headings(results)};
    for (const Method* method : methods) lines.front().emplace_back(method->name);
    for (const BenchCase& each : results.cases) {
        Line& line = lines.emplace_back(line_of(results, each));
        for (const Method* method : methods) line.push_back(cell(*each.find(route, *method)));
    }
    return lines;
}

std::string kernel_table(const BenchResults& results, Route route) {
    std::vector<Line> lines = lines_of(results, route, [](const Measurement& each) -> std::string {
        if (!each.skipped.empty()) return each.is_wrong ? "WRONG" : "-";
        return format_figure(each.kernel_us().median);
    });
    lines.front().insert(lines.front().end(), {"spread", "floor", "tightness", "speed-up"});
    for (std::size_t i = 0; i < results.cases.size(); ++i) {
        const BenchCase& each = results.cases[i];
        const Measurement* own = each.find(route, froxel_method());
        if (own == nullptr || !own->skipped.empty()) continue;
        const Summary time = own->kernel_us();
        const std::optional<double> ratio = each.speed_up(route);
        lines[i + 1].insert(
            lines[i + 1].end(),
            {std::format("{:.0f}%", 100 * (time.high - time.low) / time.median), format_figure(own->floor_us),
             std::format("{:.3f}", own->listed_per_touching), ratio ? std::format("{:.2f}x", *ratio) : "-"});
    }
    std::string text = aligned(lines);
    for (const std::string& cells : results.setup.cells) {
        const auto mean = results.mean_speed_up(route, cells);
        if (!mean) continue;
        text +=
            std::format("Geometric mean of the speed-ups{}: {:.2f}x", cells == "all" ? "" : " on visible cells", *mean);
        for (const std::string& family : results.families()) {
            if (const auto own = results.mean_speed_up(route, cells, family))
                text += std::format("; {} {:.2f}x", family, *own);
        }
        text += '\n';
    }
    return text;
}

std::string shading_table(const BenchResults& results, Route route) {
    bool any = false;
    const auto lines = lines_of(results, route, [&](const Measurement& each) {
        any |= each.shading_us.has_value();
        return each.shading_us ? format_figure(*each.shading_us) : "-";
    });
    return any ? std::format("\nShading at {}x{} with each method's lists, in microseconds\n{}",
                             results.setup.picture[0], results.setup.picture[1], aligned(lines))
               : "";
}

std::string cameras_table(const BenchResults& results, Route route) {
    std::vector<Line> lines{case_headings(results)};
    lines.front().insert(lines.front().end(), {"in one call", "a call each", "speed-up"});
    for (const BenchCase& each : results.cases) {
        const auto timing = std::ranges::find(each.camera_timings, route, &CameraTiming::route);
        if (timing == each.camera_timings.end()) continue;
        Line& line = lines.emplace_back(line_of(results, each));
        line.insert(line.end(), {format_figure(timing->one_call_us), format_figure(timing->calls_us),
                                 std::format("{:.2f}x", timing->calls_us / timing->one_call_us)});
    }
    return lines.size() > 1 ? std::format("\nfroxel with {} cameras, in microseconds for all\n{}",
                                          results.setup.cameras, aligned(lines))
                            : "";
}

std::string skipped_notes(const BenchResults& results) {
    std::map<std::string, std::pair<int, std::string>> notes;
    for (const BenchCase& each : results.cases) {
        for (const Measurement& measurement : each.measurements) {
            const bool was_binned = measurement.skipped.empty();
            const std::string& why = was_binned ? measurement.shading_skipped : measurement.skipped;
            if (why.empty()) continue;
            auto& [count, first] =
                notes[was_binned ? std::format("shading with {}", measurement.method->name)
                                 : std::format("{} on {}", measurement.method->name, name_of(measurement.route))];
            if (count++ == 0 || measurement.is_wrong)
                first = std::format("{} {} lights on {}: {}", each.lights, each.family, each.grid, why);
        }
    }
    std::string text = notes.empty() ? "" : "\nSkipped\n";
    for (const auto& [who, note] : notes)
        text += std::format("  {}, {} for {}\n", who,
                            note.first == 1 ? "once," : std::format("{} times, such as", note.first), note.second);
    return text;
}

}  // namespace

std::string format_table(const BenchResults& results) {
    std::string text = std::format(
        "Median microseconds with a {} cache. The last four columns are froxel's: its interquartile spread, the\n"
        "floor, listed over touching pairs, and the best other method that makes lists over it.\n",
        results.setup.timing.cold_cache ? "cold" : "warm");
    if (results.setup.seeds > 1) text += std::format("Medians and spreads are over {} seeds.\n", results.setup.seeds);
    for (const BackendFacts& backend : results.backends) {
        text += std::format("\n{}: {}{}{}; empty launch {:.1f} us, {:.0f} GB/s\n", name_of(backend.route),
                            backend.device, backend.driver.empty() ? "" : ", ", backend.driver, backend.empty_launch_us,
                            backend.gigabytes_per_second);
        text += kernel_table(results, backend.route) + shading_table(results, backend.route) +
                cameras_table(results, backend.route);
    }
    if (!results.handovers.empty()) text += "\nHand-over to Vulkan, in microseconds a frame\n";
    for (const Handover& each : results.handovers) {
        text +=
            std::format("  {}, {} at a time: {}\n", name_of(each.route), each.batch, format_figure(each.us_per_frame));
    }
    return text + skipped_notes(results);
}

}  // namespace froxel
