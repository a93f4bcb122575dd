#include "setup/loading.hpp"

#include <algorithm>
#include <format>

#include "scene/camera_file.hpp"
#include "scene/demo/demo.hpp"
#include "scene/framing.hpp"
#include "scene/light_table.hpp"
#include "scene/materialx/materialx.hpp"
#include "scene/read_scene.hpp"
#include "scene/scatter.hpp"
#include "scene/shapes.hpp"
#include "setup/messages.hpp"
#include "viewer/draw_list.hpp"
#include "viewer/frame_setup.hpp"

namespace froxel {
namespace {

constexpr std::size_t surveyed_frames = 16;

void add_floor(Scene& scene, const Bounds& lights, const glm::dvec3& up) {
    const glm::dmat3 axes = ground_axes(up);
    const Bounds level = lights.transformed(transpose(axes));
    const glm::dvec3 half_size = (level.high - level.low) / 2.0;
    glm::dmat4 world_from_square(glm::dmat3(1.5 * half_size.x * axes[0], up, 1.5 * half_size.z * axes[2]));
    world_from_square[3] = glm::dvec4(lights.centre() - up * half_size.y, 1);
    scene.instances.push_back({add_mesh(scene, make_square(), default_material()), world_from_square});
}

bool sees_a_light(const Shot& shot, glm::ivec2 picture) {
    const Camera& camera = shot.camera;
    const FroxelGrid grid = grid_for_lights(camera, picture, {.tiles = {1, 1}, .slices = 1}, *shot.lights);
    const Frustum frustum(clip_from_eye(grid, {}), camera.eye());
    return std::ranges::any_of(*shot.lights,
                               [&](const Light& light) { return frustum.distance_to(light.position) <= light.range; });
}

class Loader {
public:
    Loader(const InputOptions& options, Purpose purpose, Progress progress)
        : options_(&options),
          progress_(std::move(progress)),
          purpose_(purpose),
          shades_(purpose == Purpose::picture || purpose == Purpose::window) {}

    Inputs load() {
        for (const Path& path : options_->paths) add_file(path);
        if (options_->light_table) add_table(*options_->light_table);
        if (options_->camera) camera_file_ = options_->camera;
        if (capture_ && shades_ && inputs_.scene_files.empty()) add_captured_scenes();
        inputs_.is_demo = options_->paths.empty() && !options_->edits.replaces_files &&
                          (shades_ || options_->scatter_count || options_->demo_lamps);
        if (options_->demo_lamps && !inputs_.is_demo)
            throw UsageError("--lamps is for the demo; --lights scatters lights over a scene");
        if (inputs_.is_demo) inputs_.scene.merge(make_demo_scene());
        const CaptureInfo captured = capture_ ? capture_->info() : CaptureInfo{};
        inputs_.up = options_->up.value_or(captured.up.value_or(inputs_.scene.up.value_or(inputs_.up)));
        inputs_.metres_per_unit = options_->metres_per_unit.value_or(
            captured.metres_per_unit.value_or(inputs_.scene.metres_per_unit.value_or(1)));
        inputs_.size = options_->size.value_or(capture_ ? captured.picture : inputs_.size);

        finish_lights();
        const std::optional<Camera>& saved = options_->edits.camera;
        if (saved) inputs_.cameras = {*saved};
        if (saved && !options_->camera) camera_file_.reset();
        if (camera_file_) inputs_.cameras = read_cameras(*camera_file_, inputs_.up);
        choose_frames();
        finish_scene();
        if (camera_file_ && purpose_ != Purpose::facts) check_view();
        const bool is_as_captured = !camera_file_ && !saved && inputs_.recorded.size() == 1 && inputs_.edited.empty() &&
                                    inputs_.scattered->empty();
        if (is_as_captured) inputs_.capture = capture_;
        return std::move(inputs_);
    }

private:
    void add_file(const Path& path) {
        switch (kind_of(path, *options_)) {
            case InputKind::scene: return add_scene(path);
            case InputKind::light_table: return add_table(path);
            case InputKind::cameras: camera_file_ = path; return;
            case InputKind::capture: return add_capture(path);
        }
    }

    void add_scene(const Path& path) {
        const ShareShown shown("reading " + path.filename().string());
        inputs_.scene.merge(read_scene(
            path, {options_->up, options_->color, options_->clip, progress_ ? progress_ : shown.progress()}));
        inputs_.scene_files.push_back(path.string());
    }

    void add_source(const Path& path, LightSource source) {
        const auto moves = [](const LightSource& each) { return each.frames > 1; };
        const auto before = std::ranges::find_if(inputs_.recorded, moves);
        if (moves(source) && before != inputs_.recorded.end() && before->frames != source.frames)
            throw Error(std::format("{}: its lights have {} frames, but those before it have {}", path.string(),
                                    source.frames, before->frames));
        inputs_.recorded.push_back(std::move(source));
    }

    void add_table(const Path& path) {
        const LightTable table = read_light_table(path, options_->columns);
        const bool is_still = std::ranges::all_of(table.frames, [&](const auto& lights) {
            return lights == table.frames.front() || *lights == *table.frames.front();
        });
        add_source(path, {table.frames.size(), [frames = table.frames](std::size_t frame) { return frames[frame]; },
                          path, is_still});
        append(inputs_.scene.warnings, table.warnings);
        inputs_.marks_shadows |= table.marks_shadows;
    }

    void add_capture(const Path& path) {
        capture_ = std::make_shared<CaptureReader>(path);
        capture_folder_ = path.parent_path();
        camera_file_.reset();
        inputs_.cameras = capture_->asked_cameras();
        add_source(path, {capture_->info().lights_move ? inputs_.cameras.size() : 1,
                          [capture = capture_](std::size_t frame) { return capture->lights(frame); },
                          {},
                          !capture_->info().lights_move || inputs_.cameras.size() == 1});
    }

    void add_captured_scenes() {
        for (const std::string& name : capture_->info().scene_files) {
            std::error_code ignored;
            const Path path = exists(Path(name), ignored) ? Path(name) : find_beside(capture_folder_, name);
            if (exists(path, ignored)) {
                add_scene(path);
            } else {
                inputs_.scene.warnings.push_back(
                    std::format("the capture's scene {} is not there; give it as another input", in_quotes(name)));
            }
        }
    }

    void finish_lights() {
        Scene& scene = inputs_.scene;
        const bool holds_scene_lights = capture_ && !capture_->info().scene_files.empty();
        if (holds_scene_lights || options_->edits.replaces_scene_lights) {
            scene.lights.clear();
            scene.animation.lights.clear();
        }
        inputs_.edited = options_->edits.lights;
        scatter_again(inputs_, *options_);
    }

    void choose_frames() {
        for (const LightSource& source : inputs_.recorded) {
            if (source.frames > 1 && inputs_.cameras.size() > 1 && source.frames != inputs_.cameras.size())
                throw Error(std::format("the lights have frames 0 to {}, but the path has {} cameras",
                                        source.frames - 1, inputs_.cameras.size()));
        }
        const Animation& animation = inputs_.scene.animation;
        const bool lists_change = !animation.lights.empty() || (inputs_.cameras.empty() && !animation.cameras.empty());
        const bool plays = options_->names_frames || purpose_ == Purpose::window ||
                           (purpose_ == Purpose::lists && lists_change && !inputs_.is_demo);
        inputs_.first_frame = options_->first_frame;
        inputs_.end_frame =
            std::min(options_->end_frame.value_or(SIZE_MAX), plays ? inputs_.frame_count() : inputs_.recorded_frames());
        if (inputs_.first_frame >= inputs_.end_frame)
            throw Error(std::format("--frames starts at {}, but the input has {}", inputs_.first_frame,
                                    counted(inputs_.frame_count(), "frame")));
    }

    [[nodiscard]] Bounds lit_bounds() const {
        Bounds bounds;
        for (const std::size_t frame : inputs_.some_frames(inputs_.still_lights ? 1 : surveyed_frames)) {
            const auto lights = inputs_.lights_at(frame, inputs_.scene.lights);
            for (const Light& light : *lights) {
                const double reach = std::isinf(light.range) ? 1 : light.range / 2;
                bounds.add({light.position - reach, light.position + reach});
            }
        }
        return bounds;
    }

    void finish_scene() {
        Scene& scene = inputs_.scene;
        const bool needs_camera = inputs_.cameras.empty() && scene.cameras.empty();
        const bool lacks_subject = scene.instances.empty() && (shades_ || needs_camera);
        const Bounds lit = lacks_subject ? lit_bounds() : Bounds{};
        if (shades_ && lacks_subject) {
            if (lit.is_empty())
                throw Error((options_->paths.empty() ? "" : options_->paths.front().string() + ": ") +
                            "there are no triangles, points or lights to show");
            add_floor(scene, lit, inputs_.up);
        }
        for (const MaterialOption& material : options_->materials)
            assign_materials(scene, material.file, material.name);
        for (const auto& [material, edits] : options_->edits.materials) {
            for (const auto& [input, value] : shades_ ? edits : decltype(edits)())
                edit_material(scene, material, input, value);
        }
        if (!shades_) inputs_.scene_bounds = scene.bounds();
        if (needs_camera)
            inputs_.cameras = {lacks_subject ? framing_camera(lit, inputs_.up, inputs_.size)
                                             : framing_camera(scene, inputs_.up, inputs_.size)};
    }

    void check_view() {
        bool has_lights = false;
        for (const std::size_t frame : inputs_.some_frames(surveyed_frames)) {
            const Shot shot = inputs_.shot_at(frame);
            if (sees_a_light(shot, inputs_.size)) return;
            has_lights |= !shot.lights->empty();
        }
        if (!has_lights) return;
        inputs_.scene.warnings.push_back(
            camera_file_.value().string() +
            ": the camera sees no light; it must be in the lights' coordinates, and a 'view' "
            "matrix must take the world to the camera, not the other way");
    }

    const InputOptions* options_;
    Progress progress_;
    Purpose purpose_;
    bool shades_;
    Inputs inputs_;
    std::optional<Path> camera_file_;
    std::shared_ptr<CaptureReader> capture_;
    Path capture_folder_;
};

}  // namespace

InputKind kind_of(const Path& path, const InputOptions& options) {
    const std::string extension = extension_of(path);
    const auto refuse = [&](const std::string& why) { return Error(path.string() + ": " + why); };
    if (is_scene_file(path)) return InputKind::scene;
    if (extension == ".json") return InputKind::cameras;
    if (extension == ".npz") return InputKind::capture;
    if (extension == ".mtlx") throw refuse("give a material with --material");
    if (extension == ".hdr" || extension == ".exr") throw refuse("give an environment with --env");
    if (extension == ".mtl") throw refuse("give the .obj file, which names its materials");
    if (const std::string advice = advice_on(path); !advice.empty()) throw refuse(advice);
    if (has_headings(path) || (options.columns && options.columns->stride != 0)) return InputKind::light_table;
    if (std::error_code ignored; !exists(path, ignored)) throw refuse("cannot read: No such file or directory");
    throw refuse(
        "this kind of file is not read; scenes are glTF, OBJ, PLY, LAS, LAZ, XYZ or PTS, lights .csv, .npy or raw "
        "with --columns, cameras .json and captures .npz");
}

Inputs load_inputs(const InputOptions& options, Purpose purpose, const Progress& progress) {
    return Loader(options, purpose, progress).load();
}

void scatter_again(Inputs& inputs, const InputOptions& options) {
    Lights scattered;
    inputs.has_demo_lights = inputs.is_demo && !options.scatter_count && !options.light_table;
    if (inputs.has_demo_lights) {
        DemoLamps lamps = make_demo_lamps(options.demo_lamps.value_or(usual_demo_lamps), options.seed, options.overlap);
        if (!options.edits.replaces_scene_lights) inputs.scene.lights = std::move(lamps.fixed);
        scattered = std::move(lamps.drifting);
    } else if (options.scatter_count) {
        const Scatter scatter{*options.scatter_count, options.seed, options.overlap, inputs.metres_per_unit, inputs.up};
        scattered = within("--lights", [&] { return scatter_lights(inputs.scene, scatter); });
    }
    inputs.scattered = std::make_shared<const Lights>(std::move(scattered));
    inputs.gather_lights();
}

void edit_material(Scene& scene, std::uint32_t material, const std::string& input, std::span<const float> value) {
    if (material >= scene.materials.size())
        throw Error(std::format("the setup edits material {}, which the scene does not have", material));
    const auto inputs = inputs_of(scene.materials[material]);
    const auto* const found = std::ranges::find(inputs, input, &MaterialInput::name);
    if (found == inputs.end() || found->value.size() != value.size())
        throw Error(std::format("the setup edits {}, which is not an input of {}", in_quotes(input),
                                counted(value.size(), "number")));
    std::ranges::copy(value, found->value.begin());
    found->texture->texture = -1;
    clamp_inputs(scene.materials[material]);
}

}  // namespace froxel
