#include "setup/provenance.hpp"

#include <algorithm>
#include <format>

#include "base/input_file.hpp"
#include "setup/stored_names.hpp"
#include "setup/values.hpp"

namespace froxel {
namespace {

// The options that decide how a scene looks. A capture's lights, cameras and lists stand for the others.
constexpr auto look_options = std::to_array<std::string_view>(
    {"color", "clip", "convert", "sun", "sun-angle", "env", "env-rotation", "env-strength", "shadows", "lamp-radius",
     "glow", "material", "ao", "exposure", "tonemap", "bloom"});

bool is_look_option(std::string_view name) { return std::ranges::count(look_options, name) > 0; }

// Angles are rounded to floats, since their last bits come from the machine's own trigonometry.
std::string fingerprint_of_path(const Inputs& inputs) {
    if (inputs.has_captured_cameras) return inputs.captured.value().path_fingerprint;
    Fingerprint fingerprint;
    for (const Camera& camera : inputs.cameras) {
        const Lens& lens = camera.lens;
        fingerprint.add(camera.position, glm::mat3(camera.grid_from_world()), camera.near, camera.far.value_or(0),
                        glm::vec2(lens.half_size(inputs.size)), glm::vec4(lens.slope, lens.shift), lens.orthographic);
    }
    return fingerprint.text();
}

void add_lights(Fingerprint& fingerprint, const Lights& lights) {
    fingerprint.add(lights.size());
    for (const Light& light : lights) {
        fingerprint.add(light.position, light.range, light.color, light.intensity_candela, light.direction,
                        light.inner_degrees, light.outer_degrees, light.size, light.up, light.type, light.shadow);
    }
}

// Of all frames of the path, whichever are built. How a scene's own lights move is in the scene's fingerprints.
std::string fingerprint_of_lights(const Inputs& inputs) {
    const bool are_one_captures = inputs.recorded.size() == 1 && inputs.recorded.front().table.empty() &&
                                  inputs.scene.lights.empty() && inputs.edited.empty() && inputs.scattered->empty();
    if (are_one_captures) return inputs.recorded.front().fingerprint;
    Fingerprint fingerprint;
    for (const LightSource& source : inputs.recorded) {
        if (source.table.empty() && !source.is_still) {
            fingerprint.add_bytes(source.fingerprint);
            continue;
        }
        for (std::size_t frame = 0; frame < (source.is_still ? 1 : source.frames); ++frame)
            add_lights(fingerprint, *source.at(frame));
    }
    for (const Lights* lights : {&inputs.scene.lights, &inputs.edited, inputs.scattered.get()})
        add_lights(fingerprint, *lights);
    return fingerprint.text();
}

std::string name_of(const GridSpec& grid) {
    if (grid.is_auto()) return "auto";
    if (grid.tile_pixels > 0) return std::format("{}px,{}", grid.tile_pixels, grid.slices);
    return std::format("{}x{}x{}", grid.tiles.x, grid.tiles.y, grid.slices);
}

// Version 1 has the names as they were typed, in a working folder that it does not record.
Path find_as_typed(const std::string& name, const Path& capture, std::vector<std::string>& warnings) {
    const StoredNames names(capture);
    std::error_code ignored;
    Path found = names.file_named(name);
    if (!exists(found, ignored) && !exists(Path(name), ignored)) return find_beside(names.file_named("."), name);
    if (exists(Path(name), ignored) && !is_same_file(found, name)) {
        if (!exists(found, ignored)) found = name;
        warnings.push_back(std::format("{}: it does not say which folder its scene {} is in; taking {}",
                                       capture.string(), in_quotes(name), absolute(found).string()));
    }
    return found;
}

}  // namespace

CaptureInfo provenance_of(const Settings& settings, const Inputs& inputs, const Path& path) {
    const StoredNames names(path);
    CaptureInfo info{.picture = inputs.size,
                     .first_frame = inputs.first_frame,
                     .path_frames = inputs.path_frames,
                     .lights_move = !inputs.still_lights,
                     .up = inputs.scene.up,
                     .metres_per_unit = inputs.scene.metres_per_unit,
                     .grid = name_of(settings.binning.grid),
                     .path_fingerprint = fingerprint_of_path(inputs),
                     .lights_fingerprint = inputs.still_lights ? "" : fingerprint_of_lights(inputs),
                     .look = {.materials = settings.input.edits.materials,
                              .is_demo = inputs.is_demo,
                              .has_demo_lamps = inputs.shows_demo_lamps(),
                              .marks_shadows = inputs.marks_shadows,
                              .adds_lights = inputs.has_added_lights()}};
    for (const Path& file : inputs.scene_files) info.scene_files.push_back(names.name_of(file));
    for (const auto& [name, text] : settings.given) {
        if (!is_look_option(name)) continue;
        info.look.options[name].push_back(
            with_file_renamed(name, text, [&](const std::string& file) { return names.name_of(file); }));
    }
    for (std::size_t frame = inputs.first_frame; inputs.is_flight() && frame < inputs.end_frame; ++frame)
        info.look.scene_seconds.push_back(inputs.scene_seconds_at(frame));
    return info;
}

std::vector<Path> captured_scene_files(const CaptureInfo& info, const Path& path, std::vector<std::string>& warnings) {
    std::vector<Path> files;
    files.reserve(info.scene_files.size());
    for (const std::string& name : info.scene_files)
        files.push_back(info.version == 1 ? find_as_typed(name, path, warnings) : StoredNames(path).file_named(name));
    return files;
}

void take_in_look(const CaptureInfo& info, const Path& path, Settings& settings) {
    const StoredNames names(path);
    GivenOptions given = settings.given;
    for (const auto& [name, texts] : info.look.options) {
        if (settings.given.contains(name) || !is_look_option(name)) continue;
        for (const std::string& text : texts) {
            bool is_there = true;
            const std::string located = with_file_renamed(name, text, [&](const std::string& file) {
                std::error_code ignored;
                is_there = exists(names.file_named(file), ignored);
                return names.file_named(file);
            });
            if (is_there) {
                given.emplace(name, located);
            } else {
                settings.input.warnings.push_back(std::format("{}: leaving out its --{} {}, which is not there",
                                                              path.string(), name, in_quotes(text)));
            }
        }
    }
    // Version 1 was made before files were fitted together.
    if (info.version == 1 && !given.contains("convert")) given.emplace("convert", "off");
    within(path.string(), [&] { settings.apply(given); });
    if (settings.input.edits.materials.empty()) settings.input.edits.materials = info.look.materials;
}

CaptureInfo moved_to(CaptureInfo info, const Path& from, const Path& to) {
    const StoredNames old_names(from);
    const StoredNames new_names(to);
    std::vector<std::string> ignored;
    const std::vector<Path> files = captured_scene_files(info, from, ignored);
    std::ranges::transform(files, info.scene_files.begin(), [&](const Path& file) { return new_names.name_of(file); });
    for (auto& [name, texts] : info.look.options) {
        for (std::string& text : texts) {
            text = with_file_renamed(
                name, text, [&](const std::string& file) { return new_names.name_of(old_names.file_named(file)); });
        }
    }
    if (info.version == 1) info.look.options["convert"] = {"off"};
    info.version = capture_version;
    return info;
}

}  // namespace froxel
