#pragma once

#include "window/projector.hpp"
#include "window/view_state.hpp"

namespace froxel {

/// Lists every key and gesture in the current panel.
void show_keys();

/// Acts on the keys and the pointer that the panels do not take.
class Controls {
public:
    void respond(ViewState& state, std::span<const ImGuiKeyChord> pressed);
    /// Returns whether a key is held that moves the camera with no further event.
    [[nodiscard]] bool is_flying() const { return is_flying_; }

private:
    void fly(ViewState& state);
    void press_and_drag(ViewState& state, const Projector& projector, const glm::dvec2& pointer);
    void point(ViewState& state);

    bool is_flying_ = false;
    bool is_saving_ = false;  ///< The S of a Ctrl+S is still down.
    bool holds_light_ = false;
    bool was_double_click_ = false;
};

}  // namespace froxel
