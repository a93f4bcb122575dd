#include "bench/measure.hpp"

#include <algorithm>
#include <chrono>
#include <format>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "builder/aabb_plan.hpp"
#include "builder/device_binner.hpp"
#include "builder/reference.hpp"
#include "builder/rivals/registry.hpp"

namespace froxel {
namespace {

constexpr std::size_t checked_lights = 2048;
constexpr std::size_t sweep_bytes = std::size_t{256} << 20;  // This is several times the largest cache.
constexpr double warm_up_limit_us = 2000;                    // A longer run warms the caches itself.

using Depths = std::span<const gpu::DepthRange>;

// Returns a stopwatch that writes so much memory that nothing else stays in the caches.
Stopwatch make_sweep(Accelerator* accelerator) {
    if (accelerator == nullptr) {
        return [bytes = std::make_shared<std::vector<std::uint8_t>>(sweep_bytes)] {
            const auto start = std::chrono::steady_clock::now();
            for (std::uint8_t& byte : *bytes) ++byte;
            return microseconds_since(start);
        };
    }
    const std::shared_ptr memory = accelerator->allocate(Plan::counter_bytes + sweep_bytes);
    Plan plan({}, {.scratch = memory->address()});
    plan.zeroed_scratch(sweep_bytes / sizeof(std::uint32_t));
    return [memory, clear = accelerator->stopwatch({plan}, memory.get())] { return clear(); };
}

// A method that has been run once, and can be run again under a clock.
struct Contender {
    Measurement result;
    std::unique_ptr<Binner> binner;
    Stopwatch clock;
    Stopwatch sweep;
    double* us_per_pair = nullptr;
    double usual_us = 0;
};

LightLists start_on_cpu(Contender& contender, const Method& method, const FroxelGrid& grid, const LightGeometry& lights,
                        Depths depths) {
    contender.binner = make_cpu_binner(method);
    const auto bin = [binner = contender.binner.get(), &grid, &lights, depths] {
        return binner->bin_visible(grid, lights, depths);
    };
    contender.clock = [bin] {
        const auto start = std::chrono::steady_clock::now();
        const LightLists lists = bin();
        return microseconds_since(start);
    };
    LightLists lists = bin();
    contender.result.memory_bytes = std::span(lists.offsets).size_bytes() + std::span(lists.indices).size_bytes();
    return lists;
}

LightLists start_on_device(Contender& contender, const BenchBackend& backend, const Method& method,
                           const FroxelGrid& grid, const LightGeometry& lights, Depths depths,
                           const TimingOptions& options) {
    auto binner = std::make_unique<DeviceBinner>(
        backend.accelerator, method,
        BinnerOptions{.exact_buffers = true, .most_shared_bytes = 1024 * options.shared_kib});
    binner->bin_on_device(grid, lights, depths);
    double best_us = HUGE_VAL;
    for (const std::uint32_t tuning : method.traits.tunings) {
        if (tuning == 0) break;
        binner->set_tuning(tuning);
        const Stopwatch clock = binner->stopwatch();
        double us = clock();
        if (us < warm_up_limit_us) us = median_of(5, clock);
        if (us > 2 * best_us) break;  // Time has one minimum along the tunings.
        if (us >= best_us) continue;
        best_us = us;
        contender.result.tuning = tuning;
    }
    binner->set_tuning(contender.result.tuning);
    contender.clock = binner->stopwatch();
    contender.clock();  // The lists that are checked then come from a timed run.
    contender.result.memory_bytes = binner->memory_bytes();
    LightLists lists = std::move(binner->read_lists().front());
    contender.binner = std::move(binner);
    return lists;
}

void check(Measurement& result, const FroxelGrid& grid, const Lights& lights, Depths depths, const LightLists& lists) {
    const auto stride = static_cast<std::uint32_t>(lights.size() / checked_lights) | 1U;
    const ListReport report = check_lists({grid.camera(), grid.picture(), grid.edges()}, lights, lists, stride, depths);
    result.listed = lists.indices.size();
    for (int cell = 0; cell < grid.cell_count(); ++cell)
        result.longest_list = std::max<std::uint32_t>(result.longest_list, lists.of(cell).size());
    result.listed_per_touching = report.listed_per_touching();
    result.is_wrong = !report.is_correct();
    if (result.is_wrong)
        throw Error(std::format("wrong: {} pairs missed, {} out of order", report.missed, report.unordered));
}

// Brute force is predicted from its own earlier runs, or on the CPU from a nanosecond a pair.
void check_patience(const BenchBackend& backend, const Method& method, int cells, std::size_t lights, bool thorough) {
    if (!method.traits.tests_every_pair) return;
    const auto known = backend.us_per_pair.find({method.name, cells});
    const double guess = backend.accelerator ? 0 : 1e-3 / double(thread_count());
    const double expected_us = (known == backend.us_per_pair.end() ? guess : known->second) * cells * double(lights);
    const double patience_us = thorough ? 3e6 : backend.accelerator ? 15e3 : 100e3;
    if (expected_us > patience_us)
        throw Error(std::format("testing every pair would take about {:.2g} s a run", expected_us / 1e6));
}

void take_samples(std::vector<Contender>& contenders, const TimingOptions& options) {
    const double budget_us = options.thorough ? 300e3 : 20e3;  // A method past this stops after three samples.
    for (int round = 0; round < options.samples; ++round) {
        for (Contender& contender : contenders) {
            if (!contender.clock || (round >= 3 && round * contender.usual_us > budget_us)) continue;
            // The method before this one has had the caches, and perhaps another context the card.
            if (contender.usual_us < warm_up_limit_us) contender.clock();
            if (contender.sweep) contender.sweep();
            contender.usual_us = contender.clock();
            contender.result.samples_us.push_back(contender.usual_us);
        }
    }
}

}  // namespace

void BenchBackend::calibrate() {
    const double sweep_us = median_of(5, make_sweep(accelerator.get()));
    if (accelerator) {
        const auto box = accelerator->allocate(sizeof(gpu::Aabb));
        const FroxelGrid one_cell(Camera{.far = 1}, {1, 1}, {.tiles = {1, 1}, .slices = 1});
        const Plan plan = plan_aabbs(one_cell, AabbFrame::view, box->address());
        empty_launch_us = median_of(101, accelerator->stopwatch({plan}, nullptr));
    }
    bytes_per_us = (accelerator ? 1.0 : 2.0) * sweep_bytes / std::max(sweep_us - empty_launch_us, 1.0);
}

double microseconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double median_of(int count, const std::function<double()>& clock) {
    std::vector<double> samples(count);
    std::ranges::generate(samples, clock);
    return summarise(samples).median;
}

Summary summarise(std::vector<double> samples) {
    if (samples.empty()) return {};
    std::ranges::sort(samples);
    const auto at = [&](double share) {
        const double place = share * static_cast<double>(samples.size() - 1);
        return std::lerp(samples[static_cast<std::size_t>(place)], samples[static_cast<std::size_t>(std::ceil(place))],
                         place - std::floor(place));
    };
    return {.median = at(0.5), .low = at(0.25), .high = at(0.75)};
}

std::vector<Measurement> measure(const FroxelGrid& grid, const Lights& lights, std::span<BenchBackend> backends,
                                 std::span<const Method* const> methods, const TimingOptions& options, Depths depths) {
    const int cells =
        depths.empty() ? grid.cell_count() : static_cast<int>(std::ranges::count_if(depths, gpu::holds_geometry));
    const LightGeometry geometry = pack_geometry(lights, grid.origin());
    std::vector<Contender> contenders;
    for (BenchBackend& backend : backends) {
        const Stopwatch sweep = options.cold_cache ? make_sweep(backend.accelerator.get()) : nullptr;
        for (const Method* method : methods) {
            if (!is_written_for(*method, backend.route)) continue;
            Contender& contender = contenders.emplace_back();
            Measurement& result = contender.result;
            result = {.route = backend.route, .method = method};
            contender.sweep = sweep;
            try {
                check_patience(backend, *method, cells, lights.size(), options.thorough);
                check(result, grid, lights, depths,
                      backend.accelerator
                          ? start_on_device(contender, backend, *method, grid, geometry, depths, options)
                          : start_on_cpu(contender, *method, grid, geometry, depths));
            } catch (const Error& error) {
                result.skipped = error.what();
                contender.clock = nullptr;
                continue;
            }
            contender.us_per_pair = &backend.us_per_pair.try_emplace({method->name, cells}, HUGE_VAL).first->second;
            // The least that any method must move: the lights in, and the cells and the touching pairs out.
            const double bytes =
                double(std::span(geometry.spheres).size_bytes() + std::span(geometry.cones).size_bytes()) +
                8.0 * grid.cell_count() + 4.0 * double(result.listed) / result.listed_per_touching;
            result.floor_us = backend.empty_launch_us + bytes / backend.bytes_per_us;
        }
    }
    take_samples(contenders, options);
    std::vector<Measurement> results;
    results.reserve(contenders.size());
    for (Contender& contender : contenders) {
        const double pairs = double(std::max(cells, 1)) * double(std::max<std::size_t>(lights.size(), 1));
        if (contender.clock) *contender.us_per_pair = std::min(*contender.us_per_pair, contender.usual_us / pairs);
        results.push_back(std::move(contender.result));
    }
    return results;
}

}  // namespace froxel
