// Widgets that set one of the workspace's options, and a few others that the panels share.
#pragma once

#include <imgui.h>

#include "window/view_state.hpp"

namespace froxel {

/// Never read as a format.
void show_text(const std::string& text, ImGuiCol color = ImGuiCol_Text);

void set_options(ViewState& state, const std::vector<OptionChange>& changes);

/// Returns the word that was chosen in this frame. `obstacle` tells why one cannot be, or is empty.
std::optional<std::string> choose_word(const char* label, const std::string& shown, std::span<const std::string> words,
                                       const std::function<std::string(const std::string&)>& obstacle = {});

/// Of the option's own words.
void option_combo(ViewState& state, const char* label, const char* option);

/// Shows `value`, which is the option's or its default.
void option_slider(ViewState& state, const char* label, const char* option, double value, glm::dvec2 range,
                   ImGuiSliderFlags flags = 0);

/// A button that asks for a line of text, starting with `suggestion`, and then attempts `act` with it.
void ask_then(ViewState& state, const char* label, const std::function<std::string()>& suggestion,
              const std::function<void(const std::string&)>& act);

/// The popup of the same, for a key to open.
void text_popup(ViewState& state, const char* label, bool opens, const std::function<std::string()>& suggestion,
                const std::function<void(const std::string&)>& act);

/// Likewise for a file to write, which is first named as unused_name does. An existing one needs Enter twice.
void save_button(ViewState& state, const char* label, const char* extension,
                 const std::function<void(const Path&)>& save);

}  // namespace froxel
