#include "cli/inputs.hpp"

#include <algorithm>
#include <format>
#include <iostream>

#include "cli/messages.hpp"
#include "scene/camera_file.hpp"
#include "scene/capture.hpp"
#include "scene/demo.hpp"
#include "scene/framing.hpp"
#include "scene/gltf/gltf.hpp"
#include "scene/light_table.hpp"
#include "scene/materialx/materialx.hpp"
#include "scene/scatter.hpp"
#include "scene/shapes.hpp"

namespace froxel::cli {
namespace {

// Appends the lights of `more` to those of the same frame.
void add_lights(LightFrames& frames, const LightFrames& more) {
    if (more.size() == 1 && more.front()->empty()) return;
    if (frames.size() == 1 && frames.front()->empty()) {
        frames = more;
        return;
    }
    if (frames.size() > 1 && more.size() > 1 && frames.size() != more.size()) {
        throw Error(std::format("its lights have {} frames, but those before it have {}", more.size(), frames.size()));
    }
    frames.resize(std::max(frames.size(), more.size()), frames.front());
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        Lights both = *frames[frame];
        const Lights& added = *more[more.size() > 1 ? frame : 0];
        both.insert(both.end(), added.begin(), added.end());
        frames[frame] = std::make_shared<const Lights>(std::move(both));
    }
}

void add_lights(LightFrames& frames, Lights lights) {
    add_lights(frames, {std::make_shared<const Lights>(std::move(lights))});
}

void add_table(Inputs& inputs, const Path& path) {
    const LightTable table = read_light_table(path);
    within(path.string(), [&] { add_lights(inputs.lights, table.frames); });
    inputs.scene.warnings.insert(inputs.scene.warnings.end(), table.warnings.begin(), table.warnings.end());
    inputs.has_added_lights = true;
    inputs.marks_shadows |= table.marks_shadows;
}

void add_capture(Inputs& inputs, const Path& path) {
    CaptureReader capture(path);
    LightFrames frames;
    for (std::size_t frame = 0; frame < (capture.info().lights_move ? capture.cameras().size() : 1); ++frame)
        frames.push_back(capture.lights(frame));
    within(path.string(), [&] { add_lights(inputs.lights, frames); });
    inputs.cameras = capture.cameras();
    inputs.size = capture.info().picture;
    inputs.has_added_lights = true;
    inputs.has_capture = true;
}

void add_file(Inputs& inputs, const Path& path, const InputOptions& options) {
    switch (kind_of(path)) {
        case InputKind::scene:
            inputs.scene.merge(read_gltf(path));
            inputs.scene_files.push_back(path.string());
            break;
        case InputKind::light_table: add_table(inputs, path); break;
        case InputKind::cameras: inputs.cameras = read_cameras(path, options.up); break;
        case InputKind::capture: add_capture(inputs, path); break;
    }
}

Bounds bounds_of(const LightFrames& frames) {
    Bounds bounds;
    for (const auto& lights : frames) {
        for (const Light& light : *lights) {
            const double reach = std::isinf(light.range) ? 1 : light.range / 2;
            bounds.add(light.position - reach);
            bounds.add(light.position + reach);
        }
    }
    return bounds;
}

void add_floor(Scene& scene, const Bounds& lights, const glm::dvec3& up) {
    const glm::dvec3 half_size = (lights.high - lights.low) / 2.0;
    const glm::dvec3 front = cross(glm::dvec3(1, 0, 0), up);
    const glm::dmat4 world_from_square(glm::dvec4(1.5 * half_size.x, 0, 0, 0), glm::dvec4(up, 0),
                                       glm::dvec4(1.5 * front * half_size, 0),
                                       glm::dvec4(lights.centre() - up * half_size, 1));
    scene.instances.push_back({add_mesh(scene, make_square(), default_material()), world_from_square});
}

void choose_frames(Inputs& inputs, const InputOptions& options) {
    if (inputs.lights.size() > 1 && inputs.cameras.size() > 1 && inputs.lights.size() != inputs.cameras.size()) {
        throw Error(std::format("the lights have frames 0 to {}, but the path has {} cameras", inputs.lights.size() - 1,
                                inputs.cameras.size()));
    }
    inputs.first_frame = options.first_frame;
    inputs.end_frame = std::min(options.end_frame.value_or(SIZE_MAX), inputs.frame_count());
    if (inputs.first_frame >= inputs.end_frame) {
        throw Error(std::format("--frames starts at {}, but the input has {}", inputs.first_frame,
                                counted(inputs.frame_count(), "frame")));
    }
}

}  // namespace

InputKind kind_of(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".glb" || extension == ".gltf") return InputKind::scene;
    if (extension == ".csv" || extension == ".tsv" || extension == ".txt" || extension == ".npy")
        return InputKind::light_table;
    if (extension == ".json") return InputKind::cameras;
    if (extension == ".npz") return InputKind::capture;
    if (extension == ".mtlx") throw Error(path.string() + ": give a material with --material");
    if (extension == ".hdr" || extension == ".exr") throw Error(path.string() + ": give an environment with --env");
    if (std::error_code ignored; !exists(path, ignored))
        throw Error(path.string() + ": cannot read: No such file or directory");
    throw Error(path.string() +
                ": this kind of file is not read; scenes are .glb or .gltf, lights .csv or .npy, cameras .json and "
                "captures .npz");
}

Inputs load_inputs(const InputOptions& options, bool to_shade) {
    Inputs inputs{.lights = {std::make_shared<const Lights>()}};
    for (const Path& path : options.paths) add_file(inputs, path, options);
    if (options.light_table) add_table(inputs, *options.light_table);
    inputs.is_demo = options.paths.empty() && (to_shade || options.scatter_count);
    if (inputs.is_demo) inputs.scene.merge(make_demo_scene());
    Scene& scene = inputs.scene;

    // A table's lights come first, so that their indices are their rows. A capture already holds its scene's.
    if (!inputs.has_capture) add_lights(inputs.lights, std::exchange(scene.lights, {}));
    if (options.scatter_count) {
        for (const auto& lights : inputs.lights)
            inputs.first_scattered = std::max(inputs.first_scattered, lights->size());
        add_lights(inputs.lights, within("--lights", [&] {
                       return scatter_lights(
                           scene, {*options.scatter_count, options.seed, options.overlap, options.metres_per_unit});
                   }));
        inputs.has_added_lights |= *options.scatter_count > 0;
    }
    inputs.has_demo_lights = inputs.is_demo && !options.scatter_count && !options.light_table;
    if (inputs.has_demo_lights) add_lights(inputs.lights, demo_lights(0));

    if (options.camera) inputs.cameras = read_cameras(*options.camera, options.up);
    if (inputs.cameras.empty() && !scene.cameras.empty()) inputs.cameras = {scene.cameras.front()};
    inputs.size = options.size.value_or(inputs.size);
    const bool needs_subject = scene.instances.empty() && (to_shade || inputs.cameras.empty());
    const Bounds lit = needs_subject ? bounds_of(inputs.lights) : Bounds{};
    if (to_shade && scene.instances.empty()) {
        if (lit.is_empty())
            throw Error(options.paths.front().string() + ": there are no triangles and no lights to show");
        add_floor(scene, lit, options.up);
    }
    for (const MaterialOption& material : options.materials) assign_materials(scene, material.file, material.name);
    inputs.scene_bounds = scene.bounds();
    if (inputs.cameras.empty())
        inputs.cameras = {needs_subject ? framing_camera(lit, options.up, inputs.size)
                                        : framing_camera(scene, options.up, inputs.size)};
    choose_frames(inputs, options);
    return inputs;
}

void Inputs::print_warnings() const {
    for (const std::string& warning : scene.warnings) std::cerr << "froxel: warning: " << warning << '\n';
}

}  // namespace froxel::cli
