// The report for a browser: one page with no scripts and no links, with a plot for each family and grid.
#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "bench/results.hpp"
#include "builder/rivals/registry.hpp"

namespace froxel {
namespace {

constexpr std::string_view head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Froxel benchmark</title>
<style>
body{font:15px/1.5 system-ui,sans-serif;color:#222;margin:2rem auto;max-width:78rem;padding:0 1rem}
main{display:flex;flex-wrap:wrap;gap:1rem} figure{margin:0} figcaption{font-weight:600;text-align:center}
svg text{font-size:11px;fill:#555} pre{overflow-x:auto;font-size:12px;background:#f6f6f6;padding:1rem}
.key span{margin-right:1.2rem;white-space:nowrap} .key svg{vertical-align:middle}
</style>
<h1>Froxel benchmark</h1>
<p>Kernel time against the number of lights; lower is better. Point at a mark for its figures.</p>
)";

constexpr std::array colors{"#d62728", "#7f7f7f", "#bcbd22", "#17becf", "#2ca02c",
                            "#1f77b4", "#9467bd", "#ff7f0e", "#8c564b", "#e377c2"};
constexpr std::array dashes{"none", "8 2 2 2", "5 3", "1.5 3"};  // Each route has one.
constexpr glm::dvec2 plot_size{400, 300};
constexpr glm::dvec2 plot_low{52, 268};
constexpr glm::dvec2 plot_high{375, 10};

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        safe += std::string_view("<>&\"'").find(letter) == std::string_view::npos ? std::string(1, letter)
                                                                                  : std::format("&#{};", int{letter});
    }
    return safe;
}

std::string stroke(const Method* method, Route route) {
    const auto number = static_cast<std::size_t>(std::ranges::find(all_methods(), method) - all_methods().begin());
    return std::format(R"(stroke="{}" stroke-width="{}" stroke-dasharray="{}")",
                       method == nullptr ? "#222" : colors[number % colors.size()],
                       method == &froxel_method() ? 2.5 : 1.3, dashes[static_cast<std::size_t>(route)]);
}

std::string key(const BenchResults& results) {
    const auto entry = [](std::string_view name, const std::string& style) {
        return std::format(R"(<span><svg width="28" height="8"><path d="M0 4H28" {}/></svg> {}</span> )", style,
                           escaped(name));
    };
    std::string html = R"(<p class="key">)";
    for (const Method* method : all_methods()) {
        const auto has_it = [&](const BackendFacts& backend) {
            return std::ranges::count(results.methods_on(backend.route), method) > 0;
        };
        if (std::ranges::any_of(results.backends, has_it)) html += entry(method->name, stroke(method, Route::cuda));
    }
    html += "<br>";
    for (const BackendFacts& backend : results.backends) {
        html += entry(std::format("{} on {}", name_of(backend.route), backend.device), stroke(nullptr, backend.route));
    }
    return html + "</p>\n";
}

// Both axes are logarithmic, and time spans whole powers of ten.
class Plot {
public:
    explicit Plot(std::vector<const BenchCase*> cases) : cases_(std::move(cases)) {
        std::ranges::stable_sort(cases_, {}, &BenchCase::lights);
        for (const BenchCase* each : cases_) {
            for (const Measurement& measurement : each->measurements) {
                if (!measurement.skipped.empty()) continue;
                const glm::dvec2 point = logarithms(each->lights, measurement.kernel_us().median);
                low_ = min(low_, glm::dvec2(point.x - 0.1, std::floor(point.y)));
                high_ = max(high_, glm::dvec2(point.x + 0.1, std::floor(point.y) + 1));
            }
        }
    }

    [[nodiscard]] std::string svg(const BenchResults& results) const {
        if (low_.x > high_.x) return "";
        std::string svg = std::format(R"(<svg role="img" width="{}" height="{}">)", plot_size.x, plot_size.y) + axes();
        for (const BackendFacts& backend : results.backends) {
            for (const Method* method : results.methods_on(backend.route)) svg += curve(backend.route, *method);
        }
        return svg + "</svg>";
    }

private:
    static glm::dvec2 logarithms(std::size_t lights, double us) {
        return {std::log10(std::max(double(lights), 1.0)), std::log10(std::max(us, 0.1))};
    }
    [[nodiscard]] glm::dvec2 at(std::size_t lights, double us) const {
        return mix(plot_low, plot_high, (logarithms(lights, us) - low_) / (high_ - low_));
    }

    [[nodiscard]] std::string axes() const {
        std::string svg;
        for (auto power = static_cast<int>(low_.y); power <= high_.y; ++power) {
            const double us = std::pow(10.0, power);
            svg += std::format(
                R"(<path d="M{0} {1:.1f}H{2}" stroke="#e3e3e3"/><text x="{0}" y="{1:.1f}" dx="-4" dy="4" text-anchor="end">{3:g} {4}</text>)",
                plot_low.x, at(1, us).y, plot_high.x, us < 1e3 ? us : us / 1e3, us < 1e3 ? "µs" : "ms");
        }
        std::set<std::size_t> counts;
        for (const BenchCase* each : cases_) counts.insert(each->lights);
        for (const std::size_t lights : counts) {
            svg += std::format(R"(<text x="{:.1f}" y="{}" dy="16" text-anchor="middle">{}</text>)", at(lights, 1).x,
                               plot_low.y, lights);
        }
        return svg;
    }

    [[nodiscard]] std::string curve(Route route, const Method& method) const {
        std::string points;
        std::string marks;
        for (const BenchCase* each : cases_) {
            const Measurement& measurement = *each->find(route, method);
            if (!measurement.skipped.empty()) continue;
            const Summary time = measurement.kernel_us();
            const glm::dvec2 point = at(each->lights, time.median);
            points += std::format("{:.1f},{:.1f} ", point.x, point.y);
            marks += std::format(
                R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5" stroke-dasharray="none"><title>{} on {}: {} µs ({} to {}), {:.2f} listed a touching pair, {:.1f} MB</title></circle>)",
                point.x, point.y, escaped(method.name), name_of(route), format_figure(time.median),
                format_figure(time.low), format_figure(time.high), measurement.listed_per_touching,
                1e-6 * double(measurement.memory_bytes));
        }
        return std::format(R"(<g fill="#fff" {}><polyline fill="none" points="{}"/>{}</g>)", stroke(&method, route),
                           points, marks);
    }

    std::vector<const BenchCase*> cases_;
    glm::dvec2 low_{HUGE_VAL};
    glm::dvec2 high_{-HUGE_VAL};
};

}  // namespace

std::string format_html(const BenchResults& results) {
    std::vector<std::string> captions;
    std::map<std::string, std::vector<const BenchCase*>> groups;
    for (const BenchCase& each : results.cases) {
        const std::string caption = std::format("{} in {} order on {}{}{}", each.family, each.order, each.grid,
                                                each.cells == "all" ? "" : ", visible cells",
                                                each.size == 1 ? "" : std::format(", size {:g}", each.size));
        if (!groups.contains(caption)) captions.push_back(caption);
        groups[caption].push_back(&each);
    }
    std::string html = std::string(head) + key(results) + "<main>\n";
    for (const std::string& caption : captions) {
        html += std::format("<figure><figcaption>{}</figcaption>{}</figure>\n", escaped(caption),
                            Plot(groups[caption]).svg(results));
    }
    return html + "</main>\n<h2>Figures</h2>\n<pre>" + escaped(format_table(results)) + "</pre>\n</html>\n";
}

}  // namespace froxel
