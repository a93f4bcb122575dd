#include <format>

#include "base/text/json.hpp"
#include "scene/formats/camera_file.hpp"
#include "window/panels/panels.hpp"
#include "window/panels/widgets.hpp"

namespace froxel {
namespace {

std::string camera_text(const ViewState& state) {
    return format_pose(state.camera(), state.window.size(), state.scene.orbit ? state.scene.orbit->distance() : 1)
               .dump() +
           '\n';
}

void views(ViewState& state) {
    const std::vector<Camera>& cameras = state.workspace.inputs().scene.cameras;
    const std::map<std::string, Camera> named = state.workspace.settings().input.edits.views;
    if (ImGui::BeginCombo("go to", "")) {
        if (ImGui::Selectable("the input's camera")) state.go_to(std::nullopt);
        for (std::size_t i = 0; i < cameras.size(); ++i) {
            if (ImGui::Selectable(std::format("the scene's camera {}", i).c_str())) state.go_to(cameras[i]);
        }
        ImGui::EndCombo();
    }
    for (const auto& [name, camera] : named) {
        ImGui::PushID(name.c_str());
        if (ImGui::SmallButton("Go")) state.go_to(camera);
        ImGui::SameLine();
        if (ImGui::SmallButton("Forget")) state.attempt([&] { state.workspace.set_view(name, std::nullopt); });
        ImGui::SameLine();
        ImGui::TextUnformatted(name.c_str());
        ImGui::PopID();
    }
    text_popup(
        state, "Name this view", ImGui::Button("Name this view"),
        [&] { return std::format("view {}", named.size() + 1); },
        [&](const std::string& name) { state.workspace.set_view(name, state.camera()); });
}

}  // namespace

void camera_section(ViewState& state) {
    if (ImGui::Button("Frame all")) state.frame_all();
    ImGui::SameLine();
    if (ImGui::Button("Copy JSON")) ImGui::SetClipboardText(camera_text(state).c_str());
    ImGui::SameLine();
    save_button(state, "Save JSON", ".json", [&](const Path& path) { write_file(path, camera_text(state)); });
    views(state);
    ImGui::SameLine();
    if (ImGui::Button(state.recorder.is_recording() ? "Stop recording" : "Record the flight"))
        state.attempt([&] { state.toggle_recording(); });

    const auto toggle = [](const char* label, bool is_on, const auto& set) {
        if (ImGui::Checkbox(label, &is_on)) set(is_on);
    };
    const float second_column = 12 * ImGui::GetFontSize();
    toggle("orthographic", state.camera().lens.orthographic,
           [&](bool is_on) { state.orbit().set_orthographic(is_on); });
    ImGui::SameLine(second_column);
    ImGui::Checkbox("drag looks around", &state.drag_looks);
    toggle("full screen", state.window.is_full_screen(), [&](bool is_on) { state.window.set_full_screen(is_on); });
    ImGui::SameLine(second_column);
    ImGui::Checkbox("vsync", &state.has_vsync);
    toggle("measure", state.tool == Tool::measure,
           [&](bool is_on) { state.set_tool(is_on ? Tool::measure : Tool::pick); });
    if (state.tool == Tool::measure)
        show_text(state.scene.measured.size() == 2 ? measured_text(state) : "Click two points.");
}

}  // namespace froxel
