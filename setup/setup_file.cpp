#include "setup/setup_file.hpp"

#include <algorithm>
#include <format>

#include "scene/camera_file.hpp"
#include "scene/input_file.hpp"
#include "scene/json.hpp"
#include "scene/light_table.hpp"
#include "setup/values.hpp"

namespace froxel {
namespace {

using nlohmann::json;

constexpr std::string_view format_name = "froxel-setup";
constexpr int setup_version = 1;

std::string with_file_moved(std::string_view option, const std::string& text,
                            const std::function<Path(const Path&)>& move) {
    if (option == "material") {
        const MaterialOption material = parse_material(text);
        return (material.name ? *material.name + "=" : "") + move(material.file).string();
    }
    const bool is_file = option == "camera" || (option == "lights" && !is_number(text)) ||
                         (option == "env" && text != "none" && text != "sky");
    return is_file ? move(text).string() : text;
}

void read_edits(const json& root, Edits& edits) {
    if (root.contains("lights")) {
        const std::vector<std::string> rows = root["lights"];
        append(edits.lights, *within("lights", [&] { return parse_light_csv(joined(rows, "\n")); }).frames.front());
    }
    edits.replaces_files |= root.value("replaces_files", false);
    edits.replaces_scene_lights |= root.value("replaces_scene_lights", false);
    for (const json& material : root.value("materials", json::array()))
        material.at("inputs").get_to(edits.materials[material.at("index")]);
    if (root.contains("camera")) edits.camera = within("camera", [&] { return parse_cameras(root["camera"]).front(); });
    const json views = root.value("views", json::object());
    for (const auto& [name, camera] : views.items())
        edits.views[name] = within("the view " + in_quotes(name), [&] { return parse_cameras(camera).front(); });
}

void read_setup(const Path& path, Settings& settings) {
    const json root = json::parse(read_file(path), nullptr, true, /*ignore_comments=*/true);
    if (const int version = within("version", [&] { return root.value("version", setup_version); });
        version > setup_version)
        throw Error(std::format("the setup has version {}, and this release reads up to {}", version, setup_version));
    for (const auto& [key, value] : root.items()) {
        check_among(std::vector<std::string>{"format", "version", "files", "options", "camera", "views", "lights",
                                             "replaces_scene_lights", "replaces_files", "materials"},
                    key);
    }
    const auto beside = [&](const Path& file) { return (path.parent_path() / file).lexically_normal(); };
    for (const std::string file : root.value("files", json::array())) settings.input.paths.push_back(beside(file));
    GivenOptions given = settings.given;
    const json options = root.value("options", json::object());
    for (const auto& [name, values] : options.items()) {
        const bool is_flag = option_named(name).type.empty();
        if (settings.given.contains(name)) continue;
        for (const json& value : values) {
            if (is_flag && !value.get<bool>()) continue;
            given.emplace(
                name, is_flag
                          ? ""
                          : with_file_moved(name, value.is_string() ? value.get<std::string>() : value.dump(), beside));
        }
    }
    settings.apply(given);
    read_edits(root, settings.input.edits);
}

}  // namespace

bool is_setup_file(const Path& path) {
    return extension_of(path) == ".json" && within(path.string(), [&] {
               return InputFile(path).bytes().find(std::format("\"{}\"", format_name)) != std::string_view::npos;
           });
}

void take_in_setups(Settings& settings) {
    bool names_a_camera = false;
    for (const Path& path : std::exchange(settings.input.paths, {})) {
        if (is_setup_file(path)) {
            names_a_camera |= settings.given.contains("camera");
            within(path.string(), [&] { read_setup(path, settings); });
        } else {
            names_a_camera |= extension_of(path) == ".json";
            settings.input.paths.push_back(path);
        }
    }
    if (names_a_camera) settings.input.edits.camera.reset();
}

void write_setup(const Path& path, const Settings& settings, glm::ivec2 picture) {
    const auto from_folder = [folder = absolute(path).parent_path()](const Path& file) {
        return proximate(file, folder);
    };
    const Edits& edits = settings.input.edits;
    nlohmann::ordered_json root{
        {"format", format_name}, {"version", setup_version}, {"files", json::array()}, {"options", json::object()}};
    for (const Path& file : settings.input.paths) root["files"].push_back(from_folder(file).string());
    for (const auto& [name, text] : settings.given) {
        if (std::ranges::count(machine_options, name) != 0 || (name == "camera" && edits.camera)) continue;
        nlohmann::ordered_json value = true;
        if (!option_named(name).type.empty()) value = with_file_moved(name, text, from_folder);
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
    write_file(path, root.dump(2, ' ', false, json::error_handler_t::replace) + '\n');
}

}  // namespace froxel
