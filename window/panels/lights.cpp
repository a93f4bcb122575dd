#include <glm/gtc/type_ptr.hpp>

#include "base/text/text.hpp"
#include "builder/limits.hpp"
#include "window/panels/panels.hpp"
#include "window/panels/widgets.hpp"

namespace froxel {
namespace {

constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;

// Returns whether the light changed. Its values stay within what a table could hold.
bool edit_light(Light& light, const glm::dvec3& up, double scene_radius) {
    const Light before = light;
    const auto step = static_cast<float>(0.002 * std::min(light.range + 1e-3 * scene_radius, scene_radius));
    const glm::dvec3 limits(-max_coordinate, 0, max_coordinate);
    int type = static_cast<int>(light.type);
    ImGui::Combo("type", &type, light_type_names.data(), light_type_names.size());
    ImGui::DragScalarN("position", ImGuiDataType_Double, value_ptr(light.position), 3, step, &limits.x, &limits.z,
                       "%.3f", clamped);
    ImGui::DragScalar("range", ImGuiDataType_Double, &light.range, step, &limits.y, &limits.z, "%.3f", clamped);
    ImGui::ColorEdit3("colour", value_ptr(light.color), ImGuiColorEditFlags_Float);
    ImGui::DragFloat("intensity", &light.intensity_candela, 0.01F * light.intensity_candela + 1e-6F, 0, 1e12F,
                     "%.4g cd", clamped);
    ImGui::Checkbox("casts a shadow", &light.shadow);
    if (std::exchange(light.type, static_cast<LightType>(type)) != static_cast<LightType>(type)) {
        light.inner_degrees = light.type == LightType::spot ? 20 : 0;
        light.outer_degrees = light.type == LightType::spot ? 40 : 180;
        light.size = glm::vec2(light.type == LightType::rect ? 50 * step : 0);
    }
    if (light.type != LightType::point)
        ImGui::SliderFloat3("direction", value_ptr(light.direction), -1, 1, "%.2f", clamped);
    if (light.type != LightType::point && light.direction == glm::vec3(0)) light.direction = -up;
    if (light.type == LightType::spot)
        ImGui::DragFloatRange2("angles", &light.inner_degrees, &light.outer_degrees, 0.3F, 0, 180, "%.0f deg", nullptr,
                               clamped);
    if (light.type == LightType::rect) ImGui::DragFloat2("size", value_ptr(light.size), step, 0, 1e9F, "%.3f", clamped);
    light.color = max(light.color, 0.0F);
    return light != before;
}

}  // namespace

void lights_section(ViewState& state) {
    bool is_editing = state.tool == Tool::light;
    if (ImGui::Checkbox("edit lights", &is_editing))
        state.attempt([&] { state.set_tool(is_editing ? Tool::light : Tool::pick); });
    ImGui::SameLine();
    save_button(state, "Save as a table", ".csv", [&](const Path& path) { state.workspace.save_lights(path); });
    if (state.tool != Tool::light) return;
    const Lights& lights = state.workspace.inputs().edited;
    show_text(
        counted(lights.size(), "light") +
            ". Click a surface to add one, and drag one to move it. Scattered and moving lights are not among them.",
        ImGuiCol_TextDisabled);
    if (!state.scene.light) return;
    const std::size_t index = *state.scene.light;
    if (Light light = lights.at(index); edit_light(light, state.up(), state.bounds.radius()))
        state.attempt([&] { state.workspace.edit_lights([&](Lights& all) { all[index] = light; }); });
    if (ImGui::Button("Delete")) state.attempt([&] { state.delete_light(); });
}

}  // namespace froxel
