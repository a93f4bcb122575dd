#include <algorithm>
#include <format>

#include "window/panels/panels.hpp"
#include "window/panels/widgets.hpp"

namespace froxel {
namespace {

bool edit_input(const MaterialInput& input, const std::string& label) {
    if (input.value.size() == 3)
        return ImGui::ColorEdit3(label.c_str(), input.value.data(),
                                 ImGuiColorEditFlags_Float | ImGuiColorEditFlags_NoInputs);
    if (input.most <= 1) return ImGui::SliderFloat(label.c_str(), input.value.data(), input.least, input.most);
    return ImGui::DragFloat(label.c_str(), input.value.data(), 0.005F * input.value.front() + 0.001F, input.least,
                            input.most);
}

}  // namespace

void material_section(ViewState& state) {
    if (!state.scene.picked) return show_text("Click a surface to edit its material.", ImGuiCol_TextDisabled);
    const std::uint32_t number = state.scene.picked->probe.material_index;
    Material material = state.workspace.inputs().scene.materials.at(number);
    show_text(material.name.empty() ? std::format("Material {}", number) : material.name, ImGuiCol_CheckMark);
    ImGui::PushItemWidth(10 * ImGui::GetFontSize());
    for (const std::string layer :
         {"base", "specular", "transmission", "subsurface", "coat", "fuzz", "thin_film", "emission", "geometry"}) {
        if (!ImGui::TreeNodeEx(layer.c_str(),
                               layer == "base" || layer == "specular" ? ImGuiTreeNodeFlags_DefaultOpen : 0))
            continue;
        for (const MaterialInput& input : inputs_of(material)) {
            if (!input.name.starts_with(layer) || (layer == "geometry" && input.value.size() == 3)) continue;
            std::string label(input.name.substr(layer.size() + 1));
            std::ranges::replace(label, '_', ' ');
            if (edit_input(input, label))
                state.attempt([&] { state.workspace.edit_material(number, std::string(input.name), input.value); });
            if (input.texture->texture >= 0) ImGui::SetItemTooltip("A value replaces its texture");
        }
        ImGui::TreePop();
    }
    ImGui::PopItemWidth();
}

}  // namespace froxel
