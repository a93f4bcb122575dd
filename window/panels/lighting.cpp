#include <format>

#include "viewer/shadows/shadow_casters.hpp"
#include "window/panels/panels.hpp"
#include "window/panels/widgets.hpp"

namespace froxel {
namespace {

void sun_controls(ViewState& state) {
    const Lighting& lighting = state.request.look.lighting;
    const DistantLight sun = lighting.sun.value_or(default_rig(lighting.up).sun.value());
    const glm::dvec3 toward = sun.toward * ground_axes(lighting.up);
    glm::vec3 values(glm::degrees(std::atan2(toward.z, toward.x)),
                     glm::degrees(std::asin(std::clamp(toward.y, -1.0, 1.0))),
                     std::max({sun.lux.r, sun.lux.g, sun.lux.b}));
    bool is_on = lighting.sun.has_value();
    bool has_changed = ImGui::Checkbox("sun", &is_on);
    ImGui::SameLine();
    if (ImGui::SmallButton("As in the input"))
        set_options(state, {{"sun", std::nullopt}, {"sun-angle", std::nullopt}, {"env", std::nullopt}});
    if (is_on) {
        has_changed |= ImGui::SliderFloat("azimuth", &values.x, -180, 180, "%.0f deg");
        has_changed |= ImGui::SliderFloat("elevation", &values.y, -10, 89, "%.0f deg");
        has_changed |= ImGui::SliderFloat("strength", &values.z, 0.01F, 1e5F, "%.2f lux", ImGuiSliderFlags_Logarithmic);
        option_slider(state, "diameter", "sun-angle", lighting.sun_diameter_degrees, {0, 20});
    }
    if (has_changed)
        set_options(state, {{"sun", is_on ? std::format("{:g},{:g},{:g}", values.x, values.y, values.z) : "off"}});
}

void exposure_controls(ViewState& state) {
    const Look& look = state.request.look;
    const double ev100 = std::log2(exposure_at(0) / look.exposure.value_or(1));
    bool is_automatic = !state.workspace.settings().look.ev100;
    if (ImGui::Checkbox("automatic exposure", &is_automatic))
        set_options(state, {{"exposure", is_automatic ? "auto" : std::format("{:.2f}", ev100)}});
    option_slider(state, "EV100", "exposure", ev100, {-10, 18});
    option_combo(state, "tone map", "tonemap");
    option_slider(state, "bloom", "bloom", look.bloom, {0, 0.5});
    option_slider(state, "glow", "glow", look.glow, {0, 0.5});
}

}  // namespace

void lighting_section(ViewState& state) {
    sun_controls(state);
    const LookOptions& wished = state.workspace.settings().look;
    const std::string shown = Path(state.workspace.option("env", "auto")).filename().string();
    if (const auto word = choose_word("environment", shown, std::vector<std::string>{"auto", "none", "sky"}))
        set_options(state, {{"env", word == "auto" ? std::nullopt : word}});
    ImGui::SetItemTooltip("Or open an .hdr or an .exr");
    option_slider(state, "its turn", "env-rotation", wished.environment_turn_degrees, {-180, 180});
    option_slider(state, "its strength", "env-strength", wished.environment_strength, {0.01, 100},
                  ImGuiSliderFlags_Logarithmic);
    option_combo(state, "AO", "ao");
    int shadows = static_cast<int>(state.request.look.shadowed_lamps);
    if (ImGui::SliderInt("lamp shadows", &shadows, 0, most_shadowed_lamps))
        set_options(state, {{"shadows", std::to_string(shadows)}});
    exposure_controls(state);
}

}  // namespace froxel
