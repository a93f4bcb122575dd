#include <CLI/CLI.hpp>
#include <format>

#include "base/files_read.hpp"
#include "bench/workloads.hpp"
#include "builder/device_binner.hpp"
#include "builder/limits.hpp"
#include "builder/rivals/registry.hpp"
#include "cli/options.hpp"
#include "scene/formats/file_format.hpp"
#include "setup/setup_file.hpp"
#include "setup/values.hpp"

namespace froxel::cli {
namespace {

using Words = std::vector<std::string>;
using Setter = std::function<void(const std::string&)>;

CLI::Option* add(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                 const Setter& set) {
    const auto named = [name, set](const std::string& text) { within(name, [&] { set(text); }); };
    return app.add_option_function<std::string>(name, named, help)->type_name(type);
}

// The help ends with the words, of which the first is the default unless the help says otherwise.
template <class Value>
void add_choice(CLI::App& app, const std::string& name, const std::string& help, Value& target,
                const Choices<Value>& choices) {
    add(app, name, "NAME", help + ": " + joined(words_of(choices), ", "),
        [&target, choices](const std::string& word) { target = parse_choice(choices, word); });
}

void add_list(CLI::App& app, const std::string& name, const std::string& help, Words& target, const Words& words) {
    add(app, name, "NAME,...", help + ": " + joined(words, ", "), [&target, words](const std::string& text) {
        for (const std::string& word : split(text, ',')) {
            check_among(words, word);
            if (std::ranges::find(target, word) == target.end()) target.push_back(word);
        }
    })->trigger_on_parse();
}

// Adds the options of the table whose name or heading is among `wanted`.
void add_settings(CLI::App& app, OptionTexts& given, const Words& wanted) {
    for (const Option& option : all_options()) {
        if (std::ranges::count(wanted, option.name) + std::ranges::count(wanted, option.heading) == 0) continue;
        const auto note = [&given, &option](const std::string& text) { given.emplace(option.name, text); };
        const std::string name = "--" + option.name;
        CLI::Option* const added = option.placeholder.empty()
                                       ? app.add_flag_callback(name, std::bind_front(note, ""), option.help)
                                       : add(app, name, option.placeholder, option.help, note);
        added->group(option.heading)->trigger_on_parse(option.may_repeat);
    }
}

CLI::Option* add_required_files(CLI::App& app, Options& options, const char* name, const char* help) {
    return app.add_option(name, options.input.paths, help)->required()->type_name("");
}

void add_files(CLI::App& app, InputOptions& input) {
    const std::string help = std::format("Scenes ({}), light tables ({}), cameras and setups ({}) and captures ({})",
                                         format_names(Content::scene), format_names(Content::lights),
                                         format_names(Content::cameras), format_names(Content::capture));
    app.add_option("INPUT", input.paths, help)->type_name("");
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
    CLI::Option* const rerun =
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
    add_list(app, "--order", "Of the lights [random]", setup.orders, {light_orders.begin(), light_orders.end()});
    add_list(app, "--cells", "Which to bin [all]", setup.cells, {cell_choices.begin(), cell_choices.end()});
    add(app, "--cameras", "N", "Also time this many cameras in one call, against a call for each",
        [&](const auto& text) { setup.cameras = parse_count(text, DeviceBinner::most_cameras); });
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
    add(app, "--seed", "N", "[1]", [&](const auto& text) { setup.seed = parse_count(text, most_seed); });
    add(app, "--seeds", "N", "Run this many seeds, counting up from --seed, and report medians over them [1]",
        [&](const auto& text) { setup.seeds = parse_count(text, most_seeds, 1); });
    add(app, "--shared-memory", "KIB", "Let a block use no more than this, as on a smaller card [all there is]",
        [&](const auto& text) { setup.timing.shared_kib = static_cast<std::uint32_t>(parse_number(text, 32, 1024)); });
    add(app, "--samples", "N", "Timed runs of each method [21]",
        [&](const auto& text) { setup.timing.samples = std::max(1, static_cast<int>(parse_count(text, 100'000))); });
    add_settings(app, options.given, {"size", "device", "validate"});
    for (CLI::Option* option : app.get_options()) {
        const Words own{"--help", "--output", "--rerun", "--device", "--validate"};
        if (std::ranges::count(own, option->get_name()) == 0) rerun->excludes(option);
    }
}

}  // namespace

Command parse_command_line(std::span<const char* const> arguments, Options& options) {
    CLI::App app("Froxel bins lights into froxels with CUDA, and shades from the same memory with Vulkan.", "froxel");
    app.set_version_flag("--version", "froxel " FROXEL_VERSION);
    app.footer("`froxel COMMAND --help` lists a command's options. Of a list of words, the first is the default.");
    app.require_subcommand(0, 1);
    Command chosen = nullptr;
    const auto command = [&](const char* name, const char* summary, Command function) -> CLI::App& {
        return *app.add_subcommand(name, summary)->callback([&chosen, function] { chosen = function; })->footer("");
    };

    CLI::App& building = command("build", "Bin lights for a camera or a path, and save the lists", build);
    building.add_option("-o,--output", options.output, "The capture to write")->required()->type_name("OUT.npz");
    add_choice<std::optional<AabbFrame>>(
        building, "--aabbs", "Also save each froxel's box, in this space", options.aabbs,
        {{"none", std::nullopt}, {"view", AabbFrame::view}, {"world", AabbFrame::world}});
    add_files(building, options.input);
    add_settings(building, options.given, {"Input", "Binning"});

    CLI::App& merging = command("merge", "Join captures that `build --frames` made", merge);
    add_required_files(merging, options, "SHARD", "In any order");
    merging.add_option("-o,--output", options.output, "The capture to write")->required()->type_name("OUT.npz");
    CLI::App& exporting = command("export", "Save a capture's lists with a fixed stride", export_lists);
    add_required_files(exporting, options, "CAPTURE", "The capture to read")->expected(1);
    exporting.add_option("-o,--output", options.output, "The arrays to write")->required()->type_name("OUT.npz");
    add_choice<bool>(exporting, "--counts", "Where each cell's count goes", options.counts_in_slot_0,
                     {{"separate", false}, {"slot0", true}});
    add(exporting, "--stride", "N", "Words a cell [the least that drops no light]",
        [&](const auto& text) { options.stride = parse_count(text, max_pairs); });
    for (CLI::App* writing : {&building, &merging, &exporting})
        writing->add_flag("--compress", options.compresses, "Deflate the arrays");

    CLI::App& viewing = command("view", "Show the input, or the demo, in a window", view);
    viewing.footer("F1 lists the window's keys.");
    CLI::App& rendering = command("render", "Save the same picture with no window", render);
    const char* const outputs = "A .png, or a .exr or .npy in nits; a path's frames are numbered";
    rendering.add_option("-o,--output", options.output, outputs)->type_name("OUT");
    add_settings(rendering, options.given, {"transparent"});
    rendering.add_flag("--layers", options.has_layers, "Add depth and normals to an .exr");
    rendering.add_option("--stats", options.stats, "Write each pass's GPU time; without -o, no picture is saved")
        ->type_name("FILE.json");
    for (CLI::App* shading : {&viewing, &rendering}) {
        add_files(*shading, options.input);
        add_settings(*shading, options.given, {"Input", "Binning", "Lighting", "Shading"});
    }

    CLI::App& inspecting = command("inspect", "Say what a file holds", inspect);
    add_required_files(inspecting, options, "INPUT", "A scene, a light table, a camera file or a capture");
    add_settings(inspecting, options.given, {"columns"});
    add(inspecting, "--cap", "N", "Say what a capture would lose with N lights a cell [32 to 256]",
        [&](const auto& text) { options.inspected_cap = static_cast<std::uint32_t>(parse_count(text, max_lights)); });
    inspecting.add_flag("--json", options.as_json, "As JSON");
    CLI::App& verifying = command("verify", "Compare a capture's lists with brute force", verify);
    add_required_files(verifying, options, "CAPTURE", "The capture to check")->expected(1);
    add_settings(verifying, options.given, {"frames"});
    add_bench(command("bench", "Time the methods against each other", bench), options);
    command("devices", "List the GPUs, and what works on each", devices);

    try {
        app.parse(static_cast<int>(arguments.size()), arguments.data());
        options.apply(std::exchange(options.given, {}));
    } catch (const CLI::Success& request) {
        app.exit(request);
        return nullptr;
    } catch (const std::runtime_error& error) {
        throw UsageError(error.what());
    }
    for (const Path& path : options.input.paths) FilesRead::note(path);
    if (chosen != verify && chosen != merge && chosen != export_lists) expand_setups(options);
    if (options.look.moves_lights && !options.input.scatter_count) throw UsageError("--moving needs --lights COUNT");
    if (chosen == nullptr)
        throw UsageError("name a command: build, merge, export, view, render, inspect, verify, bench or devices");
    return chosen;
}

}  // namespace froxel::cli
