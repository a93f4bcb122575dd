#include "setup/loading.hpp"

#include <algorithm>
#include <format>

#include "base/files_read.hpp"
#include "base/text/headings.hpp"
#include "scene/demo/demo.hpp"
#include "scene/formats/camera_file.hpp"
#include "scene/formats/materialx/materialx.hpp"
#include "scene/formats/read_scene.hpp"
#include "scene/framing.hpp"
#include "scene/lights/light_table.hpp"
#include "scene/shapes.hpp"
#include "setup/messages.hpp"
#include "setup/provenance.hpp"

namespace froxel {
namespace {

void read_scene_files(Inputs& inputs, InputFiles& files, const InputOptions& options, bool shades,
                      const Progress& progress) {
    std::vector<std::string> warnings = std::move(inputs.scene.warnings);
    const std::vector<Path> paths = files.find_scenes(shades || options.scatter_count, warnings);
    // A capture that was made with a scene knows how that scene is to be read.
    const CaptureInfo captured =
        inputs.captured && !inputs.captured->scene_files.empty() ? *inputs.captured : CaptureInfo{};
    std::optional<PercentShown> shown;
    const SceneOptions reading{
        .up = options.up ? options.up : captured.up,
        .metres_per_unit = options.metres_per_unit ? options.metres_per_unit : captured.metres_per_unit,
        .metres_per_scan_unit = files.lacks_captured_scene ? captured.metres_per_unit : std::nullopt,
        .converts = options.converts,
        .color = options.color,
        .clip = options.clip,
        .progress_of = [&](const Path& path) {
            return progress ? progress : shown.emplace("reading " + path.filename().string()).progress();
        }};
    const FilesRead sources;
    inputs.scene = read_scenes(paths, reading);
    inputs.scene.warnings.insert(inputs.scene.warnings.begin(), warnings.begin(), warnings.end());
    inputs.scene_files = files.scenes;
    inputs.scene_sources = sources.paths();
    // Another thread reads the environment meanwhile, so that file is noted too.
    std::erase_if(inputs.scene_sources, [](const Path& path) { return has_extension_for(path, Content::environment); });
}

// If neither the options nor the scenes give the up axis and the unit, a capture may, or else the light tables.
void settle_axes(Inputs& inputs, const InputFiles& files, const InputOptions& options) {
    Scene& scene = inputs.scene;
    const std::optional<CaptureInfo>& captured = inputs.captured;
    if (captured && captured->up && !options.up) scene.up = captured->up;
    if (captured && captured->metres_per_unit && !options.metres_per_unit) {
        if (scene.metres_per_unit && !is_same_unit(*scene.metres_per_unit, *captured->metres_per_unit))
            scene.warnings.push_back(files.capture_path.string() +
                                     ": its unit is not the scene's, and is taken for both");
        scene.metres_per_unit = captured->metres_per_unit;
    }
    const bool has_only_tables = scene.instances.empty() && !captured;
    for (const LightFile& file : files.lights) {
        if (has_only_tables && !scene.metres_per_unit) scene.metres_per_unit = file.table.metres_per_position();
        if (!scene.up && file.table.is_on_a_map) scene.up = glm::dvec3(0, 0, 1);
    }
    inputs.up = scene.up.value_or(inputs.up);
    inputs.metres_per_unit = scene.metres_per_unit.value_or(1);
}

void choose_cameras(Inputs& inputs, const InputFiles& files, const InputOptions& options) {
    if (files.camera) {
        inputs.cameras = read_cameras(*files.camera, inputs.up, &inputs.scene.warnings);
    } else if (options.edits.camera) {
        inputs.cameras = {*options.edits.camera};
    } else if (files.capture) {
        inputs.cameras = files.capture->asked_cameras();
        for (const Camera& camera : files.capture->cameras())
            inputs.captured_ends.push_back(camera.far.value_or(camera.near));
        inputs.has_captured_cameras = true;
    }
}

LightSource source_of_table(Inputs& inputs, LightFile& file, bool converts) {
    if (converts && within(file.path.string(), [&] { return file.table.convert_to(inputs.metres_per_unit); }))
        inputs.scene.warnings.push_back(file.path.string() + ": its lengths are converted to the scene's unit");
    const LightFrames frames = std::move(file.table.frames);
    const auto is_as_first = [&](const auto& lights) { return lights == frames.front() || *lights == *frames.front(); };
    return {frames.size(), [frames](std::size_t frame) { return frames[frame]; }, file.path,
            std::ranges::all_of(frames, is_as_first)};
}

LightSource source_of_capture(Inputs& inputs, const LightFile& file, bool gives_cameras) {
    const CaptureInfo& info = file.capture->info();
    const bool moves = info.lights_move && info.path_frames > 1;
    if (info.path_frames > 1 && (moves || gives_cameras)) {
        inputs.shard = file.capture->frames().intersect(inputs.shard.value_or(FrameRange()));
        if (inputs.shard->first >= inputs.shard->end)
            throw Error(file.path.string() +
                        ": it shares no frame with the capture before it; `froxel merge` joins shards");
    }
    const auto at = [capture = file.capture, moves](std::size_t frame) {
        return capture->lights(moves ? frame - capture->info().first_frame : 0);
    };
    return {moves ? info.path_frames : 1, at, {}, !moves, info.lights_fingerprint};
}

// The cameras and all lights that move must have the same number of frames.
void add_recorded_lights(Inputs& inputs, InputFiles& files, bool converts) {
    for (LightFile& file : files.lights) {
        const std::size_t before = inputs.recorded_frames();
        const bool gives_cameras = file.capture == files.capture && inputs.has_captured_cameras;
        const LightSource& source = inputs.recorded.emplace_back(
            file.capture ? source_of_capture(inputs, file, gives_cameras) : source_of_table(inputs, file, converts));
        if (source.frames == 1 || before == 1 || source.frames == before) continue;
        const bool has_path =
            inputs.has_captured_cameras ? inputs.captured->path_frames > 1 : inputs.cameras.size() > 1;
        throw Error(std::format("{}: the lights have frames 0 to {}, but {} {} {}", file.path.string(),
                                source.frames - 1, has_path ? "the path has" : "those before them have", before,
                                has_path ? "cameras" : "frames"));
    }
}

Bounds lit_bounds(const Inputs& inputs) {
    Bounds bounds;
    for (const std::size_t frame : inputs.some_light_frames()) {
        const auto lights = inputs.lights_at(frame, inputs.scene.lights);
        for (const Light& light : *lights) {
            const double reach = std::isinf(light.range) ? 1 : light.range / 2;
            bounds.add({light.position - reach, light.position + reach});
        }
    }
    return bounds;
}

void add_floor(Scene& scene, const Bounds& lights, const glm::dvec3& up) {
    const glm::dmat3 axes = ground_axes(up);
    const Bounds level = lights.transformed(transpose(axes));
    const glm::dvec3 half_size = (level.high - level.low) / 2.0;
    glm::dmat4 world_from_square(glm::dmat3(1.5 * half_size.x * axes[0], up, 1.5 * half_size.z * axes[2]));
    world_from_square[3] = glm::dvec4(lights.centre() - up * half_size.y, 1);
    scene.instances.push_back({add_mesh(scene, make_square(), default_material()), world_from_square});
}

void add_other_lights(Inputs& inputs, const InputOptions& options, bool shades) {
    const bool capture_holds_scene_lights = inputs.captured && !inputs.captured->scene_files.empty();
    if (capture_holds_scene_lights || options.edits.replaces_scene_lights) {
        inputs.scene.lights.clear();
        inputs.scene.animation.lights.clear();
    }
    inputs.edited = options.edits.lights;
    // Lights without geometry get a floor, and other lights can be scattered over that.
    if (options.scatter_count && shades && inputs.scene.instances.empty()) {
        if (const Bounds lit = lit_bounds(inputs); !lit.is_empty()) add_floor(inputs.scene, lit, inputs.up);
    }
    inputs.scatter(options);
}

void choose_frames(Inputs& inputs, const InputOptions& options, Purpose purpose) {
    const Animation& animation = inputs.scene.animation;
    const bool lists_change = !animation.lights.empty() || (inputs.cameras.empty() && !animation.cameras.empty());
    const bool plays = options.frames || purpose == Purpose::window ||
                       (purpose == Purpose::lists && lists_change && inputs.preset.bins_animation);
    inputs.path_frames = plays ? inputs.frame_count() : inputs.recorded_frames();
    const FrameRange held = inputs.held_frames();
    inputs.frames = options.frames.value_or(FrameRange()).intersect(held).intersect({0, inputs.path_frames});
    if (inputs.frames.first < inputs.frames.end) return;
    if (inputs.shard) throw Error(std::format("--frames: the capture holds only frames {}:{}", held.first, held.end));
    throw Error(
        std::format("--frames starts at {}, but the input has {}", inputs.frames.first, counted(held.end, "frame")));
}

void apply_materials(Inputs& inputs, const InputFiles& files, const InputOptions& options) {
    for (const auto& [file, name] : options.materials) assign_materials(inputs.scene, file, name);
    if (files.lacks_captured_scene) return;
    for (const auto& [material, edits] : options.edits.materials) {
        for (const auto& [input, value] : edits) inputs.edit_material(material, input, value);
    }
}

// Gives a picture a floor if there are only lights, and makes a camera if there is none.
void finish_scene(Inputs& inputs, const InputFiles& files, const InputOptions& options, bool shades) {
    Scene& scene = inputs.scene;
    if (!shades) inputs.scene_bounds = scene.bounds();
    const bool needs_camera = inputs.cameras.empty() && scene.cameras.empty();
    const bool has_only_lights = scene.instances.empty() && (shades || needs_camera);
    const Bounds lit = has_only_lights ? lit_bounds(inputs) : Bounds{};
    if (shades && has_only_lights && lit.is_empty())
        throw Error((options.paths.empty() ? "" : options.paths.front().string() + ": ") +
                    "there are no triangles, points or lights to show");
    if (shades && has_only_lights) add_floor(scene, lit, inputs.up);
    if (shades) apply_materials(inputs, files, options);
    if (needs_camera)
        inputs.cameras = {has_only_lights ? framing_camera(lit, inputs.up, inputs.size)
                                          : framing_camera(scene, inputs.up, inputs.size)};
}

}  // namespace

Inputs load_inputs(const InputOptions& options, Purpose purpose, const Progress& progress) {
    const bool shades = purpose == Purpose::picture || purpose == Purpose::window;
    Inputs inputs;
    inputs.scene.warnings = options.warnings;
    InputFiles files(options, inputs.scene.warnings);
    const bool asks_for_demo = options.paths.empty() && !options.edits.replaces_files &&
                               (shades || options.scatter_count || options.lamp_count);
    if (options.lamp_count && !asks_for_demo)
        throw UsageError("--lamps is for the demo; --lights scatters lights over a scene");
    if (files.capture) inputs.captured = files.capture->info();
    inputs.size = options.size.value_or(inputs.captured ? inputs.captured->picture : inputs.size);
    for (LightFile& file : files.lights) {
        if (!file.capture) file.table = read_light_table(file.path, options.columns);
        append(inputs.scene.warnings, file.table.warnings);
        inputs.marks_shadows |= file.capture ? file.capture->info().look.marks_shadows : file.table.marks_shadows;
    }
    read_scene_files(inputs, files, options, shades, progress);
    if (asks_for_demo || (files.has_captured_scene && inputs.captured->look.built_in.scene)) {
        inputs.scene.merge(make_demo_scene());
        inputs.preset = demo_preset(options, inputs.captured);
    }
    inputs.has_scene = !inputs.scene_files.empty() || !inputs.scene.instances.empty();
    if (!files.lacks_captured_scene) warn_of_changed_scenes(inputs, options, files.capture_path);
    settle_axes(inputs, files, options);
    choose_cameras(inputs, files, options);
    add_recorded_lights(inputs, files, options.converts);
    add_other_lights(inputs, options, shades);
    choose_frames(inputs, options, purpose);
    finish_scene(inputs, files, options, shades);
    check_inputs(inputs, files, options, purpose);
    if (inputs.has_captured_cameras && inputs.recorded.size() == 1 && inputs.edited.empty() &&
        inputs.scattered->empty())
        inputs.capture = files.capture;
    return inputs;
}

}  // namespace froxel
