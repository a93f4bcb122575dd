// Times methods against each other on one frame. docs/benchmarks.md states the method of measurement.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>

#include "interop/feeds/route.hpp"

namespace froxel {

/// A place where methods run.
struct BenchBackend {
    Route route;
    std::shared_ptr<Accelerator> accelerator;  ///< It is null for the CPU.
    double empty_launch_us = 0;
    double bytes_per_us = 0;
    /// The best rate yet of each method that tests every pair, by its name and the number of cells.
    std::map<std::pair<std::string_view, int>, double> us_per_pair;

    /// Measures the two figures above.
    void calibrate();
};

struct Summary {
    double median = 0;
    double low = 0;  ///< This and `high` are the quartiles.
    double high = 0;
};

Summary summarise(std::vector<double> samples);
double microseconds_since(std::chrono::steady_clock::time_point start);
double median_of(int count, const std::function<double()>& clock);

/// One method on one back end.
struct Measurement {
    Route route = Route::cpu;
    const Method* method = nullptr;
    std::string skipped;  ///< If there are no figures, this says why.
    bool is_wrong = false;
    std::vector<double> samples_us;
    std::uint32_t tuning = 0;
    std::uint64_t listed = 0;
    std::uint32_t longest_list = 0;
    double listed_per_touching = 0;
    std::size_t memory_bytes = 0;
    double floor_us = 0;
    std::optional<double> shading_us;
    std::string shading_skipped;  ///< If shading was wanted and has no time, this says why.

    [[nodiscard]] Summary kernel_us() const { return summarise(samples_us); }
};

struct TimingOptions {
    int samples = 21;
    bool cold_cache = false;
    bool thorough = false;         ///< Also runs brute force that is sure to lose, and gives slow methods more samples.
    std::uint32_t shared_kib = 0;  ///< If not 0, a block may use no more shared memory than this, as on a smaller card.
};

/// Checks each method's lists, warms up, and then times the methods in turn, one sample each a round. With `depths`,
/// those that can skip cells do.
std::vector<Measurement> measure(const FroxelGrid& grid, const Lights& lights, std::span<BenchBackend> backends,
                                 std::span<const Method* const> methods, const TimingOptions& options,
                                 std::span<const gpu::DepthRange> depths = {});

}  // namespace froxel
