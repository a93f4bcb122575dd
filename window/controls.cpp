#include "window/controls.hpp"

#include <algorithm>

#include "builder/rivals/registry.hpp"
#include "window/projector.hpp"

namespace froxel {
namespace {

constexpr double grab_pixels = 12;
constexpr double least_flying_seconds = 1e-3;
constexpr double most_flying_seconds = 0.1;
constexpr double shift_speed_up = 4;

struct Shortcut {
    ImGuiKeyChord chord;
    const char* keys;
    const char* action;
    void (*act)(ViewState&);
};

// This and next_method pass over what would be refused, or the key would get stuck before it.
void next_debug_view(ViewState& state) {
    const auto step = [&option = option_for(&LookOptions::debug_view)](Settings& to) {
        const auto now =
            std::ranges::find(option.words, to.text_of(option, option.words.front())) - option.words.begin();
        to.choose(&LookOptions::debug_view, option.words[(now + 1) % option.words.size()]);
    };
    state.workspace.change(step);
    const FrameRequest request = state.workspace.request_at(state.scene.seconds);
    if (!state.renderer.why_too_slow(request, state.workspace.settings().binning.method).empty())
        state.workspace.change(step);
}

void next_method(ViewState& state) {
    const auto methods = all_methods();
    auto next = std::ranges::find(methods, state.workspace.settings().binning.method);
    const auto is_usable = [&](const Method* method) {
        return method == &froxel_method() || (is_written_for(*method, state.renderer.hardware().route) &&
                                              state.renderer.why_too_slow(state.request, method).empty());
    };
    do {
        next = methods.end() - next > 1 ? next + 1 : methods.begin();
    } while (!is_usable(*next));
    state.set_method(*next);
}

void toggle(ViewState& state, Tool tool) { state.set_tool(state.tool == tool ? Tool::pick : tool); }

constexpr auto shortcuts = std::to_array<Shortcut>({
    {ImGuiKey_F, "F", "Frame everything", [](ViewState& state) { state.frame_all(); }},
    {ImGuiKey_C, "C", "Go back to the input's camera", [](ViewState& state) { state.go_to(std::nullopt); }},
    {ImGuiKey_O, "O", "Orthographic or perspective",
     [](ViewState& state) { state.orbit().set_orthographic(!state.camera().lens.orthographic); }},
    {ImGuiKey_U, "U", "Change the up axis",
     [](ViewState& state) {
         state.set(&InputOptions::up, state.up().y == 1 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0));
         state.frame_all();
     }},
    {ImGuiKey_Space, "Space", "Pause or play", [](ViewState& state) { state.scene.is_playing ^= true; }},
    {ImGuiKey_M, "M", "Next binning method", next_method},
    {ImGuiKey_G, "G", "Next debug view", next_debug_view},
    {ImGuiKey_K, "K", "List the cell under the pointer", [](ViewState& state) { state.shows_cell ^= true; }},
    {ImGuiKey_L, "L", "Add and move lights", [](ViewState& state) { toggle(state, Tool::light); }},
    {ImGuiKey_Delete, "Delete", "Delete the chosen light", [](ViewState& state) { state.delete_light(); }},
    {ImGuiKey_T, "T", "Measure between two clicks", [](ViewState& state) { toggle(state, Tool::measure); }},
    {ImGuiKey_R, "R", "Record the flight as a capture", [](ViewState& state) { state.toggle_recording(); }},
    {ImGuiKey_P, "P", "Save a screenshot", [](ViewState& state) { state.wants_screenshot = true; }},
    {ImGuiMod_Ctrl | ImGuiKey_O, "Ctrl+O", "Open a file, or drop one here",
     [](ViewState& state) { state.asks_for_file = true; }},
    {ImGuiMod_Ctrl | ImGuiKey_S, "Ctrl+S", "Save the setup",
     [](ViewState& state) { state.save_setup(unused_name("froxel", ".json")); }},
    {ImGuiKey_Tab, "Tab", "Hide or show the panels", [](ViewState& state) { state.shows_panels ^= true; }},
    {ImGuiKey_F11, "F11", "Full screen",
     [](ViewState& state) { state.window.set_full_screen(!state.window.is_full_screen()); }},
    {ImGuiKey_F1, "F1", "This list", [](ViewState& state) { state.shows_keys ^= true; }},
    {ImGuiKey_Escape, "Esc", "Quit", [](ViewState& state) { state.window.close(); }},
});

glm::dvec2 as_vector(const ImVec2& value) { return {value.x, value.y}; }

// Unlike ImGui::IsMouseDragging it holds in the frame of the release too, which may be a slow one with all the motion.
bool is_dragging(ImGuiMouseButton button) {
    const ImGuiIO& io = ImGui::GetIO();
    const double reach = std::max<double>(std::sqrt(io.MouseDragMaxDistanceSqr[button]),
                                          distance(as_vector(io.MousePos), as_vector(io.MouseClickedPos[button])));
    return (ImGui::IsMouseDown(button) || ImGui::IsMouseReleased(button)) && reach >= io.MouseDragThreshold;
}

std::optional<std::size_t> light_under(const Lights& lights, const Projector& projector, glm::dvec2 pointer) {
    std::optional<std::size_t> nearest;
    double least = grab_pixels * ImGui::GetStyle().FontScaleDpi;
    for (std::size_t i = 0; i < lights.size(); ++i) {
        const double away = distance(projector.place_of(lights[i].position), pointer);
        if (!projector.is_ahead(lights[i].position) || !(away < least)) continue;
        least = away;
        nearest = i;
    }
    return nearest;
}

}  // namespace

void show_keys() {
    const auto show = [](const char* keys, const char* action) {
        ImGui::TextColored(ImGui::GetStyleColorVec4(ImGuiCol_CheckMark), "%s", keys);
        ImGui::SameLine(12 * ImGui::GetFontSize());
        ImGui::TextUnformatted(action);
    };
    show("Drag", "Orbit; look around while flying");
    show("Right or middle drag", "Pan");
    show("Scroll", "Zoom to the pointer");
    show("Double-click", "Focus on a point");
    show("Click", "Pick a material and a cell");
    show("W A S D, Q E", "Fly; faster with Shift");
    for (const Shortcut& shortcut : shortcuts) show(shortcut.keys, shortcut.action);
}

void Controls::respond(ViewState& state, std::span<const ImGuiKeyChord> pressed) {
    is_flying_ = false;
    const ImGuiIO& io = ImGui::GetIO();
    if (!io.WantTextInput && !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) {
        for (const ImGuiKeyChord chord : pressed) {
            const auto* const shortcut = std::ranges::find(shortcuts, chord, &Shortcut::chord);
            if (shortcut != shortcuts.end()) state.attempt([&] { shortcut->act(state); });
            is_saving_ |= chord == (ImGuiMod_Ctrl | ImGuiKey_S);
        }
        is_saving_ &= ImGui::IsKeyDown(ImGuiKey_S);
        if (!io.KeyCtrl && !is_saving_) fly(state);
    }
    if (!io.WantCaptureMouse && ImGui::IsMousePosValid()) state.attempt([&] { point(state); });
}

void Controls::fly(ViewState& state) {
    const auto along = [](ImGuiKey forth, ImGuiKey back) {
        return int(ImGui::IsKeyDown(forth)) - int(ImGui::IsKeyDown(back));
    };
    const glm::dvec3 way(along(ImGuiKey_D, ImGuiKey_A), along(ImGuiKey_E, ImGuiKey_Q), along(ImGuiKey_W, ImGuiKey_S));
    is_flying_ = way != glm::dvec3(0);
    if (is_flying_)
        state.orbit().fly(way * std::clamp(state.step_seconds, least_flying_seconds, most_flying_seconds) *
                          (ImGui::GetIO().KeyShift ? shift_speed_up : 1));
}

void Controls::press_and_drag(ViewState& state, const Projector& projector, const glm::dvec2& pointer) {
    const ImGuiIO& io = ImGui::GetIO();
    const glm::dvec2 drag = as_vector(io.MouseDelta) / double(io.DisplaySize.y);
    const bool has_moved = drag != glm::dvec2(0);

    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        const auto under =
            state.tool == Tool::light ? light_under(state.workspace.inputs().edited, projector, pointer) : std::nullopt;
        holds_light_ = under.has_value();
        if (under) state.scene.light = under;
        was_double_click_ = state.tool == Tool::pick && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    } else if (has_moved && is_dragging(ImGuiMouseButton_Left)) {
        if (holds_light_ && state.scene.light) {
            state.workspace.edit_lights([&, index = *state.scene.light](Lights& lights) {
                lights[index].position = projector.point_at(pointer, projector.depth_of(lights[index].position));
            });
        } else {
            std::invoke(state.drag_looks || is_flying_ ? &Orbit::look : &Orbit::turn, state.orbit(), drag);
        }
    } else if (has_moved && (is_dragging(ImGuiMouseButton_Right) || is_dragging(ImGuiMouseButton_Middle))) {
        state.orbit().pan(drag);
    }
}

void Controls::point(ViewState& state) {
    const ImGuiIO& io = ImGui::GetIO();
    const Projector projector(state.camera());
    const glm::dvec2 pointer = as_vector(io.MousePos);
    const glm::ivec2 pixel(pointer * as_vector(io.DisplayFramebufferScale));
    press_and_drag(state, projector, pointer);

    if (io.MouseWheel != 0) {
        const bool knows_depth = state.scene.hovered && pixel == state.probed_pixel;
        const glm::dvec3 aim = knows_depth ? state.scene.hovered->point : state.orbit().pivot();
        state.orbit().zoom(io.MouseWheel, projector.point_at(pointer, projector.depth_of(aim)));
    }
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !is_dragging(ImGuiMouseButton_Left) && !holds_light_) {
        state.probe_use = was_double_click_ ? ProbeUse::focus : ProbeUse::click;
    } else if (io.MouseWheel != 0 || (state.shows_cell && (pixel != state.probed_pixel || state.is_stale ||
                                                           (state.scene.is_playing && state.moves())))) {
        state.probe_use = ProbeUse::hover;
    }
    if (state.probe_use != ProbeUse::none) state.probed_pixel = pixel;
}

}  // namespace froxel
