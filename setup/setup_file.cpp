#include "setup/setup_file.hpp"

#include <algorithm>
#include <format>

#include "base/files_read.hpp"
#include "base/text/json.hpp"
#include "scene/formats/camera_file.hpp"
#include "scene/formats/file_format.hpp"
#include "scene/lights/light_table.hpp"
#include "setup/provenance.hpp"
#include "setup/relative_paths.hpp"
#include "setup/values.hpp"

namespace froxel {
namespace {

using nlohmann::json;

constexpr std::string_view format_name = "froxel-setup";
constexpr std::size_t setup_version = 2;

// This is what one setup says, with its files found.
struct Setup {
    std::vector<Path> files;
    OptionTexts options;
    Edits edits;
    FileFingerprints scene;
    std::vector<std::string> warnings;
};

void read_edits(const json& root, Setup& setup) {
    Edits& edits = setup.edits;
    if (root.contains("lights") && !root["lights"].empty()) {
        within("lights", [&] {
            const LightTable table = parse_light_csv(joined(root["lights"].get<std::vector<std::string>>(), "\n"));
            const auto has_unit = [](const std::optional<double>& metres) { return metres.value_or(1) != 1; };
            if (table.frames.size() > 1 || std::ranges::any_of(table.metres_per_unit, has_unit))
                throw Error("they must stand still and be in the scene's unit; give any other table among the files");
            edits.lights = *table.frames.front();
            append(setup.warnings, table.warnings);
        });
    }
    edits.replaces_files = within("replaces_files", [&] { return root.value("replaces_files", false); });
    edits.replaces_scene_lights =
        within("replaces_scene_lights", [&] { return root.value("replaces_scene_lights", false); });
    within("materials", [&] {
        for (const json& material : root.value("materials", json::array()))
            material.at("inputs").get_to(edits.materials[material.at("index")]);
    });
    const auto one_camera = [&](const json& camera) {
        const std::vector<Camera> cameras = parse_cameras(camera, {0, 1, 0}, &setup.warnings);
        if (cameras.size() > 1) throw Error("it must be one camera; give a path among the files");
        return cameras.front();
    };
    if (root.contains("camera")) edits.camera = within("camera", [&] { return one_camera(root["camera"]); });
    const json views = root.value("views", json::object());
    for (const auto& [name, camera] : views.items())
        edits.views[name] = within("the view " + in_quotes(name), [&] { return one_camera(camera); });
}

// Some programs write every number with a point, which a count on the command line must not have.
std::string text_of(const json& value) {
    if (value.is_number_float()) return std::format("{}", value.get<double>());
    return value.is_string() ? value.get<std::string>() : value.dump();
}

OptionTexts read_options(const json& options, const RenameFile& find) {
    if (!options.is_object()) throw Error("'options' must be an object");
    OptionTexts given;
    for (const auto& [name, values] : options.items()) {
        const Option& option = option_named(name);
        const bool is_flag = option.placeholder.empty();
        if (values.is_object() || (values.is_array() && values.size() > 1 && !option.may_repeat))
            throw Error(std::format("--{} must be one text, as on the command line", name));
        for (const json& value : values) {
            if (is_flag && !within("--" + name, [&] { return value.get<bool>(); })) continue;
            given.emplace(name, is_flag ? "" : with_file_renamed(name, text_of(value), find));
        }
    }
    return given;
}

Setup read_setup(const Path& path) {
    json root = parse_json(read_file(path));
    if (!root.is_object()) throw Error("a setup must be a JSON object");
    for (auto member = root.begin(); member != root.end();) member = member->is_null() ? root.erase(member) : ++member;
    const std::size_t version =
        within("version", [&] { return parse_count(text_of(root.value("version", json(setup_version))), INT32_MAX); });
    if (version > setup_version)
        throw Error(std::format("the setup has version {}, and this release reads up to {}", version, setup_version));
    for (const auto& [key, value] : root.items()) {
        check_among(std::vector<std::string>{"format", "version", "files", "fingerprints", "options", "camera", "views",
                                             "lights", "replaces_scene_lights", "replaces_files", "materials"},
                    key);
    }
    // A setup of version 1 that was saved through a link named its files from the link's folder.
    const auto find = [&, names = RelativePaths(path)](const std::string& name) {
        return version == 1 ? names.file_named(name, path.parent_path()) : names.file_named(name);
    };
    Setup setup{.options = read_options(root.value("options", json::object()), find)};
    within("files", [&] {
        for (const std::string name : root.value("files", json::array())) setup.files.push_back(find(name));
    });
    within("fingerprints", [&] { root.value("fingerprints", json::array()).get_to(setup.scene); });
    read_edits(root, setup);
    // Version 1 was made before files were fitted together, and its lamps stand where the files then were.
    if (version == 1 && !setup.options.contains("convert")) setup.options.emplace("convert", "off");
    return setup;
}

void drop_what_capture_holds(Setup& setup, const Path& capture) {
    if (!setup.edits.lights.empty()) {
        CaptureReader reader(capture);
        const auto last = reader.lights(reader.cameras().size() - 1);
        if (std::ranges::search(*last, setup.edits.lights).empty())
            setup.warnings.push_back("leaving out its lights, which are not those that " + capture.string() +
                                     " ends with");
    }
    std::erase_if(setup.files, [](const Path& file) { return !is_scene(format_of(file)); });
    std::erase_if(setup.options, [](const auto& option) { return option_affects(option.first, affects_frames); });
    setup.edits.lights.clear();
    setup.edits.camera.reset();
}

// `named` are the other files of the command, which are not taken a second time.
void merge_setup(Setup setup, const Path& path, std::span<const Path> named, Settings& settings) {
    InputOptions& input = settings.input;
    for (const Path& file : setup.files) {
        if (std::ranges::none_of(named, [&](const Path& other) { return is_same_file(file, other); }))
            input.paths.push_back(file);
    }
    settings.apply(setup.options);
    append(input.edits.lights, setup.edits.lights);
    input.edits.replaces_files |= setup.edits.replaces_files;
    input.edits.replaces_scene_lights |= setup.edits.replaces_scene_lights;
    for (const auto& [index, inputs] : setup.edits.materials) input.edits.materials[index] = inputs;
    for (const auto& [name, camera] : setup.edits.views) input.edits.views[name] = camera;
    if (setup.edits.camera) input.edits.camera = setup.edits.camera;
    input.saved_scenes.emplace_back(path, std::move(setup.scene));
    for (const std::string& warning : setup.warnings) input.warnings.push_back(path.string() + ": " + warning);
}

// Only a file with the usual extension, or with none, is looked into.
bool holds(const Path& path, Content content) {
    return (has_extension_for(path, content) || !path.has_extension()) && content_of(format_of(path)) == content;
}

bool is_capture(const Path& path) { return holds(path, Content::capture); }

}  // namespace

void expand_setups(Settings& settings) {
    const std::vector<Path> named = std::exchange(settings.input.paths, {});
    const auto capture = std::ranges::find_if(named, is_capture);
    bool names_a_camera = settings.given.contains("camera");
    for (const Path& path : named) {
        if (!holds(path, Content::setup)) {
            names_a_camera |= holds(path, Content::cameras);
            settings.input.paths.push_back(path);
            continue;
        }
        within(path.string(), [&] {
            Setup setup = read_setup(path);
            const auto is_that_capture = [&](const Path& file) { return is_same_file(file, *capture); };
            if (capture != named.end() && std::ranges::none_of(setup.files, is_that_capture))
                drop_what_capture_holds(setup, *capture);
            merge_setup(std::move(setup), path, named, settings);
        });
    }
    if (names_a_camera) settings.input.edits.camera.reset();
    std::optional<Path> last_capture;
    for (const Path& path : settings.input.paths) last_capture = is_capture(path) ? path : last_capture;
    if (last_capture) restore_look(CaptureReader(*last_capture).info(), *last_capture, settings);
}

void write_setup(const Path& path, const Settings& settings, glm::ivec2 picture, const FileFingerprints& scene) {
    const auto from_folder = [names = RelativePaths(path)](const std::string& file) { return names.name_of(file); };
    const Edits& edits = settings.input.edits;
    nlohmann::ordered_json root{
        {"format", format_name}, {"version", setup_version}, {"files", json::array()}, {"options", json::object()}};
    for (const Path& file : settings.input.paths) root["files"].push_back(from_folder(file));
    if (!scene.empty()) root["fingerprints"] = scene;
    for (const auto& [name, text] : settings.given) {
        if (option_affects(name, affects_machine) || (name == "camera" && edits.camera)) continue;
        nlohmann::ordered_json value = true;
        if (!option_named(name).placeholder.empty()) value = with_file_renamed(name, text, from_folder);
        if (settings.given.count(name) > 1) {
            root["options"][name].push_back(value);
        } else {
            root["options"][name] = value;
        }
    }
    if (edits.camera) root["camera"] = format_pose(*edits.camera, picture);
    for (const auto& [name, camera] : edits.views) root["views"][name] = format_pose(camera, picture);
    if (!edits.lights.empty()) {
        std::string table = format_light_csv(edits.lights);
        table.pop_back();
        root["lights"] = split(table, '\n');
    }
    if (edits.replaces_files) root["replaces_files"] = true;
    if (edits.replaces_scene_lights) root["replaces_scene_lights"] = true;
    for (const auto& [index, inputs] : edits.materials)
        root["materials"].push_back({{"index", index}, {"inputs", inputs}});
    const auto is_this_one = [&](const auto& opened) { return is_same_file(opened.first, path); };
    if (std::ranges::any_of(settings.input.saved_scenes, is_this_one)) FilesRead::forget(path);
    write_file(path, root.dump(2, ' ', false, json::error_handler_t::replace) + '\n');
}

}  // namespace froxel
