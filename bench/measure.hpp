// Times methods against each other on one frame. docs/benchmarks.md states the method of measurement.
#pragma once

#include <functional>
#include <optional>

#include "builder/accelerator.hpp"
#include "builder/grid.hpp"
#include "builder/lights.hpp"

namespace froxel {

/// A place where methods run.
struct BenchBackend {
    std::string name;                          ///< cuda, cuda-in-queue, vulkan or cpu.
    std::shared_ptr<Accelerator> accelerator;  ///< Null for the CPU.
    double empty_launch_us = 0;
    double bytes_per_us = 0;

    /// Measures the two figures above.
    void calibrate();
    [[nodiscard]] bool can_run(const Method& method) const;
};

struct Summary {
    double median = 0;
    double low = 0;  ///< The quartiles.
    double high = 0;
};

Summary summarise(std::vector<double> samples);

/// One method on one back end.
struct Measurement {
    std::string backend;
    std::string method;
    std::string skipped;  ///< Why there are no figures.
    bool is_wrong = false;
    bool makes_lists = true;
    std::vector<double> samples_us;
    std::uint32_t tuning = 0;
    std::uint64_t listed = 0;
    double listed_per_touching = 0;
    std::size_t memory_bytes = 0;
    double floor_us = 0;
    std::optional<double> shading_us;
    std::optional<double> handover_us;

    [[nodiscard]] Summary kernel_us() const { return summarise(samples_us); }
};

struct TimingOptions {
    int samples = 21;
    bool cold_cache = false;
    double budget_seconds = 0.15;  ///< For one method's samples; it takes three however slow it is.
};

/// Checks each method's lists, warms up, and then times the methods in turn, one sample each a round.
std::vector<Measurement> measure(const FroxelGrid& grid, const Lights& lights, std::span<const BenchBackend> backends,
                                 std::span<const Method* const> methods, const TimingOptions& options);

}  // namespace froxel
