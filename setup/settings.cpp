#include "setup/settings.hpp"

#include <algorithm>

#include "builder/rivals/registry.hpp"
#include "setup/values.hpp"
#include "viewer/shadows/shadow_casters.hpp"

namespace froxel {
namespace {

using Text = const std::string&;

class Table {
public:
    void group(std::string name) { group_ = std::move(name); }

    void add(Text name, Text type, Text help, const std::function<void(Settings&, Text)>& set) {
        options.push_back({name, group_, type, help, set});
    }

    // The help ends with the words, of which the first is the default unless the help says otherwise.
    template <class Part, class Value>
    void choice(Text name, Text help, Part Settings::* part, Value Part::* field,
                const std::vector<std::pair<std::string, std::type_identity_t<Value>>>& choices) {
        std::vector<std::string> words(choices.size());
        std::ranges::transform(choices, words.begin(), [](const auto& choice) { return choice.first; });
        add(name, "NAME", help + ": " + joined(words, ", "), [=](Settings& to, Text word) {
            check_among(words, word);
            to.*part.*field = choices[std::ranges::find(words, word) - words.begin()].second;
        });
        options.back().words = words;
    }

    std::vector<Option> options;

private:
    std::string group_;
};

void add_input(Table& table) {
    table.group("Input");
    table.add("lights", "FILE|COUNT", "A light table, or how many lights to scatter over the scene",
              [](Settings& to, Text text) {
                  if (is_number(text)) {
                      to.input.scatter_count = parse_count(text, max_lights);
                  } else {
                      to.input.light_table = text;
                  }
              });
    table.add("lamps", "COUNT", "How many lamps the demo has [6000; more in a window on an NVIDIA card]",
              [](Settings& to, Text text) { to.input.demo_lamps = parse_count(text, max_lights); });
    table.add("columns", "NAME=PLACE,...", "Where a light buffer keeps our columns: x=pos.x,... or stride=32,x=0,...",
              [](Settings& to, Text text) { to.input.columns = ColumnMap::parse(text); });
    table.add("seed", "N", "Of the scattered lights [1]",
              [](Settings& to, Text text) { to.input.seed = parse_count(text, std::size_t{1} << 53); });
    table.add("overlap", "N", "How many scattered lights reach a point, on average [8]",
              [](Settings& to, Text text) { to.input.overlap = parse_number(text, 0.01, 1e6); });
    table.add("camera", "FILE", "A camera or a path [the input's own, or one that frames it]",
              [](Settings& to, Text text) { to.input.camera = text; });
    table.add("size", "WxH", "In pixels [1920x1080]",
              [](Settings& to, Text text) { to.input.size = parse_size(text); });
    table.add("frames", "A:B", "From frame A up to, but without, frame B [all]",
              [](Settings& to, Text text) { parse_frames(text, to.input); });
    table.choice("up", "The up axis, in place of the file's", &Settings::input, &InputOptions::up,
                 {{"y", glm::dvec3(0, 1, 0)},
                  {"z", glm::dvec3(0, 0, 1)},
                  {"x", glm::dvec3(1, 0, 0)},
                  {"-y", glm::dvec3(0, -1, 0)},
                  {"-z", glm::dvec3(0, 0, -1)},
                  {"-x", glm::dvec3(-1, 0, 0)}});
    table.choice("units", "The unit of length, in place of the file's", &Settings::input,
                 &InputOptions::metres_per_unit, {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"ft", 0.3048}});
    table.choice("convert", "Bring files to one unit and one up axis, by what they say of themselves", &Settings::input,
                 &InputOptions::converts, {{"on", true}, {"off", false}});
    table.choice("color", "What colours a point cloud [height if it has no colours]", &Settings::input,
                 &InputOptions::color,
                 {{"rgb", CloudColor::rgb},
                  {"intensity", CloudColor::intensity},
                  {"height", CloudColor::height},
                  {"class", CloudColor::classes}});
    table.add("clip", "X0:X1,Y0:Y1,Z0:Z1", "Keep only the points in this box; an end may be left out",
              [](Settings& to, Text text) { to.input.clip = parse_box(text); });
}

void add_binning(Table& table) {
    table.group("Binning");
    table.add("grid", "GRID", "auto, tiles and slices as in 16x9x24, or a tile size and slices as in 64px,24",
              [](Settings& to, Text text) { to.binning.grid = GridSpec::parse(text); });
    table.choice("backend", "Where to bin", &Settings::binning, &BinningOptions::backend,
                 {{"auto", std::nullopt}, {"cuda", Route::cuda}, {"vulkan", Route::vulkan}, {"cpu", Route::cpu}});
    std::vector<std::pair<std::string, const Method*>> methods;
    for (const Method* method : all_methods()) methods.emplace_back(method->name, method);
    methods.emplace_back("none", nullptr);
    table.choice("method", "How to bin", &Settings::binning, &BinningOptions::method, methods);
    table.choice("handover", "How CUDA's lists reach Vulkan", &Settings::binning, &BinningOptions::in_queue,
                 {{"external", false}, {"in-queue", true}});
    table.add("device", "GPU", "An index from `froxel devices`, or part of a name",
              [](Settings& to, Text text) { to.binning.device = text; });
    table.add("validate", "", "Run Vulkan's validation layer, and fail on any message from it",
              [](Settings& to, Text /*text*/) { to.binning.validates = true; });
}

void add_lighting(Table& table) {
    table.group("Lighting");
    table.add("sun", "off|AZ,EL[,LUX]", "In degrees; azimuth 0 is toward +X and 90 toward +Z",
              [](Settings& to, Text text) { to.look.sun = parse_sun(text); });
    table.add("sun-angle", "DEGREES", "The sun's diameter [0.53; 3 in the default rig]",
              [](Settings& to, Text text) { to.look.sun_diameter_degrees = parse_number(text, 0, 90); });
    table.add("env", "none|sky|FILE", "Ambient light, perhaps from an .hdr or .exr [sky if the input has no light]",
              [](Settings& to, Text text) { to.look.environment = parse_environment(text); });
    table.add("env-rotation", "DEGREES", "About the up axis [0]",
              [](Settings& to, Text text) { to.look.environment_turn_degrees = parse_number(text, -720, 720); });
    table.add("env-strength", "FACTOR", "[1]",
              [](Settings& to, Text text) { to.look.environment_strength = parse_number(text, 0, 1e9); });
    table.add("shadows", "N", "How many local lights cast shadows [16, or all that a table marks]",
              [](Settings& to, Text text) { to.look.shadowed_lamps = parse_count(text, most_shadowed_lamps); });
    table.add("lamp-radius", "LENGTH",
              "Of points and spots, for shadows and highlights [5 cm, or less in a small scene]",
              [](Settings& to, Text text) { to.look.lamp_radius = parse_number(text, 0, max_coordinate); });
    table.add("glow", "SHARE", "How much of each local light is seen at its place [0; 0.06 in the demo]",
              [](Settings& to, Text text) { to.look.glow = parse_number(text, 0, 1); });
    table.add("moving", "", "Swing the scattered lights about their places, on the device",
              [](Settings& to, Text /*text*/) { to.look.moves_lights = true; });
}

void add_shading(Table& table) {
    table.group("Shading");
    table.add("material", "[NAME=]FILE", "An OpenPBR .mtlx for every material, or for those of a name; may be repeated",
              [](Settings& to, Text text) { to.input.materials.push_back(parse_material(text)); });
    table.add(
        "cap", "N", "For methods with a fixed stride: keep N lights a cell, and shade fuller cells with all lights",
        [](Settings& to, Text text) { to.binning.cap = static_cast<std::uint32_t>(parse_count(text, max_lights)); });
    table.choice("ao", "Ambient occlusion", &Settings::look, &LookOptions::occlusion,
                 {{"screen", Occlusion::screen}, {"height", Occlusion::height}, {"off", Occlusion::off}});
    table.choice("shading", "Where opaque surfaces are shaded", &Settings::look, &LookOptions::path,
                 {{"auto", std::nullopt}, {"forward", ShadingPath::forward}, {"resolve", ShadingPath::resolve}});
    table.choice("cells", "Whether to bin only the cells that hold geometry", &Settings::look,
                 &LookOptions::has_visible_cells, {{"auto", std::nullopt}, {"all", false}, {"visible", true}});
    table.choice("debug", "Show something else than light", &Settings::look, &LookOptions::debug_view,
                 {{"none", gpu::debug_none},
                  {"occupancy", gpu::debug_occupancy},
                  {"overflow", gpu::debug_overflow},
                  {"slices", gpu::debug_slices},
                  {"aabbs", gpu::debug_aabbs},
                  {"difference", gpu::debug_difference},
                  {"shadow", gpu::debug_shadow},
                  {"ao", gpu::debug_ao},
                  {"normals", gpu::debug_normals},
                  {"base-color", gpu::debug_base_color},
                  {"roughness", gpu::debug_roughness},
                  {"metalness", gpu::debug_metalness},
                  {"emission", gpu::debug_emission},
                  {"opacity", gpu::debug_opacity}});
    table.add("exposure", "auto|EV100", "Higher is darker [auto]", [](Settings& to, Text text) {
        if (text != "auto") to.look.ev100 = parse_number(text, -60, 60);
    });
    table.choice(
        "tonemap", "From exposed light to the display", &Settings::look, &LookOptions::tone_map,
        {{"neutral", gpu::tone_neutral}, {"agx", gpu::tone_agx}, {"aces", gpu::tone_aces}, {"none", gpu::tone_none}});
    table.add("bloom", "SHARE", "How much of what is too bright for the display spreads [0.08]",
              [](Settings& to, Text text) { to.look.bloom = parse_number(text, 0, 1); });
    table.choice("aa", "Anti-aliasing [temporal in the window]", &Settings::look, &LookOptions::is_temporal,
                 {{"samples", false}, {"temporal", true}});
    table.add(
        "samples", "N", "Positions within each pixel [16; in software 4, or 1 for a large scene]",
        [](Settings& to, Text text) { to.look.samples = std::max(1, static_cast<int>(parse_count(text, 1024))); });
    table.group("Output");
    table.add("transparent", "", "Leave the background out",
              [](Settings& to, Text /*text*/) { to.look.is_transparent = true; });
}

}  // namespace

std::span<const Option> all_options() {
    static const std::vector<Option> options = [] {
        Table table;
        for (const auto add : {add_input, add_binning, add_lighting, add_shading}) add(table);
        return table.options;
    }();
    return options;
}

const Option& option_named(std::string_view name) {
    const auto found = std::ranges::find(all_options(), name, &Option::name);
    if (found == all_options().end()) throw Error("there is no option " + in_quotes(name));
    return *found;
}

void Settings::apply(GivenOptions options) {
    Settings fresh;
    for (const auto& [name, text] : options) {
        const Option& option = option_named(name);
        within("--" + name, [&] { option.set(fresh, text); });
        fresh.binning.was_chosen |= option.group == "Binning" && name != "device" && name != "validate";
    }
    fresh.input.paths = std::move(input.paths);
    fresh.input.edits = std::move(input.edits);
    fresh.input.saved_scenes = std::move(input.saved_scenes);
    fresh.input.warnings = std::move(input.warnings);
    fresh.given = std::move(options);
    *this = std::move(fresh);
}

}  // namespace froxel
