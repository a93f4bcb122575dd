#include "setup/provenance.hpp"

#include <algorithm>
#include <format>

#include "base/input_file.hpp"
#include "setup/relative_paths.hpp"

namespace froxel {
namespace {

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

// This covers all frames of the path, whichever are built. The scene's fingerprints cover the motion of its own lights.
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

std::string format_grid(const GridSpec& grid) {
    if (grid.is_auto()) return "auto";
    if (grid.tile_pixels > 0) return std::format("{}px,{}", grid.tile_pixels, grid.slices);
    return std::format("{}x{}x{}", grid.tiles.x, grid.tiles.y, grid.slices);
}

// Version 1 has the names as they were typed, in a working folder that it does not record.
Path find_as_typed(const std::string& name, const Path& capture, std::vector<std::string>& warnings) {
    const RelativePaths names(capture);
    Path found = names.file_named(name);
    if (!file_exists(found) && !file_exists(name)) return find_beside(names.file_named("."), name);
    if (file_exists(name) && !is_same_file(found, name)) {
        if (!file_exists(found)) found = name;
        warnings.push_back(std::format("{}: it does not say which folder its scene {} is in; taking {}",
                                       capture.string(), in_quotes(name), absolute(found).string()));
    }
    return found;
}

}  // namespace

CaptureInfo provenance_of(const Settings& settings, const Inputs& inputs, const Path& path) {
    const auto name_of = [names = RelativePaths(path)](const Path& file) { return names.name_of(file); };
    CaptureInfo info{.picture = inputs.size,
                     .first_frame = inputs.frames.first,
                     .path_frames = inputs.path_frames,
                     .lights_move = !inputs.still_lights,
                     .up = inputs.scene.up,
                     .metres_per_unit = inputs.scene.metres_per_unit,
                     .grid = format_grid(settings.binning.grid),
                     .path_fingerprint = fingerprint_of_path(inputs),
                     .lights_fingerprint = inputs.still_lights ? "" : fingerprint_of_lights(inputs),
                     .look = {.materials = settings.input.edits.materials,
                              .built_in = inputs.preset.built_in,
                              .marks_shadows = inputs.marks_shadows,
                              .adds_lights = inputs.has_added_lights()}};
    for (const Path& file : inputs.scene_files) info.scene_files.push_back(name_of(file));
    for (const auto& [name, text] : settings.given_that(affects_look))
        info.look.options[name].push_back(with_file_renamed(name, text, name_of));
    for (std::size_t frame = inputs.frames.first; inputs.is_flight() && frame < inputs.frames.end; ++frame)
        info.look.scene_seconds.push_back(inputs.scene_seconds_at(frame));
    return info;
}

std::vector<Path> captured_scene_files(const CaptureInfo& info, const Path& path, std::vector<std::string>& warnings) {
    std::vector<Path> files;
    files.reserve(info.scene_files.size());
    for (const std::string& name : info.scene_files)
        files.push_back(info.version == 1 ? find_as_typed(name, path, warnings) : RelativePaths(path).file_named(name));
    return files;
}

void restore_look(const CaptureInfo& info, const Path& path, Settings& settings) {
    const RelativePaths names(path);
    OptionTexts look;
    for (const auto& [name, texts] : info.look.options) {
        if (settings.given.contains(name) || !option_affects(name, affects_look)) continue;
        for (const std::string& text : texts) {
            bool is_there = true;
            const std::string located = with_file_renamed(name, text, [&](const std::string& file) {
                is_there = file_exists(names.file_named(file));
                return names.file_named(file);
            });
            if (is_there) {
                look.emplace(name, located);
            } else {
                settings.input.warnings.push_back(std::format("{}: leaving out its --{} {}, which is not there",
                                                              path.string(), name, in_quotes(text)));
            }
        }
    }
    within(path.string(), [&] { settings.apply(look); });
    // Version 1 was made before files were fitted together.
    if (info.version == 1) settings.apply({{"convert", "off"}});
    if (settings.input.edits.materials.empty()) settings.input.edits.materials = info.look.materials;
}

void warn_of_changed_scenes(Inputs& inputs, const InputOptions& options, const Path& capture) {
    std::vector<std::pair<Path, FileFingerprints>> saved = options.saved_scenes;
    if (inputs.captured) saved.emplace_back(capture, inputs.captured->scene_fingerprints);
    std::erase_if(saved, [](const auto& each) { return each.second.empty(); });
    if (saved.empty() || inputs.scene_sources.empty()) return;
    const FileFingerprints now = inputs.scene_fingerprints();
    for (const auto& [holder, before] : saved) {
        if (const std::string name = first_changed(before, now); !name.empty()) {
            inputs.scene.warnings.push_back(
                std::format("{}: the scene has changed since it was saved: {} is different, or is no longer part of it",
                            holder.string(), in_quotes(name)));
        }
    }
}

CaptureInfo moved_to(CaptureInfo info, const Path& from, const Path& to) {
    const RelativePaths new_names(to);
    const auto rename = [&, old_names = RelativePaths(from)](const std::string& file) {
        return new_names.name_of(old_names.file_named(file));
    };
    std::vector<std::string> ignored;
    const std::vector<Path> files = captured_scene_files(info, from, ignored);
    std::ranges::transform(files, info.scene_files.begin(), [&](const Path& file) { return new_names.name_of(file); });
    for (auto& [name, texts] : info.look.options) {
        for (std::string& text : texts) text = with_file_renamed(name, text, rename);
    }
    if (info.version == 1) info.look.options["convert"] = {"off"};
    info.version = capture_version;
    return info;
}

}  // namespace froxel
