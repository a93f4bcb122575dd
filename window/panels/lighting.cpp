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
    if (ImGui::SmallButton("As in the input")) {
        state.change([](Settings& to) {
            to.reset(&LookOptions::sun);
            to.reset(&LookOptions::sun_diameter_degrees);
            to.reset(&LookOptions::environment);
        });
    }
    if (is_on) {
        has_changed |= ImGui::SliderFloat("azimuth", &values.x, -180, 180, "%.0f deg");
        has_changed |= ImGui::SliderFloat("elevation", &values.y, -10, 89, "%.0f deg");
        has_changed |= ImGui::SliderFloat("strength", &values.z, 0.01F, 1e5F, "%.2f lux", ImGuiSliderFlags_Logarithmic);
        option_slider(state, "diameter", &LookOptions::sun_diameter_degrees, lighting.sun_diameter_degrees, {0, 20});
    }
    if (has_changed) state.set(&LookOptions::sun, SunOption{is_on, values.x, values.y, values.z});
}

void exposure_controls(ViewState& state) {
    const Look& look = state.request.look;
    const double ev100 = std::log2(exposure_at(0) / look.exposure.value_or(1));
    bool is_automatic = !state.workspace.settings().look.ev100;
    if (ImGui::Checkbox("automatic exposure", &is_automatic)) {
        if (is_automatic) state.choose(&LookOptions::ev100, "auto");
        if (!is_automatic) state.set(&LookOptions::ev100, std::round(100 * ev100) / 100);
    }
    option_slider(state, "EV100", &LookOptions::ev100, ev100, {-10, 18});
    option_combo(state, "tone map", &LookOptions::tone_map);
    option_slider(state, "bloom", &LookOptions::bloom, look.bloom, {0, 0.5});
    option_slider(state, "glow", &LookOptions::glow, look.glow, {0, 0.5});
}

}  // namespace

void lighting_section(ViewState& state) {
    sun_controls(state);
    const LookOptions& asked = state.workspace.settings().look;
    const std::string shown = Path(asked.environment.value_or("auto")).filename().string();
    const auto word = choose_word("environment", shown, std::vector<std::string>{"auto", "none", "sky"});
    if (word == "auto") state.change([](Settings& to) { to.reset(&LookOptions::environment); });
    if (word && word != "auto") state.choose(&LookOptions::environment, *word);
    ImGui::SetItemTooltip("Or open an %s", format_names(Content::environment, " or an ").c_str());
    option_slider(state, "its turn", &LookOptions::environment_turn_degrees, asked.environment_turn_degrees,
                  {-180, 180});
    option_slider(state, "its strength", &LookOptions::environment_strength, asked.environment_strength, {0.01, 100},
                  ImGuiSliderFlags_Logarithmic);
    option_combo(state, "AO", &LookOptions::occlusion);
    int shadows = static_cast<int>(state.request.look.shadowed_lamps);
    if (ImGui::SliderInt("lamp shadows", &shadows, 0, most_shadowed_lamps))
        state.set(&LookOptions::shadowed_lamps, std::max(shadows, 0));
    exposure_controls(state);
}

}  // namespace froxel
