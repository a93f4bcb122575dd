// The table of options. A row gives a name, what the option affects, its help and the member of Settings that it sets.
#include "setup/settings.hpp"

#include <algorithm>

#include "builder/rivals/registry.hpp"
#include "scene/formats/file_format.hpp"
#include "setup/values.hpp"
#include "viewer/shadows/shadow_casters.hpp"

namespace froxel {
namespace {

using Text = const std::string&;

// Each function adds one row, under the current heading.
struct Table {
    std::vector<Option> options;
    std::string heading;

    // `parse` turns text into the value of the member that `field` points to.
    Option& add(Text name, Text placeholder, unsigned affects, Text help, auto field, const auto& parse) {
        options.push_back({name, placeholder, affects, help, heading, {field}});
        options.back().parse = [field, parse = parse](Settings& to, Text text) { value_in(to, field) = parse(text); };
        return options.back();
    }

    void flag(Text name, unsigned affects, Text help, auto field) {
        add(name, "", affects, help, field, [](Text /*text*/) { return true; });
    }

    Option& number(Text name, Text placeholder, unsigned affects, Text help, auto field, double least, double most) {
        Option& option =
            add(name, placeholder, affects, help, field, [=](Text text) { return parse_number(text, least, most); });
        option.format = [=](const Settings& from) { return format_number(value_in(from, field), least, most); };
        return option;
    }

    Option& count(Text name, Text placeholder, unsigned affects, Text help, auto field, std::size_t most) {
        Option& option = number(name, placeholder, affects, help, field, 0, double(most));
        option.parse = [=](Settings& to, Text text) { value_in(to, field) = parse_count(text, most); };
        return option;
    }

    // The help ends with the words, of which the first is the default unless the help says otherwise.
    template <class Group, class Value>
    void choice(Text name, unsigned affects, Text help, Value Group::* field,
                const Choices<std::type_identity_t<Value>>& choices) {
        const auto parse = [=](Text word) { return parse_choice(choices, word); };
        Option& option = add(name, "NAME", affects, help + ": " + joined(words_of(choices), ", "), field, parse);
        option.words = words_of(choices);
        option.format = [=](const Settings& from) {
            return std::ranges::find(choices, value_in(from, field), &Choices<Value>::value_type::second)->first;
        };
    }
};

void add_input(Table& table) {
    using Input = InputOptions;
    table.heading = "Input";
    Option& lights =
        table.count("lights", "FILE|COUNT", affects_frames,
                    "A light table, or how many lights to scatter over the scene", &Input::scatter_count, max_lights);
    lights.fields.emplace_back(&Input::light_table);
    lights.file_name_start = [](Text text) { return is_number(text) ? std::string::npos : 0; };
    lights.parse = [parse_as_count = lights.parse](Settings& to, Text text) {
        if (is_number(text)) return parse_as_count(to, text);
        to.input.light_table = text;
    };
    table.count("lamps", "COUNT", affects_frames,
                "How many lamps the demo has [6000; more in a window on an NVIDIA card]", &Input::lamp_count,
                max_lights);
    table.add("columns", "NAME=PLACE,...", affects_frames,
              "Where a light buffer keeps our columns: x=pos.x,... or stride=32,x=0,...", &Input::columns,
              ColumnMap::parse);
    table.count("seed", "N", {}, "Of the scattered lights [1]", &Input::seed, most_seed);
    table.number("overlap", "N", {}, "How many scattered lights reach a point, on average [8]", &Input::overlap, 0.01,
                 1e6);
    Option& camera =
        table.add("camera", "FILE", affects_frames, "A camera or a path [the input's own, or one that frames it]",
                  &Input::camera, std::identity());
    camera.file_name_start = [](Text /*text*/) { return std::size_t{0}; };
    table.add("size", "WxH", affects_frames, "In pixels [1920x1080]", &Input::size, parse_size);
    table.add("frames", "A:B", affects_frames, "From frame A up to, but without, frame B [all]", &Input::frames,
              parse_frames);
    table.choice("up", {}, "The up axis, in place of the file's", &Input::up,
                 {{"y", glm::dvec3(0, 1, 0)},
                  {"z", glm::dvec3(0, 0, 1)},
                  {"x", glm::dvec3(1, 0, 0)},
                  {"-y", glm::dvec3(0, -1, 0)},
                  {"-z", glm::dvec3(0, 0, -1)},
                  {"-x", glm::dvec3(-1, 0, 0)}});
    table.choice("units", {}, "The unit of length, in place of the file's", &Input::metres_per_unit,
                 {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"ft", 0.3048}});
    table.choice("convert", affects_look, "Bring files to one unit and one up axis, by what they say of themselves",
                 &Input::converts, {{"on", true}, {"off", false}});
    using enum CloudColor;
    table.choice("color", affects_look, "What colours a point cloud [height if it has no colours]", &Input::color,
                 {{"rgb", rgb}, {"intensity", intensity}, {"height", height}, {"class", classes}});
    table.add("clip", "X0:X1,Y0:Y1,Z0:Z1", affects_look, "Keep only the points in this box; an end may be left out",
              &Input::clip, parse_box);
}

void add_binning(Table& table) {
    using Binning = BinningOptions;
    table.heading = "Binning";
    table.add("grid", "GRID", affects_lists,
              "auto, tiles and slices as in 16x9x24, or a tile size and slices as in 64px,24", &Binning::grid,
              GridSpec::parse);
    table.choice("backend", affects_lists | affects_machine, "Where to bin", &Binning::backend,
                 {{"auto", std::nullopt}, {"cuda", Route::cuda}, {"vulkan", Route::vulkan}, {"cpu", Route::cpu}});
    Choices<const Method*> methods;
    for (const Method* method : all_methods()) methods.emplace_back(method->name, method);
    methods.emplace_back("none", nullptr);
    table.choice("method", affects_lists, "How to bin", &Binning::method, methods);
    table.choice("handover", affects_lists | affects_machine, "How CUDA's lists reach Vulkan", &Binning::in_queue,
                 {{"external", false}, {"in-queue", true}});
    table.add("device", "GPU", affects_machine, "An index from `froxel devices`, or part of a name", &Binning::device,
              std::identity());
    table.flag("validate", affects_machine, "Run Vulkan's validation layer, and fail on any message from it",
               &Binning::validates);
}

void add_lighting(Table& table) {
    table.heading = "Lighting";
    Option& sun = table.add("sun", "off|AZ,EL[,LUX]", affects_look,
                            "In degrees; azimuth 0 is toward +X and 90 toward +Z", &LookOptions::sun, parse_sun);
    sun.format = [](const Settings& from) { return format_sun(from.look.sun.value()); };
    table.number("sun-angle", "DEGREES", affects_look, "The sun's diameter [0.53; 3 in the default rig]",
                 &LookOptions::sun_diameter_degrees, 0, 90);
    const std::string help = "Ambient light, perhaps from an " + format_names(Content::environment, " or ") +
                             " [sky if the input has no light]";
    Option& env = table.add("env", "none|sky|FILE", affects_look, help, &LookOptions::environment, parse_environment);
    env.file_name_start = [](Text text) { return names_a_panorama(text) ? 0 : std::string::npos; };
    table.number("env-rotation", "DEGREES", affects_look, "About the up axis [0]",
                 &LookOptions::environment_turn_degrees, -most_turn_degrees, most_turn_degrees);
    table.number("env-strength", "FACTOR", affects_look, "[1]", &LookOptions::environment_strength, 0, 1e9);
    table.count("shadows", "N", affects_look, "How many local lights cast shadows [16, or all that a table marks]",
                &LookOptions::shadowed_lamps, most_shadowed_lamps);
    table.number("lamp-radius", "LENGTH", affects_look,
                 "Of points and spots, for shadows and highlights [5 cm, or less in a small scene]",
                 &LookOptions::lamp_radius, 0, max_coordinate);
    table.number("glow", "SHARE", affects_look,
                 "How much of each local light is seen at its place [0; 0.06 in the demo]", &LookOptions::glow, 0, 1);
    table.flag("moving", affects_frames, "Swing the scattered lights about their places, on the device",
               &LookOptions::moves_lights);
}

void add_shading(Table& table) {
    table.heading = "Shading";
    Option& material = table.add("material", "[NAME=]FILE", affects_look,
                                 "An OpenPBR .mtlx for every material, or for those of a name; may be repeated",
                                 &InputOptions::materials, [](Text text) { return std::vector{parse_material(text)}; });
    material.parse = [](Settings& to, Text text) { to.input.materials.push_back(parse_material(text)); };
    material.file_name_start = material_file_start;
    material.may_repeat = true;
    table.count("cap", "N", {},
                "For methods with a fixed stride: keep N lights a cell, and shade fuller cells with all lights",
                &BinningOptions::cap, max_lights);
    table.choice("ao", affects_look, "Ambient occlusion", &LookOptions::occlusion,
                 {{"screen", Occlusion::screen}, {"height", Occlusion::height}, {"off", Occlusion::off}});
    table.choice("shading", {}, "Where opaque surfaces are shaded", &LookOptions::path,
                 {{"auto", std::nullopt}, {"forward", ShadingPath::forward}, {"resolve", ShadingPath::resolve}});
    table.choice("cells", affects_machine, "Whether to bin only the cells that hold geometry",
                 &LookOptions::has_visible_cells, {{"auto", std::nullopt}, {"all", false}, {"visible", true}});
    table.choice("debug", {}, "Show something else than light", &LookOptions::debug_view,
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
    Option& exposure =
        table.number("exposure", "auto|EV100", affects_look, "Higher is darker [auto]", &LookOptions::ev100, -60, 60);
    exposure.parse = [parse_as_number = exposure.parse](Settings& to, Text text) {
        if (text != "auto") parse_as_number(to, text);
    };
    table.choice(
        "tonemap", affects_look, "From exposed light to the display", &LookOptions::tone_map,
        {{"neutral", gpu::tone_neutral}, {"agx", gpu::tone_agx}, {"aces", gpu::tone_aces}, {"none", gpu::tone_none}});
    table.number("bloom", "SHARE", affects_look, "How much of what is too bright for the display spreads [0.08]",
                 &LookOptions::bloom, 0, 1);
    table.choice("aa", {}, "Anti-aliasing [temporal in the window]", &LookOptions::is_temporal,
                 {{"samples", false}, {"temporal", true}});
    table.add("samples", "N", {}, "Positions within each pixel [16; in software 4, or 1 for a large scene]",
              &LookOptions::samples, [](Text text) { return std::max(1, static_cast<int>(parse_count(text, 1024))); });
    table.heading = "Output";
    table.flag("transparent", {}, "Leave the background out", &LookOptions::is_transparent);
}

const Option* find_option(std::string_view name) {
    const auto found = std::ranges::find(all_options(), name, &Option::name);
    return found == all_options().end() ? nullptr : &*found;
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
    if (const Option* const option = find_option(name)) return *option;
    throw Error("there is no option " + in_quotes(name));
}

bool option_affects(std::string_view name, Affects what) {
    const Option* const option = find_option(name);
    return option != nullptr && (option->affects & what) != 0;
}

std::string with_file_renamed(std::string_view option, const std::string& text, const RenameFile& rename) {
    const Option* const found = find_option(option);
    if (found == nullptr || found->file_name_start == nullptr) return text;
    const std::size_t start = found->file_name_start(text);
    return start == std::string::npos ? text : text.substr(0, start) + rename(text.substr(start));
}

void Settings::apply(OptionTexts texts) {
    std::erase_if(texts, [this](const auto& option) { return given.contains(option.first); });
    for (const auto& [name, text] : texts) {
        const Option& option = option_named(name);
        within("--" + name, [&] { option.parse(*this, text); });
    }
    given.merge(texts);
}

std::string Settings::text_of(const Option& option, const std::string& otherwise) const {
    const auto found = given.find(option.name);
    return found == given.end() ? otherwise : found->second;
}

OptionTexts Settings::given_that(Affects what) const {
    OptionTexts some = given;
    std::erase_if(some, [&](const auto& option) { return !option_affects(option.first, what); });
    return some;
}

}  // namespace froxel
