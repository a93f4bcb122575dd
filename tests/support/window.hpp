// The real window, driven by real key and pointer events.
#pragma once

#include "base/text/json.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/desktop.hpp"

namespace froxel::test {

glm::ivec3 color_at(const Image& image, glm::ivec2 pixel);
std::size_t count_of(const Image& image, const std::function<bool(glm::ivec3)>& is_counted);

/// A button, a field, a slider or a heading on the side panel.
struct Widget {
    glm::ivec2 low, high;
    bool is_list = false;  ///< A click drops a list down.
    bool is_button = false;

    [[nodiscard]] glm::ivec2 size() const { return high - low + 1; }
};

/// Finds the widgets by their colours, and orders them from the top and then from the left.
std::vector<Widget> find_widgets(const Image& image);

/// The window takes its input in order, so what a key saves follows from all the input before it.
class Window : public Program {
protected:
    static constexpr const char* scene =
        "lights.csv --camera camera.json --size 480x320 --samples 1 --exposure -2 --validate ";

    void SetUp() override;

    /// It starts without the panels, which would take clicks. `before` is shell text, such as a variable to set.
    void start(const std::string& arguments, const std::string& before = "");
    Image screenshot();
    /// Presses Ctrl+S, and returns the setup. It is moved to last.json.
    nlohmann::json save_setup();
    bool comes_to_show(const std::function<bool(glm::ivec3)>& is_wanted);
    bool title_comes_to_hold(const std::string& text);
    void open(const std::string& name);
    /// Expects it to end with the status, and returns what it wrote to standard error.
    std::string await_exit(int status);
    /// Presses Esc, expects success, and returns what it wrote to standard error.
    std::string close();

    std::unique_ptr<Desktop> desktop;
    std::unique_ptr<Process> viewer;
    std::string id;
    int screenshots = 0;
};

}  // namespace froxel::test
