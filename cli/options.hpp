// The command line, parsed and checked. docs/command-line.md describes each option.
#pragma once

#include <optional>

#include "bench/results.hpp"
#include "scene/light_columns.hpp"

namespace froxel::cli {

/// Wrong usage, which ends the program with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

struct MaterialOption {
    Path file;
    std::optional<std::string> name;  ///< Of the material that it replaces; without it, all.
};

struct InputOptions {
    std::vector<Path> paths;
    std::optional<std::size_t> scatter_count;
    std::optional<Path> light_table;
    std::uint64_t seed = 1;
    double overlap = 8;
    std::vector<MaterialOption> materials;
    std::optional<Path> camera;
    std::optional<glm::ivec2> size;
    std::optional<glm::dvec3> up;
    std::optional<double> metres_per_unit;
    std::optional<CloudColor> color;
    std::optional<Bounds> clip;
    std::optional<ColumnMap> columns;
    bool names_frames = false;
    std::size_t first_frame = 0;
    std::optional<std::size_t> end_frame;
};

struct BinningOptions {
    GridSpec grid;
    std::optional<Route> backend;  ///< Never cuda_in_queue.
    bool in_queue = false;
    std::string device;
    const Method* method = &froxel_method();  ///< Null shades every light at every pixel.
    std::uint32_t cap = 0;
    bool validates = false;
    bool was_chosen = false;  ///< The user named a grid, a back end or a method, so a capture's lists are not replayed.
};

struct SunOption {
    bool is_on = true;
    double azimuth_degrees = 0;
    double elevation_degrees = 0;
    double lux = default_sun_lux;
};

struct LookOptions {
    std::optional<SunOption> sun;
    std::optional<double> sun_diameter_degrees;
    std::optional<std::string> environment;  ///< none, sky or a file.
    double environment_turn_degrees = 0;
    double environment_strength = 1;
    std::optional<std::uint32_t> shadowed_lamps;
    std::optional<double> lamp_radius;
    bool moves_lights = false;
    Occlusion occlusion = Occlusion::screen;
    std::optional<ShadingPath> path;
    std::uint32_t debug_view = gpu::debug_none;
    std::optional<double> ev100;
    std::optional<std::uint32_t> tone_map;
    std::optional<double> bloom;
    std::optional<bool> is_temporal;
    std::optional<int> samples;
    bool is_transparent = false;
};

struct Options {
    InputOptions input;
    BinningOptions binning;
    LookOptions look;
    Path output;
    bool has_layers = false;
    std::optional<Path> stats;
    std::optional<AabbFrame> aabbs;
    bool as_json = false;
    BenchSetup bench;
    bool is_quick = false;
    std::optional<Path> rerun;
};

/// Each returns the exit status, or throws Error.
using Command = int (*)(const Options&);
int build(const Options& options);
int render(const Options& options);
int view(const Options& options);
int inspect(const Options& options);
int verify(const Options& options);
int bench(const Options& options);
int devices(const Options& options);

/// Fills `options` and returns the command, or null after printing help. Throws UsageError.
Command parse_command_line(std::span<const char* const> arguments, Options& options);

}  // namespace froxel::cli
