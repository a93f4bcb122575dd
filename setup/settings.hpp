// The options that decide lists and pictures, whether from the command line, a saved setup or the window's panels.
// docs/command-line.md describes each.
#pragma once

#include <map>

#include "interop/feeds/route.hpp"
#include "scene/captures/capture.hpp"
#include "scene/lights/light_columns.hpp"
#include "viewer/look.hpp"

namespace froxel {

struct MaterialOption {
    Path file;
    std::optional<std::string> name;  ///< Of the material that it replaces; without it, all.
};

/// What the user changed in the window, and a saved setup keeps.
struct Edits {
    Lights lights;
    bool replaces_scene_lights = false;  ///< They have been taken into `lights`.
    bool replaces_files = false;         ///< So have tables, which may leave no file without it being the demo.
    MaterialEdits materials;
    std::optional<Camera> camera;
    std::map<std::string, Camera> views;
};

struct InputOptions {
    std::vector<Path> paths;
    std::optional<std::size_t> scatter_count;
    std::optional<std::size_t> demo_lamps;
    std::optional<Path> light_table;
    std::uint64_t seed = 1;
    double overlap = 8;
    std::vector<MaterialOption> materials;
    std::optional<Path> camera;
    std::optional<glm::ivec2> size;
    std::optional<glm::dvec3> up;
    std::optional<double> metres_per_unit;
    bool converts = true;
    std::optional<CloudColor> color;
    std::optional<Bounds> clip;
    std::optional<ColumnMap> columns;
    bool names_frames = false;
    std::size_t first_frame = 0;
    std::optional<std::size_t> end_frame;
    Edits edits;
    /// For each setup among the files, what its scene was when it was saved.
    std::vector<std::pair<Path, FileFingerprints>> saved_scenes;
    std::vector<std::string> warnings;  ///< From reading the setups.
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
    std::optional<bool> has_visible_cells;
    std::uint32_t debug_view = gpu::debug_none;
    std::optional<double> ev100;
    std::optional<std::uint32_t> tone_map;
    std::optional<double> bloom;
    std::optional<double> glow;
    std::optional<bool> is_temporal;
    std::optional<int> samples;
    bool is_transparent = false;
};

/// Each option's text, by its name without dashes. That of a flag is empty.
using GivenOptions = std::multimap<std::string, std::string, std::less<>>;

struct Settings {
    InputOptions input;
    BinningOptions binning;
    LookOptions look;
    GivenOptions given;

    /// Sets all but the files and what setups brought from `options`. Throws Error, and then changes nothing.
    void apply(GivenOptions options);
};

struct Option {
    std::string name;
    std::string group;
    std::string type;  ///< Empty for a flag.
    std::string help;
    std::function<void(Settings&, const std::string&)> set;
    std::vector<std::string> words;  ///< If it takes one of a few.
};

std::span<const Option> all_options();
/// Throws Error if there is none.
const Option& option_named(std::string_view name);

}  // namespace froxel
