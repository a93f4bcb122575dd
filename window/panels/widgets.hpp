// The panels share these widgets.
#pragma once

#include <imgui.h>

#include "window/view_state.hpp"

namespace froxel {

/// Shows wrapped text, which is never read as a format string.
void show_text(const std::string& text, ImGuiCol color = ImGuiCol_Text);

/// Returns the word that was chosen in this frame, if any. `obstacle` returns why a word cannot be chosen, or nothing.
std::optional<std::string> choose_word(const char* label, const std::string& shown, std::span<const std::string> words,
                                       const std::function<std::string(const std::string&)>& obstacle = {});

/// Shows the words of the option that sets a member such as &LookOptions::occlusion.
void option_combo(ViewState& state, const char* label, auto field) {
    const Option& option = option_for(field);
    const std::string shown = state.workspace.settings().text_of(option, option.words.front());
    if (const auto word = choose_word(label, shown, option.words)) state.choose(field, *word);
}

/// Shows a slider for a member such as &LookOptions::bloom. `value` is the one in use, which may be a default.
void option_slider(ViewState& state, const char* label, auto field, double value, glm::dvec2 range,
                   ImGuiSliderFlags flags = 0) {
    if (ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &range.x, &range.y, "%.3g", flags))
        state.set(field, value);
}

/// If `opens`, this asks for a line of text, starting with `suggestion`. It attempts `act` once the line is entered.
void text_popup(ViewState& state, const char* label, bool opens, const std::function<std::string()>& suggestion,
                const std::function<void(const std::string&)>& act);

/// Shows a button that asks for a file to write, and suggests an unused name. Replacing a file takes Enter twice.
void save_button(ViewState& state, const char* label, const char* extension,
                 const std::function<void(const Path&)>& save);

}  // namespace froxel
