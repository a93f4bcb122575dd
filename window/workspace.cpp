#include "window/workspace.hpp"

#include <algorithm>
#include <format>

#include "scene/lights/light_table.hpp"
#include "setup/setup_file.hpp"

namespace froxel {
namespace {

// The margin keeps the very start of a frame from being rounded into the frame before.
double frames_in(double seconds) { return seconds * frames_per_second + 1e-6; }

bool replaces_the_scene(const Path& path) {
    const Content content = content_of(format_of(path));
    return content == Content::scene || content == Content::capture || content == Content::setup;
}

}  // namespace

Workspace::Loaded Workspace::load(Settings settings, const Progress& progress) {
    auto environment = std::async(std::launch::async, read_environment, settings.look);
    Inputs inputs = load_inputs(settings.input, Purpose::window, progress);
    return {std::move(settings), std::move(inputs), environment.get()};
}

Workspace::Workspace(Loaded loaded, const Hardware& hardware) : hardware_(&hardware) { adopt(std::move(loaded)); }

void Workspace::refresh() {
    frames_.emplace(now_.settings, now_.inputs, now_.environment, *hardware_, true);
    changes_.picture = true;
}

std::size_t Workspace::frame_at(double seconds) const {
    const FrameRange& frames = now_.inputs.frames;
    return frames.first + static_cast<std::size_t>(frames_in(seconds)) % frames.size();
}

double Workspace::scene_seconds_at(double seconds) const {
    return now_.inputs.scene_seconds_at(frame_at(seconds), glm::fract(frames_in(seconds)));
}

FrameRequest Workspace::request_at(double seconds) const {
    return frames_.value().request_at(frame_at(seconds), seconds, glm::fract(frames_in(seconds)));
}

void Workspace::change(const SettingsChange& change) {
    const auto scattering = [](const InputOptions& input) {
        return std::tuple(input.scatter_count, input.lamp_count, input.seed, input.overlap);
    };
    Settings next = now_.settings;
    change(next);
    const bool has_new_environment = next.look.environment != now_.settings.look.environment;
    const auto environment = has_new_environment ? read_environment(next.look) : now_.environment;
    if (scattering(next.input) != scattering(now_.settings.input)) now_.inputs.scatter(next.input);
    now_.settings = std::move(next);
    now_.environment = environment;
    refresh();
}

void Workspace::restore_options(Settings earlier) {
    earlier.input.paths = now_.settings.input.paths;
    earlier.input.edits = now_.settings.input.edits;
    change([&](Settings& to) { to = std::move(earlier); });
}

void Workspace::check_not_loading() const {
    if (loading_.valid()) throw Error("wait until the file is loaded");
}

void Workspace::start_loading(Settings settings, bool keeps_edits) {
    check_not_loading();
    share_ = 0;
    loading_ = std::async(std::launch::async, [this, keeps_edits, settings = std::move(settings)]() mutable {
        Loaded loaded = load(std::move(settings), [this](double share) { share_ = share; });
        loaded.keeps_edits = keeps_edits;
        return loaded;
    });
}

void Workspace::open(const std::vector<Path>& paths) {
    const bool is_new_scene = std::ranges::any_of(paths, replaces_the_scene);
    Settings next = is_new_scene ? Settings{} : now_.settings;
    next.apply(now_.settings.given_that(affects_machine));
    // A scene that comes from no file is shown only while there are no files, so a table joins it through --lights.
    const bool keeps_files_out = !is_new_scene && now_.inputs.has_scene && now_.inputs.scene_files.empty();
    for (const Path& path : paths) {
        const Content content = content_of(format_of(path));
        if (content == Content::environment) {
            next.choose(&LookOptions::environment, path);
        } else if (content == Content::material) {
            next.choose(&InputOptions::materials, path);
        } else if (content == Content::cameras) {
            next.choose(&InputOptions::camera, path);
            next.input.edits.camera.reset();
        } else if (content == Content::lights && keeps_files_out) {
            next.reset(&InputOptions::scatter_count);
            next.choose(&InputOptions::light_table, path);
        } else {
            next.input.paths.push_back(path);
        }
    }
    expand_setups(next);
    start_loading(std::move(next), !is_new_scene);
}

void Workspace::reload_with(const SettingsChange& change) {
    Settings next = now_.settings;
    change(next);
    start_loading(std::move(next), true);
}

std::optional<Workspace::Loaded> Workspace::take_loaded() {
    if (!loading_.valid() || loading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return std::nullopt;
    return loading_.get();
}

void Workspace::adopt(Loaded loaded) {
    now_ = std::move(loaded);
    if (!now_.keeps_edits) has_unsaved_lights_ = has_other_edits_ = false;
    refresh();
}

void Workspace::make_lights_editable() {
    check_not_loading();
    Inputs& inputs = now_.inputs;
    Edits& edits = now_.settings.input.edits;
    Lights taken;
    const auto is_still_table = [](const LightSource& source) { return source.frames == 1 && !source.table.empty(); };
    for (const LightSource& source : inputs.recorded) {
        if (!is_still_table(source)) continue;
        append(taken, *source.at(0));
        edits.replaces_files |= std::erase(now_.settings.input.paths, source.table) > 0;
        if (now_.settings.input.light_table == source.table) now_.settings.reset(&InputOptions::light_table);
    }
    std::erase_if(inputs.recorded, is_still_table);
    if (inputs.scene.animation.lights.empty() && !inputs.scene.lights.empty()) {
        append(taken, std::exchange(inputs.scene.lights, {}));
        edits.replaces_scene_lights = true;
    }
    edits.lights.insert(edits.lights.begin(), taken.begin(), taken.end());
    inputs.edited = edits.lights;
    if (taken.empty()) return;
    inputs.gather_lights();
    refresh();
}

void Workspace::edit_lights(const std::function<void(Lights&)>& edit) {
    check_not_loading();
    Lights& lights = now_.settings.input.edits.lights;
    edit(lights);
    now_.inputs.edited = lights;
    now_.inputs.gather_lights();
    has_unsaved_lights_ = true;
    refresh();
}

void Workspace::edit_material(std::uint32_t material, const std::string& input, std::span<const float> value) {
    check_not_loading();
    now_.inputs.edit_material(material, input, value);
    now_.settings.input.edits.materials[material][input].assign(value.begin(), value.end());
    has_other_edits_ = changes_.materials = true;
    refresh();
}

void Workspace::set_view(const std::string& name, const std::optional<Camera>& camera) {
    check_not_loading();
    std::map<std::string, Camera>& views = now_.settings.input.edits.views;
    views.erase(name);
    if (camera) views.emplace(name, *camera);
    has_other_edits_ = true;
}

void Workspace::save_lights(const Path& path) {
    if (extension_of(path) != ".csv") throw Error("a light table's name must end in .csv");
    make_lights_editable();
    write_file(path, format_light_csv(now_.inputs.edited));
    has_unsaved_lights_ = false;
}

void Workspace::save_setup(const Path& path, const std::optional<Camera>& camera, glm::ivec2 picture) {
    if (extension_of(path) != ".json") throw Error("a setup's name must end in .json");
    Settings saved = now_.settings;
    if (camera) saved.input.edits.camera = camera;
    write_setup(path, saved, picture, now_.inputs.scene_fingerprints());
    has_unsaved_lights_ = has_other_edits_ = false;
}

Path unused_name(std::string_view stem, std::string_view extension) {
    for (int number = 1;; ++number) {
        Path path = std::format("{}-{:03}{}", stem, number, extension);
        if (!file_exists(path)) return path;
    }
}

}  // namespace froxel
