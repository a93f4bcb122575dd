#include "window/panels/widgets.hpp"

#include <imgui_stdlib.h>

namespace froxel {

void show_text(const std::string& text, ImGuiCol color) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(color));
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + 22 * ImGui::GetFontSize());
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

std::optional<std::string> choose_word(const char* label, const std::string& shown, std::span<const std::string> words,
                                       const std::function<std::string(const std::string&)>& obstacle) {
    if (!ImGui::BeginCombo(label, shown.c_str(), ImGuiComboFlags_HeightLarge)) return std::nullopt;
    std::optional<std::string> chosen;
    for (const std::string& word : words) {
        const std::string why_not = obstacle ? obstacle(word) : "";
        if (ImGui::Selectable(word.c_str(), word == shown, why_not.empty() ? 0 : ImGuiSelectableFlags_Disabled))
            chosen = word;
        if (!why_not.empty()) ImGui::SetItemTooltip("%s", why_not.c_str());
    }
    ImGui::EndCombo();
    return chosen;
}

void text_popup(ViewState& state, const char* label, bool opens, const std::function<std::string()>& suggestion,
                const std::function<void(const std::string&)>& act) {
    static std::string typed;  // One popup is open at a time.
    if (opens) {
        typed = suggestion();
        ImGui::OpenPopup(label);
    }
    if (!ImGui::BeginPopup(label)) return;
    show_text(label);
    if (!ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(26 * ImGui::GetFontSize());
    const bool is_entered =
        ImGui::InputText("##text", &typed, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if ((is_entered && !typed.empty() && state.attempt([&] { act(typed); })) || ImGui::IsKeyPressed(ImGuiKey_Escape))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void save_button(ViewState& state, const char* label, const char* extension,
                 const std::function<void(const Path&)>& save) {
    text_popup(
        state, label, ImGui::Button(label), [&] { return unused_name("froxel", extension).string(); },
        [&](const std::string& name) {
            const std::string question = name + " exists; press Enter again to replace it";
            if (exists(Path(name)) && state.message != question) throw Error(question);
            save(name);
            state.say("saved " + name);
        });
}

}  // namespace froxel
