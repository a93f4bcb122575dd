// The settings that decide lists and pictures, as typed values, whether they come from the command line, a saved setup
// or the window's panels. The table in settings.cpp gives each one its name and its form as text.
#pragma once

#include <any>
#include <map>

#include "interop/feeds/route.hpp"
#include "scene/captures/capture.hpp"
#include "scene/lights/light_columns.hpp"
#include "viewer/look.hpp"

namespace froxel {

struct MaterialOption {
    Path file;
    std::optional<std::string> name;  ///< It replaces the materials of this name, or all of them if there is none.
};

/// What the user changed in the window, which a saved setup keeps.
struct Edits {
    Lights lights;
    bool replaces_scene_lights = false;  ///< The scene's own lights have been moved into `lights`.
    bool replaces_files = false;         ///< Light tables have been moved there too, and may have left no input file.
    MaterialEdits materials;
    std::optional<Camera> camera;
    std::map<std::string, Camera> views;
};

struct InputOptions {
    std::vector<Path> paths;
    std::optional<std::size_t> scatter_count;
    std::optional<std::size_t> lamp_count;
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
    std::optional<FrameRange> frames;
    Edits edits;
    /// Each setup among the files is listed with the fingerprints that its scene had when it was saved.
    std::vector<std::pair<Path, FileFingerprints>> saved_scenes;
    std::vector<std::string> warnings;  ///< These arose while the setups were read.
};

struct BinningOptions {
    GridSpec grid;
    std::optional<Route> backend;  ///< This is never cuda_in_queue, which `in_queue` asks for.
    bool in_queue = false;
    std::string device;
    const Method* method = &froxel_method();  ///< Null shades every light at every pixel.
    std::uint32_t cap = 0;
    bool validates = false;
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
    std::optional<std::string> environment;  ///< This is "none", "sky" or the name of a file.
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

/// The values of options as text, by their names without dashes. A flag's text is empty.
using OptionTexts = std::multimap<std::string, std::string, std::less<>>;

/// What an option affects, which decides where it is stored. These are bits, and an option may have several or none.
enum Affects : std::uint8_t {
    affects_machine = 1,  ///< A setup leaves it out, and the window keeps it from one scene to the next.
    affects_lists = 2,    ///< If it is given, a capture is binned again instead of being replayed.
    affects_look = 4,     ///< A capture stores it, and is shown with it again.
    affects_frames = 8,   ///< A capture's own lights and cameras take the place of a setup's value for it.
};

struct Settings;

/// One row of the table of options.
struct Option {
    std::string name;
    std::string placeholder;  ///< It stands for the value in the help. A flag has none.
    unsigned affects = 0;
    std::string help;
    std::string heading;           ///< The help lists it under this.
    std::vector<std::any> fields;  ///< These point to the members that it sets, as &LookOptions::bloom does.
    std::function<void(Settings&, const std::string&)> parse;
    /// It is needed only by Settings::set, and throws Error for a value that `parse` would refuse.
    std::function<std::string(const Settings&)> format;
    /// If the text may name a file, this returns where that name starts, or npos if it names none.
    std::size_t (*file_name_start)(const std::string& text) = nullptr;
    std::vector<std::string> words;  ///< These are its values, if it is a choice among a few.
    bool may_repeat = false;
};

std::span<const Option> all_options();
/// Throws Error if there is no such option.
const Option& option_named(std::string_view name);
/// Returns false for a name that is no option.
bool option_affects(std::string_view name, Affects what);

/// Returns the option that sets a member, such as &LookOptions::bloom.
template <class Field>
const Option& option_for(Field field) {
    for (const Option& option : all_options()) {
        for (const std::any& each : option.fields) {
            if (each.type() == typeid(Field) && any_cast<Field>(each) == field) return option;
        }
    }
    throw std::logic_error("no option sets this member");
}

using RenameFile = std::function<std::string(const std::string&)>;
/// Returns an option's text with its file renamed. Text that names no file is returned as it is.
std::string with_file_renamed(std::string_view option, const std::string& text, const RenameFile& rename);

/// Returns the member of `settings` that a pointer such as &LookOptions::bloom picks.
template <class Group, class Value, class AnySettings>
auto& value_in(AnySettings& settings, Value Group::* field) {
    using Wanted = std::conditional_t<std::is_const_v<AnySettings>, const Group&, Group&>;
    return std::get<Wanted>(std::tie(settings.input, settings.binning, settings.look)).*field;
}

/// A function that throws Error for a bad value may leave the settings half changed.
struct Settings {
    InputOptions input;
    BinningOptions binning;
    LookOptions look;
    OptionTexts given;  ///< The options that have been set are kept here, as setups and captures will store them.

    /// Parses the options that have not been set yet, so the first source to give an option wins.
    void apply(OptionTexts texts);
    /// Sets one option to a typed value, as in `set(&LookOptions::bloom, 0.1)`.
    void set(auto field, const auto& value) {
        const Option& option = option_for(field);
        reset(field);
        value_in(*this, field) = value;
        given.emplace(option.name, within("--" + option.name, [&] { return option.format(*this); }));
    }
    /// Sets one option to something that the user picked by name, which is a word from a list or a file.
    void choose(auto field, const std::string& name) {
        reset(field);
        apply({{option_for(field).name, name}});
    }
    /// Gives one member its default again, and its option is then no longer set.
    void reset(auto field) {
        const Settings defaults;
        value_in(*this, field) = value_in(defaults, field);
        given.erase(option_for(field).name);
    }

    /// Returns the option's text if it has been set, or else `otherwise`.
    [[nodiscard]] std::string text_of(const Option& option, const std::string& otherwise) const;
    /// Returns those of `given` that affect `what`.
    [[nodiscard]] OptionTexts given_that(Affects what) const;
};

}  // namespace froxel
