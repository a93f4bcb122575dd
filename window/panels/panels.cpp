#include "window/panels/panels.hpp"

#include <format>

#include "base/text/text.hpp"
#include "window/controls.hpp"
#include "window/panels/widgets.hpp"

namespace froxel {
namespace {

constexpr float side_ems = 24;
constexpr int least_slider_lamps = 4;
constexpr int most_slider_lights = 1'000'000;
constexpr int most_live_lights = 60'000;  // More lamps are made only when the slider is let go.
constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing |
                                   ImGuiWindowFlags_NoNav;

// `anchor` is both the place in the window and the point of the panel that lies there, from 0 to 1.
void panel(const char* name, glm::vec2 anchor, const std::function<void()>& fill, ImGuiWindowFlags flags = 0) {
    const ImVec2 room = ImGui::GetIO().DisplaySize;
    const float margin = 0.7F * ImGui::GetFontSize();
    ImGui::SetNextWindowPos(
        {std::lerp(margin, room.x - margin, anchor.x), std::lerp(margin, room.y - margin, anchor.y)}, ImGuiCond_Always,
        {anchor.x, anchor.y});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, std::max(room.y - 2 * margin, margin)});
    if (ImGui::Begin(name, nullptr, fixed | flags)) fill();
    ImGui::End();
}

void lamp_slider(ViewState& state) {
    const InputOptions& input = state.workspace.settings().input;
    // The floor that lights alone are given is not an input, so there is nothing to scatter over.
    if (input.light_table || !state.workspace.inputs().has_scene) return;
    const bool has_own_lamps = state.workspace.inputs().preset.make_lamps != nullptr;
    static std::optional<int> dragged;
    int count = dragged.value_or(
        static_cast<int>(has_own_lamps ? state.request.lights->size() : input.scatter_count.value_or(0)));
    const bool has_moved =
        ImGui::SliderInt(has_own_lamps ? "lamps" : "scattered", &count, has_own_lamps ? least_slider_lamps : 0,
                         most_slider_lights, "%d", ImGuiSliderFlags_Logarithmic);
    if ((has_moved && has_own_lamps && count <= most_live_lights) || ImGui::IsItemDeactivatedAfterEdit())
        state.set(has_own_lamps ? &InputOptions::lamp_count : &InputOptions::scatter_count, std::max(count, 0));
    dragged = ImGui::IsItemActive() ? std::optional(count) : std::nullopt;
}

void heading(ViewState& state) {
    const Hardware& hardware = state.renderer.hardware();
    const Inputs& inputs = state.workspace.inputs();
    ImGui::Dummy({(side_ems - 1.5F) * ImGui::GetFontSize(), 0});
    show_text(hardware.description(), ImGuiCol_CheckMark);
    if (!hardware.why_not_cuda.empty()) show_text("not cuda, as " + hardware.why_not_cuda, ImGuiCol_TextDisabled);
    const std::uint64_t points = inputs.scene.point_count();
    show_text(counted(state.request.lights->size(), "light") + ", " +
              (points > 0 ? counted(points, "point") : counted(inputs.scene.triangle_count(), "triangle")));
    lamp_slider(state);
    if (points > 0) {
        const Option& color = option_for(&InputOptions::color);
        if (const auto word = choose_word("colour by", state.workspace.settings().text_of(color, "auto"), color.words))
            state.attempt(
                [&] { state.workspace.reload_with([&](Settings& to) { to.choose(&InputOptions::color, *word); }); });
    }
    state.asks_for_file |= ImGui::Button("Open");
    ImGui::SameLine();
    save_button(state, "Save setup", ".json",
                [&](const Path& path) { state.workspace.save_setup(path, state.own_camera(), state.window.size()); });
    ImGui::SameLine();
    state.wants_screenshot |= ImGui::Button("Screenshot");
    ImGui::SameLine();
    if (ImGui::Button("Keys")) state.shows_keys = !state.shows_keys;
}

void side_panel(ViewState& state) {
    ImGui::PushItemWidth(14 * ImGui::GetFontSize());
    heading(state);
    const auto section = [&](const char* name, void (*fill)(ViewState&), bool is_wanted) {
        // It opens when it comes to be wanted, and is then the user's to close.
        bool* const was_wanted =
            ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(std::format("wanted {}", name).c_str()));
        if (!std::exchange(*was_wanted, is_wanted) && is_wanted) ImGui::SetNextItemOpen(true);
        if (!ImGui::CollapsingHeader(name)) return;
        ImGui::PushID(name);
        fill(state);
        ImGui::PopID();
    };
    section("Binning", binning_section, true);
    section("Debug views", debug_section, state.request.look.debug_view != gpu::debug_none);
    section("Sun, sky and exposure", lighting_section, false);
    section("Lights", lights_section, state.tool == Tool::light);
    section("Material", material_section, state.scene.picked.has_value());
    section("Camera", camera_section, state.tool == Tool::measure);
    ImGui::PopItemWidth();
}

void timeline(ViewState& state) {
    const FrameRange& frames = state.workspace.inputs().frames;
    if (ImGui::Button(state.scene.is_playing ? "Pause###play" : "Play ###play"))
        state.scene.is_playing = !state.scene.is_playing;
    if (frames.size() < 2) return;
    int frame = static_cast<int>(state.workspace.frame_at(state.scene.seconds));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(0.3F * ImGui::GetIO().DisplaySize.x);
    if (!ImGui::SliderInt("##frame", &frame, int(frames.first), int(frames.end) - 1, "frame %d",
                          ImGuiSliderFlags_AlwaysClamp))
        return;
    state.scene.seconds = double(frame - frames.first) / frames_per_second;
    state.is_stale = true;
}

void legend() {
    show_text("Lights in the cell");
    for (const std::uint32_t count : {0, 1, 4, 16, 64, 256, 512}) {
        const glm::vec3 color = gpu::occupancy_color(count);
        const std::string text = std::to_string(count) + (count == 512 ? "+" : "");
        ImGui::ColorButton(text.c_str(), {color.r, color.g, color.b, 1}, ImGuiColorEditFlags_NoTooltip);
        ImGui::SameLine();
        ImGui::TextUnformatted(text.c_str());
        if (count != 512) ImGui::SameLine();
    }
}

void cell_list(const gpu::Probe& probe, bool has_lists) {
    show_text(std::format("Cell ({}, {}, {}): {}", probe.cell.x, probe.cell.y, probe.cell.z,
                          has_lists ? counted(probe.listed, "light") : "this method makes no lists"));
    std::string text;
    for (std::uint32_t i = 0; i < std::min(probe.listed, gpu::probed_lights) && probe.lights[i] != ~0U; ++i)
        text += std::format("{} ", probe.lights[i]);
    if (!text.empty()) show_text(text + (probe.listed > gpu::probed_lights ? "..." : ""), ImGuiCol_TextDisabled);
}

void notices(ViewState& state) {
    if (const std::optional<double> share = state.workspace.share_loaded())
        ImGui::ProgressBar(float(*share), {22 * ImGui::GetFontSize(), 0}, "Loading");
    if (state.recorder.is_recording())
        show_text("Recording: " + counted(state.recorder.frame_count(), "frame"), ImGuiCol_CheckMark);
    if (state.recorder.is_writing()) show_text("Saving the flight");
    if (state.message.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, state.is_error ? IM_COL32(255, 110, 100, 255) : IM_COL32_WHITE);
    show_text(state.message);
    ImGui::PopStyleColor();
    if (ImGui::SmallButton("Dismiss")) state.message.clear();
}

}  // namespace

void draw_panels(ViewState& state) {
    state.shows_times = false;
    if (state.shows_panels) panel("Side", {0, 0}, [&] { side_panel(state); });
    if (state.shows_panels && state.moves()) panel("Timeline", {0.55F, 1}, [&] { timeline(state); });
    const bool has_legend = state.request.look.debug_view == gpu::debug_occupancy;
    const std::optional<Picked>& cell = state.shows_cell ? state.scene.hovered : state.scene.picked;
    if (has_legend || (cell && state.shows_cell)) {
        panel(
            "Cells", {1, 0.88F},
            [&] {
                const Method* const method = state.workspace.settings().binning.method;
                if (cell) cell_list(cell->probe, method != nullptr && method->traits.layout != ListLayout::zbin);
                if (has_legend) legend();
            },
            ImGuiWindowFlags_NoInputs);
    }
    if (state.workspace.share_loaded() || state.recorder.is_recording() || state.recorder.is_writing() ||
        !state.message.empty())
        panel("Notices", {1, 0}, [&] { notices(state); });
    if (state.shows_keys) panel("Keys", {0.6F, 0.5F}, show_keys);
    text_popup(
        state, "The file to open", std::exchange(state.asks_for_file, false), [] { return ""; },
        [&](const std::string& name) { state.workspace.open({name}); });
}

}  // namespace froxel
