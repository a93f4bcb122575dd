#pragma once

#include <glm/glm.hpp>
#include <string>
#include <vector>

namespace froxel {

/// What the user did since the last look.
struct Gestures {
    glm::dvec2 turn{0};  ///< Drags, in heights of the window.
    glm::dvec2 pan{0};
    double zoom = 0;
    std::vector<int> keys;  ///< GLFW's codes, which for letters and space are ASCII capitals.
    bool needs_redraw = false;
};

/// What the viewer asks of a window, so that a test can stand in for the user.
class Controls {
public:
    virtual ~Controls() = default;
    /// In pixels; 0 while it is minimised.
    [[nodiscard]] virtual glm::ivec2 size() const = 0;
    [[nodiscard]] virtual bool is_closing() const = 0;
    virtual void set_title(const std::string& title) = 0;
    /// With `wait`, sleeps until something happens.
    virtual Gestures poll(bool wait) = 0;
};

}  // namespace froxel
