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
#include "scene/lights/scatter.hpp"
#include "scene/shapes.hpp"
#include "setup/doubts.hpp"
#include "setup/messages.hpp"
#include "setup/provenance.hpp"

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

// Puts each of `given` in the place of a file of its name that is not there. Returns false if one has no such place,
// and so is another scene.
bool fill_gaps(std::vector<Path>& files, std::span<const Path> given) {
    for (const Path& moved : given) {
        const auto gap = std::ranges::find_if(files, [&](const Path& file) {
            std::error_code ignored;
            return file.filename() == moved.filename() && !exists(file, ignored);
        });
        if (gap == files.end()) return false;
        *gap = moved;
    }
    return true;
}

class Loader {
public:
    Loader(const InputOptions& options, Purpose purpose, Progress progress)
        : options_(&options),
          progress_(std::move(progress)),
          purpose_(purpose),
          shades_(purpose == Purpose::picture || purpose == Purpose::window) {}

    Inputs load() {
        sort_files();
        inputs_.is_demo = options_->paths.empty() && !options_->edits.replaces_files &&
                          (shades_ || options_->scatter_count || options_->demo_lamps);
        if (options_->demo_lamps && !inputs_.is_demo)
            throw UsageError("--lamps is for the demo; --lights scatters lights over a scene");
        read_light_files();
        read_scene_files();
        settle_axes();
        inputs_.size = options_->size.value_or(capture_ ? capture_->info().picture : inputs_.size);
        choose_cameras();
        add_light_sources();
        finish_lights();
        choose_frames();
        finish_scene();
        point_out_doubts(inputs_, *options_, purpose_, camera_file_);
        const bool is_as_captured = inputs_.has_captured_cameras && inputs_.recorded.size() == 1 &&
                                    inputs_.edited.empty() && inputs_.scattered->empty();
        if (is_as_captured) inputs_.capture = capture_;
        return std::move(inputs_);
    }

private:
    struct LightFile {
        Path path;
        std::shared_ptr<CaptureReader> capture;  // Or else the table.
        LightTable table;
    };

    void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

    void sort_files() {
        std::vector<Path> camera_files;
        for (const Path& path : options_->paths) {
            const FileFormat format = input_format(path, *options_);
            if (is_scene(format)) inputs_.scene_files.push_back(path);
            if (is_light_table(format)) light_files_.push_back({path});
            if (format == FileFormat::cameras) camera_files.push_back(path);
            if (format != FileFormat::capture) continue;
            if (capture_)
                warn(std::format("taking only the lights of {}; `froxel merge` joins shards", capture_path_.string()));
            capture_ = std::make_shared<CaptureReader>(capture_path_ = path);
            inputs_.captured = capture_->info();
            light_files_.push_back({path, capture_});
        }
        if (options_->light_table) light_files_.push_back({*options_->light_table});
        if (options_->camera) camera_files.push_back(*options_->camera);
        if (camera_files.empty() || (options_->edits.camera && !options_->camera)) return;
        camera_file_ = camera_files.back();
        for (const Path& path : std::span(camera_files).first(camera_files.size() - 1)) {
            FilesRead::note(path);
            warn(std::format("{}: not used, as {} gives the camera; a path is one file with an array of cameras",
                             path.string(), camera_file_->string()));
        }
    }

    void read_light_files() {
        for (LightFile& file : light_files_) {
            if (!file.capture) file.table = read_light_table(file.path, options_->columns);
            append(warnings_, file.table.warnings);
            inputs_.marks_shadows |= file.capture ? file.capture->info().look.marks_shadows : file.table.marks_shadows;
        }
    }

    // Those of a capture are opened only to be shaded or scattered over, but their names are always kept.
    std::vector<Path> scene_files_to_read() {
        if (!capture_) return inputs_.scene_files;
        std::vector<std::string> doubts;
        std::vector<Path> files = captured_scene_files(capture_->info(), capture_path_, doubts);
        if (!fill_gaps(files, inputs_.scene_files)) return inputs_.scene_files;
        const bool opens = shades_ || options_->scatter_count || !inputs_.scene_files.empty();
        append(warnings_, doubts);
        inputs_.is_demo = capture_->info().look.is_demo;
        inputs_.scene_files = files;
        std::vector<Path> present;
        for (const Path& path : opens ? files : std::vector<Path>()) {
            if (std::error_code ignored; exists(path, ignored)) {
                present.push_back(path);
            } else {
                warn(std::format("the capture's scene {} is not there; give it as another input",
                                 in_quotes(path.string())));
            }
        }
        lacks_captured_scene_ = present.size() < files.size();
        return present;
    }

    void read_scene_files() {
        const std::vector<Path> paths = scene_files_to_read();
        // A capture that was made with a scene knows how that is to be read.
        const CaptureInfo captured =
            capture_ && !capture_->info().scene_files.empty() ? capture_->info() : CaptureInfo{};
        std::optional<ShareShown> shown;
        const SceneOptions options{
            .up = options_->up ? options_->up : captured.up,
            .metres_per_unit = options_->metres_per_unit ? options_->metres_per_unit : captured.metres_per_unit,
            .metres_per_scan_unit = lacks_captured_scene_ ? captured.metres_per_unit : std::nullopt,
            .converts = options_->converts,
            .color = options_->color,
            .clip = options_->clip,
            .progress_of = [&](const Path& path) {
                return progress_ ? progress_ : shown.emplace("reading " + path.filename().string()).progress();
            }};
        const FilesRead sources;
        inputs_.scene = read_scenes(paths, options);
        // The environment is read on another thread meanwhile.
        std::ranges::copy_if(sources.paths(), std::back_inserter(inputs_.scene_sources), [](const Path& path) {
            return extension_of(path) != ".hdr" && extension_of(path) != ".exr";
        });
        if (inputs_.is_demo) inputs_.scene.merge(make_demo_scene());
        inputs_.scene.warnings.insert(inputs_.scene.warnings.begin(), warnings_.begin(), warnings_.end());
        if (!lacks_captured_scene_) point_out_changed_scenes(inputs_, *options_, capture_path_);
    }

    // What neither the options nor the scenes say, a capture may, or tables that are all there is.
    void settle_axes() {
        Scene& scene = inputs_.scene;
        if (const std::optional<CaptureInfo>& captured = inputs_.captured) {
            if (!options_->up && captured->up) scene.up = captured->up;
            if (!options_->metres_per_unit && captured->metres_per_unit) {
                if (scene.metres_per_unit && !is_same_unit(*scene.metres_per_unit, *captured->metres_per_unit))
                    scene.warnings.push_back(capture_path_.string() +
                                             ": its unit is not the scene's, and is taken for both");
                scene.metres_per_unit = captured->metres_per_unit;
            }
        }
        const bool has_only_tables = scene.instances.empty() && !capture_;
        for (const LightFile& file : light_files_) {
            if (has_only_tables && !scene.metres_per_unit) scene.metres_per_unit = file.table.metres_per_position();
            if (!scene.up && file.table.is_on_a_map) scene.up = glm::dvec3(0, 0, 1);
        }
        inputs_.up = scene.up.value_or(inputs_.up);
        inputs_.metres_per_unit = scene.metres_per_unit.value_or(1);
    }

    void choose_cameras() {
        if (camera_file_) {
            inputs_.cameras = read_cameras(*camera_file_, inputs_.up, &inputs_.scene.warnings);
        } else if (options_->edits.camera) {
            inputs_.cameras = {*options_->edits.camera};
        } else if (capture_) {
            inputs_.cameras = capture_->asked_cameras();
            for (const Camera& camera : capture_->cameras())
                inputs_.captured_ends.push_back(camera.far.value_or(camera.near));
            inputs_.has_captured_cameras = true;
        }
    }

    LightSource source_of_table(LightFile& file) {
        LightTable& table = file.table;
        if (options_->converts && within(file.path.string(), [&] { return table.convert_to(inputs_.metres_per_unit); }))
            inputs_.scene.warnings.push_back(file.path.string() + ": its lengths are converted to the scene's unit");
        const bool is_still = std::ranges::all_of(table.frames, [&](const auto& lights) {
            return lights == table.frames.front() || *lights == *table.frames.front();
        });
        const std::size_t count = table.frames.size();
        return {count, [frames = std::move(table.frames)](std::size_t frame) { return frames[frame]; }, file.path,
                is_still};
    }

    LightSource source_of_capture(const LightFile& file) {
        const CaptureInfo& info = file.capture->info();
        const bool moves = info.lights_move && info.path_frames > 1;
        if (info.path_frames > 1 && (moves || (file.capture == capture_ && inputs_.has_captured_cameras))) {
            const FrameRange before = inputs_.shard.value_or(FrameRange{0, SIZE_MAX});
            inputs_.shard = {std::max(before.first, info.first_frame),
                             std::min(before.end, info.first_frame + file.capture->cameras().size())};
            if (inputs_.shard->first >= inputs_.shard->end)
                throw Error(file.path.string() +
                            ": it shares no frame with the capture before it; `froxel merge` joins shards");
        }
        const auto at = [capture = file.capture, moves](std::size_t frame) {
            return capture->lights(moves ? frame - capture->info().first_frame : 0);
        };
        return {moves ? info.path_frames : 1, at, {}, !moves, info.lights_fingerprint};
    }

    // All that move must do so along one path.
    void add_light_sources() {
        for (LightFile& file : light_files_) {
            const std::size_t before = inputs_.recorded_frames();
            const LightSource& source =
                inputs_.recorded.emplace_back(file.capture ? source_of_capture(file) : source_of_table(file));
            if (source.frames == 1 || before == 1 || source.frames == before) continue;
            const bool has_path =
                inputs_.has_captured_cameras ? capture_->info().path_frames > 1 : inputs_.cameras.size() > 1;
            throw Error(std::format("{}: the lights have frames 0 to {}, but {} {} {}", file.path.string(),
                                    source.frames - 1, has_path ? "the path has" : "those before them have", before,
                                    has_path ? "cameras" : "frames"));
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
        // The window can scatter lights over the floor that it gives to lights alone, and its setup must open.
        if (options_->scatter_count && shades_ && scene.instances.empty()) {
            if (const Bounds lit = lit_bounds(); !lit.is_empty()) add_floor(scene, lit, inputs_.up);
        }
        scatter_again(inputs_, *options_);
    }

    void choose_frames() {
        const Animation& animation = inputs_.scene.animation;
        const bool lists_change = !animation.lights.empty() || (inputs_.cameras.empty() && !animation.cameras.empty());
        const bool plays = options_->names_frames || purpose_ == Purpose::window ||
                           (purpose_ == Purpose::lists && lists_change && !inputs_.is_demo);
        inputs_.path_frames = plays ? inputs_.frame_count() : inputs_.recorded_frames();
        const FrameRange held = inputs_.held_frames();
        inputs_.first_frame = std::max(options_->first_frame, held.first);
        inputs_.end_frame = std::min({options_->end_frame.value_or(SIZE_MAX), held.end, inputs_.path_frames});
        if (inputs_.first_frame < inputs_.end_frame) return;
        if (inputs_.shard)
            throw Error(std::format("--frames: the capture holds only frames {}:{}", held.first, held.end));
        throw Error(std::format("--frames starts at {}, but the input has {}", inputs_.first_frame,
                                counted(held.end, "frame")));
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
        if (!shades_) inputs_.scene_bounds = scene.bounds();
        const bool needs_camera = inputs_.cameras.empty() && scene.cameras.empty();
        const bool lacks_subject = scene.instances.empty() && (shades_ || needs_camera);
        const Bounds lit = lacks_subject ? lit_bounds() : Bounds{};
        if (shades_ && lacks_subject) {
            if (lit.is_empty())
                throw Error((options_->paths.empty() ? "" : options_->paths.front().string() + ": ") +
                            "there are no triangles, points or lights to show");
            add_floor(scene, lit, inputs_.up);
        }
        for (const MaterialOption& material : shades_ ? options_->materials : std::vector<MaterialOption>())
            assign_materials(scene, material.file, material.name);
        const bool edits_materials = shades_ && !lacks_captured_scene_;
        for (const auto& [material, edits] : options_->edits.materials) {
            for (const auto& [input, value] : edits_materials ? edits : decltype(edits)())
                edit_material(scene, material, input, value);
        }
        if (needs_camera)
            inputs_.cameras = {lacks_subject ? framing_camera(lit, inputs_.up, inputs_.size)
                                             : framing_camera(scene, inputs_.up, inputs_.size)};
    }

    const InputOptions* options_;
    Progress progress_;
    Purpose purpose_;
    bool shades_;
    Inputs inputs_;
    std::optional<Path> camera_file_;
    std::vector<LightFile> light_files_;
    std::shared_ptr<CaptureReader> capture_;  // The last among them.
    Path capture_path_;
    bool lacks_captured_scene_ = false;
    std::vector<std::string> warnings_ = options_->warnings;  // Until there is a scene to hold them.
};

}  // namespace

FileFormat input_format(const Path& path, const InputOptions& options) {
    const auto refuse = [&](const std::string& why) { return Error(path.string() + ": " + why); };
    const bool are_raw = options.columns && options.columns->stride != 0;
    const FileFormat format = format_of(path, are_raw);
    if (format == FileFormat::material) throw refuse("give a material with --material");
    if (format == FileFormat::environment) throw refuse("give an environment with --env");
    if (format == FileFormat::setup) throw refuse("a setup cannot be among the files of another");
    if (format == FileFormat::unknown) throw refuse(advice_on(path));
    // Headings that --columns maps may be anything, so the text cannot show that it is a table of lights.
    const bool is_mapped = options.columns && !are_raw && format == FileFormat::text_cloud && has_table_extension(path);
    return is_mapped && !options.light_table ? FileFormat::light_text : format;
}

Inputs load_inputs(const InputOptions& options, Purpose purpose, const Progress& progress) {
    return Loader(options, purpose, progress).load();
}

void scatter_again(Inputs& inputs, const InputOptions& options) {
    Lights scattered;
    inputs.has_demo_lights = inputs.is_demo && !inputs.captured && !options.scatter_count && !options.light_table;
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
