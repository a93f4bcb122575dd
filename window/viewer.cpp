#include "window/viewer.hpp"

#include <imgui.h>

#include <chrono>
#include <format>
#include <iostream>

#include "base/text/text.hpp"
#include "window/controls.hpp"
#include "window/exit_guard.hpp"
#include "window/gui.hpp"
#include "window/panels/panels.hpp"

namespace froxel {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double adaptation_seconds = 0.4;
constexpr float adapted_stops = 0.05F;
constexpr double most_of_screen = 0.95;
constexpr double longest_step_seconds = 0.25;
constexpr double progress_seconds = 0.05;
constexpr std::uint32_t converging_frames = 32;  // Temporal anti-aliasing gets this many for a still picture.
constexpr int settling_frames = 3;               // The panels take a few frames to follow an event.

class Viewer {
public:
    Viewer(Window& window, Workspace& workspace, WindowRenderer& renderer)
        : state_{window, workspace, renderer},
          swapchain_(*renderer.hardware().device, window.surface()),
          gui_(window, *renderer.hardware().device, swapchain_.format()) {
        reset_for_scene();
    }

    void run() {
        const ExitGuard guard([this] { state_.window.close(); }, [this] { save_work(); });
        try {
            while (!state_.window.is_closing()) step();
        } catch (const std::exception&) {
            save_work();
            throw;
        }
        if (!save_work()) throw Error("not all of the work could be saved");
    }

private:
    // This needs neither the device nor the display. A failure to save one thing does not cost the other.
    bool save_work() {
        const bool has_edits = state_.attempt([this] { state_.rescue_edits(); });
        const bool has_flight = state_.attempt([this] {
            if (state_.recorder.is_recording()) state_.toggle_recording();
            finish_recording(true);
        });
        return has_edits && has_flight;
    }

    void step() {
        const bool is_busy =
            !is_hidden_ && (wants_picture() || unsettled_ > 0 || controls_.is_flying() || Gui::has_waiting_input());
        const bool is_waiting = state_.workspace.share_loaded() || state_.recorder.is_writing();
        state_.window.poll(is_busy ? 0 : is_waiting ? progress_seconds : HUGE_VAL);
        const auto now = Clock::now();
        state_.step_seconds = is_busy ? std::chrono::duration<double>(now - last_step_).count() : 0;
        last_step_ = now;
        unsettled_ = !is_busy || Gui::has_waiting_input() ? settling_frames : std::max(unsettled_ - 1, 0);
        if (const std::vector<Path> dropped = state_.window.take_dropped(); !dropped.empty())
            state_.attempt([&] { state_.workspace.open(dropped); });
        state_.attempt([this] { finish_loading(); });
        state_.attempt([this] { finish_recording(false); });
        if (!fit_window()) return;

        controls_.respond(state_, gui_.begin_frame());
        draw_panels(state_);
        const Workspace::Changes changes = state_.workspace.take_changes();
        if (changes.materials)
            state_.attempt([this] { state_.renderer.update_materials(state_.workspace.inputs().scene); });
        state_.is_stale |= changes.picture;
        if (wants_picture() && !gives_way_to_input()) draw();
        draw_overlays(state_);
        ImGui::Render();
        if (!swapchain_.present(state_.renderer.picture(), Gui::record)) fitted_ = {};
    }

    void reset_for_scene() {
        const Inputs& inputs = state_.workspace.inputs();
        state_.bounds = inputs.scene.bounds();
        state_.request = state_.workspace.request_at(state_.scene.seconds);
        state_.scene.light.reset();
        state_.scene.picked.reset();
        state_.times.outdate();
        exposure_.reset();
        inputs.print_warnings();
        if (!inputs.scene.warnings.empty()) state_.message = joined(inputs.scene.warnings, "\n");
    }

    void finish_loading() {
        std::optional<Workspace::Loaded> loaded = state_.workspace.take_loaded();
        if (!loaded) return;
        if (!loaded->keeps_edits) state_.rescue_edits();
        if (state_.recorder.is_recording()) state_.toggle_recording();
        state_.renderer.set_scene(loaded->inputs.scene);
        if (!loaded->keeps_edits) state_.scene = {};
        if (loaded->settings.input.camera != state_.workspace.settings().input.camera) state_.scene.orbit.reset();
        if (state_.is_error) state_.message.clear();
        state_.workspace.adopt(std::move(*loaded));
        working_settings_ = state_.workspace.settings();
        state_.is_stale = true;
        reset_for_scene();
    }

    void finish_recording(bool waits) {
        if (const std::optional<Path> path = state_.recorder.take_written(waits)) state_.say("saved " + path->string());
    }

    // Returns whether there is anything to draw on.
    bool fit_window() {
        const std::pair wanted(state_.window.size(), state_.has_vsync);
        is_hidden_ = state_.window.is_minimised() || wanted.first.x == 0 || wanted.first.y == 0;
        if (is_hidden_ || wanted == fitted_) return !is_hidden_;
        const PictureFormat format = swapchain_.rebuild(wanted.first, wanted.second);
        is_hidden_ = format.size.x == 0;
        if (is_hidden_) return false;
        state_.attempt([&] { state_.renderer.set_format(format); });
        if (std::exchange(fitted_, wanted).first != wanted.first) state_.times.outdate();
        state_.is_stale = true;
        return true;
    }

    [[nodiscard]] bool is_playing() const { return state_.scene.is_playing && state_.moves(); }

    // The panels take one waiting key or click in each step, so a slow scene that plays would lag ever further behind.
    [[nodiscard]] bool gives_way_to_input() const {
        return Gui::has_waiting_input() && !state_.is_stale && !state_.wants_screenshot &&
               state_.probe_use == ProbeUse::none;
    }

    [[nodiscard]] bool wants_picture() const {
        if (state_.is_stale) return true;
        const Look& look = state_.request.look;
        const bool is_converging =
            look.is_temporal && look.debug_view == gpu::debug_none && state_.request.repeats < converging_frames;
        const bool is_timing = state_.shows_times && !state_.times.is_settled();
        return !has_failed_ && (is_playing() || is_timing || is_adapting_ || is_converging || state_.wants_screenshot ||
                                state_.probe_use != ProbeUse::none || state_.recorder.is_recording());
    }

    // If a frame fails, the options go back to the last ones that worked. A failure of the very first frame is fatal.
    void draw() {
        if (is_playing()) state_.scene.seconds += std::min(state_.step_seconds, longest_step_seconds);
        const bool has_new_options =
            !working_settings_ || working_settings_->given != state_.workspace.settings().given;
        if (!working_settings_) {
            try_to_draw();
        } else if (has_failed_ = !state_.attempt([this] { try_to_draw(); }); has_failed_) {
            state_.is_stale = false;
            if (has_new_options) state_.attempt([this] { state_.workspace.restore_options(*working_settings_); });
            return;
        }
        if (has_new_options) {
            working_settings_ = state_.workspace.settings();
            state_.times.outdate();
        }
        const Picture& picture = *state_.renderer.picture();
        state_.recorder.add(state_.request, state_.step_seconds,
                            state_.workspace.scene_seconds_at(state_.scene.seconds));
        state_.times.add(picture.pass_us);
        state_.attempt([&] { state_.use_probe(picture); });
        if (std::exchange(state_.wants_screenshot, false)) state_.attempt([this] { save_screenshot(); });
        const Method* const method = state_.workspace.settings().binning.method;
        state_.window.set_title(std::format("Froxel - {} - {}{}", counted(state_.request.lights->size(), "light"),
                                            picture.is_replayed ? "stored lists - "
                                            : method == nullptr ? ""
                                                                : std::string(method->name) + " - ",
                                            state_.renderer.hardware().description(method)));
    }

    void try_to_draw() {
        FrameRequest request = state_.workspace.request_at(state_.scene.seconds);
        request.repeats = state_.is_stale || is_playing() ? 0 : state_.request.repeats + 1;
        request.measure = Measure::times;
        if (state_.probe_use != ProbeUse::none) request.probe = state_.probed_pixel;
        if (state_.scene.orbit) {
            request.camera = state_.scene.orbit->camera();
            request.stored = nullptr;
        }
        const bool meters = !request.look.exposure && request.look.debug_view == gpu::debug_none;
        if (meters) request.look.exposure = exposure_;
        state_.renderer.draw(request, state_.workspace.settings().binning, state_.workspace.inputs().scene);
        state_.request = std::move(request);
        state_.is_stale = is_adapting_ = false;
        if (meters) adapt(state_.renderer.picture()->feedback.metered_exposure);
    }

    void adapt(float metered) {
        if (metered == 0) return;
        const float current = exposure_.value_or(metered);
        exposure_ = current * std::pow(metered / current,
                                       static_cast<float>(1 - std::exp(-state_.step_seconds / adaptation_seconds)));
        is_adapting_ = std::abs(std::log2(metered / current)) > adapted_stops;
    }

    void save_screenshot() {
        const Path path = unused_name("froxel", ".png");
        state_.renderer.save_png(path);
        state_.say("saved " + path.string());
    }

    ViewState state_;
    Swapchain swapchain_;
    Gui gui_;
    Controls controls_;
    std::optional<Settings> working_settings_;
    std::optional<float> exposure_;
    std::pair<glm::ivec2, bool> fitted_;
    Clock::time_point last_step_ = Clock::now();
    int unsettled_ = settling_frames;
    bool is_adapting_ = false;
    bool is_hidden_ = false;
    bool has_failed_ = false;  // The last frame failed, and so would the same again.
};

}  // namespace

void run_viewer(Settings settings) {
    const BinningOptions binning = settings.binning;
    auto loading = std::async(std::launch::async, Workspace::load, std::move(settings), Progress());
    std::optional<Window> window;
    try {
        window.emplace(instance_options(binning));
    } catch (const Error&) {
        loading.get();  // Bad input is the more useful thing to be told of.
        throw;
    }
    const Machine machine{
        .instance = window->instance(), .why_no_vulkan = vk::no_driver, .gpus = list_gpus(window->instance().get())};
    const Hardware hardware = hardware_for_shading(
        binning, machine, [&](const vk::Adapter& adapter) { return window->can_present(adapter); });
    Workspace workspace(loading.get(), hardware);
    const InputOptions& input = workspace.settings().input;
    const Preset& preset = workspace.inputs().preset;
    if (preset.workstation_lamp_count && !input.lamp_count && hardware.gpu.card != nullptr &&
        binning.method == &froxel_method())
        workspace.change([&](Settings& to) { to.set(&InputOptions::lamp_count, preset.workstation_lamp_count); });
    WindowRenderer renderer(hardware, binning, workspace.inputs().scene);

    const glm::dvec2 usual = hardware.gpu.is_software() && preset.software_window_size ? *preset.software_window_size
                                                                                       : workspace.inputs().size;
    const glm::dvec2 room = most_of_screen * glm::dvec2(Window::work_area()) / usual;
    window->show(input.size.value_or(usual * std::min({room.x, room.y, 1.0})));
    std::cout << hardware.description(binning.method) << '\n' << std::flush;
    Viewer(*window, workspace, renderer).run();
}

}  // namespace froxel
