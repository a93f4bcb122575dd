#include "bench/results.hpp"

#include <algorithm>
#include <format>

#include "builder/rivals/registry.hpp"

namespace froxel {
namespace {

// A method that was wrong or skipped for any seed is so for all.
Measurement merged(const std::vector<const Measurement*>& seeds) {
    Measurement all = *seeds.front();
    all.samples_us.clear();
    std::vector<double> shading_us;
    for (const Measurement* seed : seeds) {
        if (seed->is_wrong) return *seed;
        if (!seed->skipped.empty()) all.skipped = seed->skipped;
        all.samples_us.push_back(seed->kernel_us().median);
        all.listed_per_touching = std::max(all.listed_per_touching, seed->listed_per_touching);
        if (seed->shading_us) shading_us.push_back(*seed->shading_us);
    }
    if (!shading_us.empty()) all.shading_us = summarise(shading_us).median;
    return all;
}

}  // namespace

const Measurement* BenchCase::find(Route route, const Method& method) const {
    const auto found = std::ranges::find_if(
        measurements, [&](const Measurement& each) { return each.route == route && each.method == &method; });
    return found == measurements.end() ? nullptr : &*found;
}

std::optional<double> BenchCase::speed_up(Route route) const {
    const Measurement* own = find(route, froxel_method());
    double best_us = HUGE_VAL;
    for (const Measurement& rival : measurements) {
        if (rival.route != route || &rival == own || !rival.skipped.empty() ||
            rival.method->traits.layout == ListLayout::zbin)
            continue;
        best_us = std::min(best_us, rival.kernel_us().median);
    }
    if (own == nullptr || !own->skipped.empty() || best_us == HUGE_VAL) return std::nullopt;
    return best_us / own->kernel_us().median;
}

BenchResults BenchResults::over_seeds() const {
    BenchResults results = *this;
    if (setup.seeds == 1) return results;
    const std::size_t count = cases.size() / setup.seeds;
    results.cases.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t method = 0; method < cases[i].measurements.size(); ++method) {
            std::vector<const Measurement*> seeds;
            for (std::size_t own = i; own < cases.size(); own += count)
                seeds.push_back(&cases[own].measurements[method]);
            results.cases[i].measurements[method] = merged(seeds);
        }
        for (std::size_t route = 0; route < cases[i].camera_timings.size(); ++route) {
            for (double CameraTiming::* time : {&CameraTiming::one_call_us, &CameraTiming::calls_us}) {
                std::vector<double> seeds;
                for (std::size_t own = i; own < cases.size(); own += count)
                    seeds.push_back(cases[own].camera_timings[route].*time);
                results.cases[i].camera_timings[route].*time = summarise(seeds).median;
            }
        }
    }
    return results;
}

std::vector<const Method*> BenchResults::methods_on(Route route) const {
    std::vector<const Method*> methods;
    for (const Method* method : all_methods()) {
        if (!cases.empty() && cases.front().find(route, *method) != nullptr) methods.push_back(method);
    }
    return methods;
}

std::optional<double> BenchResults::mean_speed_up(Route route, std::string_view cells, std::string_view family) const {
    double sum = 0;
    int count = 0;
    for (const BenchCase& each : cases) {
        const std::optional<double> ratio = each.speed_up(route);
        if (!ratio || each.cells != cells || (!family.empty() && each.family != family)) continue;
        sum += std::log(*ratio);
        ++count;
    }
    return count > 0 ? std::optional(std::exp(sum / count)) : std::nullopt;
}

std::vector<std::string> BenchResults::families() const {
    std::vector<std::string> names;
    for (const BenchCase& each : cases) {
        if (std::ranges::find(names, each.family) == names.end()) names.push_back(each.family);
    }
    return names;
}

bool BenchResults::any_wrong() const {
    return std::ranges::any_of(
        cases, [](const BenchCase& each) { return std::ranges::any_of(each.measurements, &Measurement::is_wrong); });
}

std::string format_figure(double value) { return std::format("{:.{}f}", value, value < 100 ? 1 : 0); }

}  // namespace froxel
