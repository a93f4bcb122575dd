#include <CLI/CLI.hpp>
#include <format>

#include "bench/workloads.hpp"
#include "builder/limits.hpp"
#include "builder/rivals/registry.hpp"
#include "cli/values.hpp"
#include "viewer/lamps.hpp"

namespace froxel::cli {
namespace {

using Words = std::vector<std::string>;
using Setter = std::function<void(const std::string&)>;

template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

std::string joined(const Words& words, std::string_view separator) {
    return CLI::detail::join(words, std::string(separator));
}

CLI::Option* add(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                 const Setter& set) {
    const auto named = [name, set](const std::string& text) { within(name, [&] { set(text); }); };
    return app.add_option_function<std::string>(name, named, help)->type_name(type);
}

void check_among(const Words& words, const std::string& word) {
    if (std::ranges::find(words, word) == words.end())
        throw Error(std::format("{} is not one of {}", in_quotes(word), joined(words, ", ")));
}

// The help ends with the words, of which the first is the default unless the help says otherwise.
template <class Value>
void add_choice(CLI::App& app, const std::string& name, const std::string& help, Value& target,
                const Choices<Value>& choices) {
    Words words;
    for (const auto& choice : choices) words.push_back(choice.first);
    add(app, name, "NAME", help + ": " + joined(words, ", "), [&target, choices, words](const std::string& word) {
        check_among(words, word);
        target = std::ranges::find(choices, word, &Choices<Value>::value_type::first)->second;
    });
}

void add_list(CLI::App& app, const std::string& name, const std::string& help, Words& target, const Words& words) {
    add(app, name, "NAME,...", help + ": " + joined(words, ", "), [&target, words](const std::string& text) {
        for (const std::string& word : split(text, ',')) {
            check_among(words, word);
            if (std::ranges::find(target, word) == target.end()) target.push_back(word);
        }
    })->trigger_on_parse();
}

void add_columns(CLI::App& app, InputOptions& input) {
    add(app, "--columns", "NAME=PLACE,...", "Where a light buffer keeps our columns: x=pos.x,... or stride=32,x=0,...",
        [&](const auto& text) { input.columns = ColumnMap::parse(text); });
}

void add_inputs(CLI::App& app, InputOptions& input) {
    app.add_option("INPUT", input.paths,
                   "Scenes (glTF, OBJ, PLY, LAS, LAZ, XYZ, PTS), light tables (.csv, .npy), cameras (.json) and "
                   "captures (.npz)")
        ->type_name("");
    app.option_defaults()->group("Input");
    add(app, "--lights", "FILE|COUNT", "A light table, or how many lights to scatter over the scene",
        [&](const std::string& text) {
            if (is_number(text)) {
                input.scatter_count = parse_count(text, max_lights);
            } else {
                input.light_table = text;
            }
        });
    add_columns(app, input);
    add(app, "--seed", "N", "Of the scattered lights [1]",
        [&](const auto& text) { input.seed = parse_count(text, std::size_t{1} << 53); });
    add(app, "--overlap", "N", "How many scattered lights reach a point, on average [8]",
        [&](const auto& text) { input.overlap = parse_number(text, 0.01, 1e6); });
    add(app, "--camera", "FILE", "A camera or a path [the input's own, or one that frames it]",
        [&](const auto& text) { input.camera = text; });
    add(app, "--size", "WxH", "In pixels [1920x1080]", [&](const auto& text) { input.size = parse_size(text); });
    add(app, "--frames", "A:B", "From frame A up to, but without, frame B [all]",
        [&](const auto& text) { parse_frames(text, input); });
    add_choice<std::optional<glm::dvec3>>(app, "--up", "The up axis, in place of the file's", input.up,
                                          {{"y", glm::dvec3(0, 1, 0)}, {"z", glm::dvec3(0, 0, 1)}});
    add_choice<std::optional<double>>(app, "--units", "The unit of length, in place of the file's",
                                      input.metres_per_unit, {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"ft", 0.3048}});
    add_choice<std::optional<CloudColor>>(app, "--color", "What colours a point cloud [height if it has no colours]",
                                          input.color,
                                          {{"rgb", CloudColor::rgb},
                                           {"intensity", CloudColor::intensity},
                                           {"height", CloudColor::height},
                                           {"class", CloudColor::classes}});
    add(app, "--clip", "X0:X1,Y0:Y1,Z0:Z1", "Keep only the points in this box; an end may be left out",
        [&](const auto& text) { input.clip = parse_box(text); });
}

void add_device(CLI::App& app, BinningOptions& binning) {
    app.add_option("--device", binning.device, "An index from `froxel devices`, or part of a name")->type_name("GPU");
    app.add_flag("--validate", binning.validates, "Run Vulkan's validation layer, and fail on any message from it");
}

void add_binning(CLI::App& app, BinningOptions& binning, bool to_shade) {
    app.option_defaults()->group("Binning");
    add(app, "--grid", "GRID", "auto, tiles and slices as in 16x9x24, or a tile size and slices as in 64px,24",
        [&](const auto& text) { binning.grid = GridSpec::parse(text); });
    add_choice<std::optional<Route>>(
        app, "--backend", "Where to bin", binning.backend,
        {{"auto", std::nullopt}, {"cuda", Route::cuda}, {"vulkan", Route::vulkan}, {"cpu", Route::cpu}});
    Choices<const Method*> methods;
    for (const Method* method : all_methods()) methods.emplace_back(method->name, method);
    if (to_shade) methods.emplace_back("none", nullptr);
    add_choice(app, "--method", "How to bin", binning.method, methods);
    add_choice<bool>(app, "--handover", "How CUDA's lists reach Vulkan", binning.in_queue,
                     {{"external", false}, {"in-queue", true}});
    if (to_shade) {
        add(app, "--cap", "N",
            "For methods with a fixed stride: keep N lights a cell, and shade fuller cells with all lights",
            [&](const auto& text) { binning.cap = static_cast<std::uint32_t>(parse_count(text, max_lights)); });
    }
    add_device(app, binning);
}

void add_lighting(CLI::App& app, LookOptions& look) {
    app.option_defaults()->group("Lighting");
    add(app, "--sun", "off|AZ,EL[,LUX]", "In degrees; azimuth 0 is toward +X and 90 toward +Z",
        [&](const auto& text) { look.sun = parse_sun(text); });
    add(app, "--sun-angle", "DEGREES", "The sun's diameter [0.53; 3 in the default rig]",
        [&](const auto& text) { look.sun_diameter_degrees = parse_number(text, 0, 90); });
    add(app, "--env", "none|sky|FILE", "Ambient light, perhaps from an .hdr or .exr [sky if the input has no light]",
        [&](const auto& text) { look.environment = parse_environment(text); });
    add(app, "--env-rotation", "DEGREES", "About the up axis [0]",
        [&](const auto& text) { look.environment_turn_degrees = parse_number(text, -720, 720); });
    add(app, "--env-strength", "FACTOR", "[1]",
        [&](const auto& text) { look.environment_strength = parse_number(text, 0, 1e9); });
    add(app, "--shadows", "N", "How many local lights cast shadows [16, or all that a table marks]",
        [&](const auto& text) { look.shadowed_lamps = parse_count(text, most_shadowed_lamps); });
    add(app, "--lamp-radius", "LENGTH",
        "Of points and spots, for shadows and highlights [5 cm, or less in a small scene]",
        [&](const auto& text) { look.lamp_radius = parse_number(text, 0, max_coordinate); });
    app.add_flag("--moving", look.moves_lights, "Swing the scattered lights about their places, on the device");
}

void add_look(CLI::App& app, Options& options) {
    LookOptions& look = options.look;
    add_lighting(app, look);
    app.option_defaults()->group("Shading");
    add(app, "--material", "[NAME=]FILE",
        "An OpenPBR .mtlx for every material, or for those of a name; may be repeated",
        [&](const auto& text) { options.input.materials.push_back(parse_material(text)); })
        ->trigger_on_parse();
    add_choice<Occlusion>(app, "--ao", "Ambient occlusion", look.occlusion,
                          {{"screen", Occlusion::screen}, {"height", Occlusion::height}, {"off", Occlusion::off}});
    add_choice<std::optional<ShadingPath>>(
        app, "--shading", "Where opaque surfaces are shaded", look.path,
        {{"auto", std::nullopt}, {"forward", ShadingPath::forward}, {"resolve", ShadingPath::resolve}});
    add_choice<std::uint32_t>(app, "--debug", "Show something else than light", look.debug_view,
                              {{"none", gpu::debug_none},
                               {"occupancy", gpu::debug_occupancy},
                               {"slices", gpu::debug_slices},
                               {"aabbs", gpu::debug_aabbs},
                               {"shadow", gpu::debug_shadow},
                               {"ao", gpu::debug_ao},
                               {"normals", gpu::debug_normals}});
    add(app, "--exposure", "auto|EV100", "Higher is darker [auto]", [&](const auto& text) {
        if (text != "auto") look.ev100 = parse_number(text, -60, 60);
    });
    add_choice<std::optional<std::uint32_t>>(
        app, "--tonemap", "From exposed light to the display", look.tone_map,
        {{"neutral", gpu::tone_neutral}, {"agx", gpu::tone_agx}, {"aces", gpu::tone_aces}, {"none", gpu::tone_none}});
    add(app, "--bloom", "SHARE", "How much of what is too bright for the display spreads [0.08]",
        [&](const auto& text) { look.bloom = parse_number(text, 0, 1); });
    add_choice<std::optional<bool>>(app, "--aa", "Anti-aliasing [temporal in the window]", look.is_temporal,
                                    {{"samples", false}, {"temporal", true}});
    add(app, "--samples", "N", "Positions within each pixel [16; in software 4, or 1 for a large scene]",
        [&](const auto& text) { look.samples = std::max(1, static_cast<int>(parse_count(text, 1024))); });
}

void add_bench(CLI::App& app, Options& options) {
    BenchSetup& setup = options.bench;
    Words methods;
    for (const Method* method : all_methods()) methods.emplace_back(method->name);
    Words backends;
    for (const Route route : all_routes) backends.emplace_back(name_of(route));
    app.add_option("INPUT", setup.inputs, "Your own lights, scene and cameras, in place of the workload families")
        ->type_name("");
    app.add_option("-o,--output", options.output, "Write bench.json, bench.csv and bench.html here")->type_name("DIR");
    app.add_flag("--quick", options.is_quick, "A small set, for any machine");
    app.add_flag("--thorough", setup.timing.thorough, "Also run brute force that takes seconds");
    app.add_option("--rerun", options.rerun, "Repeat the run that wrote this bench.json")->type_name("FILE");
    add_list(app, "--family", "Workloads [all]", setup.families, {workload_families.begin(), workload_families.end()});
    add(app, "--lights", "COUNT,...|FILE", "[256,4096,65536,1048576], or a light table", [&](const std::string& text) {
        if (!is_number(text)) return setup.inputs.push_back(text);
        for (const std::string& count : split(text, ',')) setup.counts.push_back(parse_count(count, max_lights));
    })->trigger_on_parse();
    add(app, "--light-size", "SCALE,...", "Factors on every range [1]", [&](const auto& text) {
        setup.sizes.clear();
        for (const std::string& size : split(text, ',')) setup.sizes.push_back(parse_number(size, 1e-3, 1e3));
    });
    add(app, "--grid", "GRID", "Give it once for each grid [16x9x24 and 60x34x64]", [&](const auto& text) {
        GridSpec::parse(text);
        setup.grids.push_back(text);
    })->trigger_on_parse();
    add_list(app, "--method", "[all]", setup.methods, methods);
    add_list(app, "--backend", "[all but cuda-in-queue that can run]", setup.backends, backends);
    add_choice<bool>(app, "--cache", "What a run finds in the caches", setup.timing.cold_cache,
                     {{"warm", false}, {"cold", true}});
    app.add_flag("!--no-shading", setup.with_shading, "Time neither shading nor the hand-over");
    app.add_option("--camera", setup.camera, "For your own lights")->type_name("FILE");
    add(app, "--size", "WxH", "Of the shaded picture [1920x1080]",
        [&](const auto& text) { options.input.size = parse_size(text); });
    add(app, "--seed", "N", "[1]", [&](const auto& text) { setup.seed = parse_count(text, std::size_t{1} << 53); });
    add(app, "--samples", "N", "Timed runs of each method [21]",
        [&](const auto& text) { setup.timing.samples = std::max(1, static_cast<int>(parse_count(text, 100'000))); });
    add_device(app, options.binning);
}

}  // namespace

Command parse_command_line(std::span<const char* const> arguments, Options& options) {
    CLI::App app("Froxel bins lights into froxels with CUDA, and shades from the same memory with Vulkan.", "froxel");
    app.set_version_flag("--version", "froxel " FROXEL_VERSION);
    app.footer("`froxel COMMAND --help` lists a command's options. Of a list of words, the first is the default.");
    app.require_subcommand(0, 1);
    Command chosen = nullptr;
    const auto command = [&](const char* name, const char* summary, Command function) -> CLI::App& {
        CLI::App* const own = app.add_subcommand(name, summary);
        return *own->footer("")->callback([&chosen, &options, own, function] {
            chosen = function;
            for (const char* binning : {"--grid", "--backend", "--method", "--handover"}) {
                const CLI::Option* option = own->get_option_no_throw(binning);
                options.binning.was_chosen |= option != nullptr && !option->empty();
            }
        });
    };

    CLI::App& building = command("build", "Bin lights for a camera or a path, and save the lists", build);
    building.add_option("-o,--output", options.output, "The capture to write")->required()->type_name("OUT.npz");
    add_choice<std::optional<AabbFrame>>(
        building, "--aabbs", "Also save each froxel's box, in this space", options.aabbs,
        {{"none", std::nullopt}, {"view", AabbFrame::view}, {"world", AabbFrame::world}});
    add_inputs(building, options.input);
    add_binning(building, options.binning, false);

    CLI::App& viewing = command("view", "Show the input, or the demo, in a window", view);
    viewing.footer(
        "Drag to orbit, drag with the right button to pan, and scroll to zoom. F frames the scene, C returns to the "
        "camera, "
        "U changes the up axis, D steps through the debug views, Space pauses, and Esc quits.");
    CLI::App& rendering = command("render", "Save the same picture with no window", render);
    rendering
        .add_option("-o,--output", options.output, "A .png, or a .exr or .npy in nits; a path's frames are numbered")
        ->type_name("OUT");
    rendering.add_flag("--transparent", options.look.is_transparent, "Leave the background out");
    rendering.add_flag("--layers", options.has_layers, "Add depth and normals to an .exr");
    rendering.add_option("--stats", options.stats, "Write each pass's GPU time; without -o, no picture is saved")
        ->type_name("FILE.json");
    for (CLI::App* shading : {&viewing, &rendering}) {
        add_inputs(*shading, options.input);
        add_binning(*shading, options.binning, true);
        add_look(*shading, options);
    }

    CLI::App& inspecting = command("inspect", "Say what a file holds", inspect);
    inspecting.add_option("INPUT", options.input.paths, "A scene, a light table, a camera file or a capture")
        ->required()
        ->type_name("");
    add_columns(inspecting, options.input);
    inspecting.add_flag("--json", options.as_json, "As JSON");
    CLI::App& verifying = command("verify", "Compare a capture's lists with brute force", verify);
    verifying.add_option("CAPTURE", options.input.paths, "The capture to check")
        ->required()
        ->expected(1)
        ->type_name("");
    add(verifying, "--frames", "A:B", "From frame A up to, but without, frame B [all]",
        [&](const auto& text) { parse_frames(text, options.input); });
    add_bench(command("bench", "Time the methods against each other", bench), options);
    command("devices", "List the GPUs, and what works on each", devices);

    try {
        app.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::Success& request) {
        app.exit(request);
        return nullptr;
    } catch (const std::runtime_error& error) {
        throw UsageError(error.what());
    }
    if (options.look.moves_lights && !options.input.scatter_count) throw UsageError("--moving needs --lights COUNT");
    if (chosen == nullptr) throw UsageError("name a command: build, view, render, inspect, verify, bench or devices");
    return chosen;
}

}  // namespace froxel::cli
