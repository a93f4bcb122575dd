#include "window/workspace.hpp"

#include <algorithm>
#include <format>

#include "scene/lights/light_table.hpp"
#include "setup/setup_file.hpp"

namespace froxel {
namespace {

GivenOptions changed(GivenOptions options, const std::vector<OptionChange>& changes) {
    for (const auto& [name, value] : changes) {
        options.erase(name);
        if (value) options.emplace(name, *value);
    }
    return options;
}

double share_of_frame(double seconds) { return glm::fract(seconds * frames_per_second + 1e-6); }

bool replaces_the_scene(const Path& path) {
    const FileFormat format = format_of(path);
    return is_scene(format) || format == FileFormat::capture || format == FileFormat::setup;
}

}  // namespace

Workspace::Loaded Workspace::load(Settings settings, const Progress& progress) {
    auto environment = std::async(std::launch::async, read_environment, settings.look);
    Inputs inputs = load_inputs(settings.input, Purpose::window, progress);
    return {std::move(settings), std::move(inputs), environment.get()};
}

Workspace::Workspace(Loaded loaded, const Hardware& hardware) : hardware_(&hardware) { adopt(std::move(loaded)); }

void Workspace::restage() {
    stage_.emplace(now_.settings, now_.inputs, now_.environment, *hardware_, true);
    changes_.picture = true;
}

std::string Workspace::option(std::string_view name, const std::string& otherwise) const {
    const auto found = now_.settings.given.find(name);
    return found == now_.settings.given.end() ? otherwise : found->second;
}

std::size_t Workspace::frame_at(double seconds) const {
    const Inputs& inputs = now_.inputs;
    return inputs.first_frame +
           static_cast<std::size_t>(seconds * frames_per_second + 1e-6) % (inputs.end_frame - inputs.first_frame);
}

double Workspace::scene_seconds_at(double seconds) const {
    return now_.inputs.scene_seconds_at(frame_at(seconds), share_of_frame(seconds));
}

FrameRequest Workspace::request_at(double seconds) const {
    return stage_.value().request_at(frame_at(seconds), seconds, share_of_frame(seconds));
}

void Workspace::set(const std::vector<OptionChange>& changes) { set_all(changed(now_.settings.given, changes)); }

void Workspace::set_all(const GivenOptions& options) {
    const auto scattering = [](const InputOptions& input) {
        return std::tuple(input.scatter_count, input.demo_lamps, input.seed, input.overlap);
    };
    Settings next = now_.settings;
    next.apply(options);
    const bool has_new_environment = next.look.environment != now_.settings.look.environment;
    const auto environment = has_new_environment ? read_environment(next.look) : now_.environment;
    if (scattering(next.input) != scattering(now_.settings.input)) scatter_again(now_.inputs, next.input);
    now_.settings = std::move(next);
    now_.environment = environment;
    restage();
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
    std::vector<OptionChange> changes;
    for (const char* name : machine_options) {
        if (now_.settings.given.contains(name)) changes.emplace_back(name, option(name));
    }
    for (const Path& path : paths) {
        const FileFormat format = format_of(path);
        const bool joins_the_demo = !is_new_scene && now_.inputs.is_demo;
        if (format == FileFormat::environment) {
            changes.emplace_back("env", path.string());
        } else if (format == FileFormat::material) {
            changes.emplace_back("material", path.string());
        } else if (format == FileFormat::cameras) {
            changes.emplace_back("camera", path.string());
            next.input.edits.camera.reset();
        } else if (joins_the_demo && is_light_table(format)) {
            changes.emplace_back("lights", path.string());
        } else {
            next.input.paths.push_back(path);
        }
    }
    next.apply(changed(next.given, changes));
    take_in_setups(next);
    start_loading(std::move(next), !is_new_scene);
}

void Workspace::reload_with(const OptionChange& change) {
    Settings next = now_.settings;
    next.apply(changed(next.given, {change}));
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
    restage();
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
        if (now_.settings.input.light_table == source.table)
            now_.settings.apply(changed(now_.settings.given, {{"lights", std::nullopt}}));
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
    restage();
}

void Workspace::edit_lights(const std::function<void(Lights&)>& edit) {
    check_not_loading();
    Lights& lights = now_.settings.input.edits.lights;
    edit(lights);
    now_.inputs.edited = lights;
    now_.inputs.gather_lights();
    has_unsaved_lights_ = true;
    restage();
}

void Workspace::edit_material(std::uint32_t material, const std::string& input, std::span<const float> value) {
    check_not_loading();
    froxel::edit_material(now_.inputs.scene, material, input, value);
    now_.settings.input.edits.materials[material][input].assign(value.begin(), value.end());
    has_other_edits_ = changes_.materials = true;
    restage();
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
        if (std::error_code ignored; !exists(path, ignored)) return path;
    }
}

}  // namespace froxel
