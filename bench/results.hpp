// What a benchmark run was asked for, and what it found.
#pragma once

#include "bench/camera_timing.hpp"
#include "bench/frame_timing.hpp"

namespace froxel {

inline constexpr std::size_t most_seeds = 1000;

/// All that it takes to repeat a run. An empty list of methods or back ends means all that can run.
struct BenchSetup {
    std::vector<std::string> families;
    std::vector<std::size_t> counts;
    std::vector<double> sizes{1};
    std::vector<std::string> orders;
    std::vector<std::string> cells;
    std::vector<std::string> grids;
    std::vector<std::string> methods;
    std::vector<std::string> backends;
    std::vector<std::string> inputs;  ///< The user's lights and scene, in place of the families.
    std::string camera;
    std::array<int, 2> picture{1920, 1080};
    std::uint64_t seed = 1;
    std::size_t seeds = 1;    ///< So many seeds are run, counting up from `seed`.
    std::size_t cameras = 0;  ///< If not 0, so many are also timed in one call.
    TimingOptions timing;
    bool with_shading = true;
};

/// One set of lights on one grid.
struct BenchCase {
    std::string family;
    std::size_t lights = 0;
    double size = 1;
    std::string order;
    std::string cells;
    std::string grid;
    std::size_t frame = 0;
    std::uint64_t seed = 0;
    std::vector<Measurement> measurements;
    std::vector<CameraTiming> camera_timings;  ///< One for each back end that is a device.

    [[nodiscard]] const Measurement* find(Route route, const Method& method) const;
    /// The time of the fastest other method on the route that makes lists, over the project's own.
    [[nodiscard]] std::optional<double> speed_up(Route route) const;
};

struct BackendFacts {
    Route route;
    std::string device;
    std::string driver;
    double empty_launch_us = 0;
    double gigabytes_per_second = 0;
};

struct BenchResults {
    BenchSetup setup;
    std::vector<BackendFacts> backends;
    std::vector<Handover> handovers;
    std::vector<BenchCase> cases;  ///< All those of the first seed, and then the same for each other seed.

    /// Returns each case once. With several seeds, a method's samples are its median for each.
    [[nodiscard]] BenchResults over_seeds() const;
    /// Returns the methods that have a measurement on the route, in order.
    [[nodiscard]] std::vector<const Method*> methods_on(Route route) const;
    /// The geometric mean of the cases' speed-ups for one choice of cells, in one family or in all.
    [[nodiscard]] std::optional<double> mean_speed_up(Route route, std::string_view cells,
                                                      std::string_view family = {}) const;
    [[nodiscard]] std::vector<std::string> families() const;
    [[nodiscard]] bool any_wrong() const;
};

/// These two are for people, and take results that have been merged over seeds.
std::string format_table(const BenchResults& results);
std::string format_html(const BenchResults& results);
std::string format_csv(const BenchResults& results);
std::string format_json(const BenchResults& results);

/// Reads the setup back from what format_json wrote.
BenchSetup parse_setup(std::string_view json);

/// Writes a figure with three or four digits and no exponent.
std::string format_figure(double value);

}  // namespace froxel
