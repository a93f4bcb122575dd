#include "tests/support/window.hpp"

#include <format>
#include <thread>

#include "scene/formats/images/decode.hpp"

namespace froxel::test {
namespace {

constexpr glm::ivec3 field_color(33, 36, 48);
constexpr glm::ivec3 button_color(46, 51, 71);
constexpr int panel_width = 360;

}  // namespace

glm::ivec3 color_at(const Image& image, glm::ivec2 pixel) {
    const std::size_t at = 4 * (std::size_t(pixel.y) * image.size.x + pixel.x);
    return {image.rgba.at(at), image.rgba.at(at + 1), image.rgba.at(at + 2)};
}

std::size_t count_of(const Image& image, const std::function<bool(glm::ivec3)>& is_counted) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < image.rgba.size(); i += 4)
        count += is_counted({image.rgba[i], image.rgba[i + 1], image.rgba[i + 2]}) ? 1 : 0;
    return count;
}

std::vector<Widget> find_widgets(const Image& image) {
    std::vector<bool> is_seen(image.rgba.size() / 4);
    std::vector<Widget> widgets;
    std::vector<glm::ivec2> waiting;
    const auto reach = [&](glm::ivec2 pixel) {
        if (clamp(pixel, glm::ivec2(0), {panel_width, image.size.y - 1}) != pixel) return;
        const glm::ivec3 color = color_at(image, pixel);
        auto seen = is_seen[std::size_t(pixel.y) * image.size.x + pixel.x];
        if ((color != field_color && color != button_color) || seen) return;
        seen = true;
        waiting.push_back(pixel);
    };
    for (int i = 0; i < panel_width * image.size.y; ++i) {
        const glm::ivec2 first(i % panel_width, i / panel_width);
        Widget widget{first, first};
        for (reach(first); !waiting.empty();) {
            const glm::ivec2 pixel = waiting.back();
            waiting.pop_back();
            widget = {min(widget.low, pixel), max(widget.high, pixel)};
            for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) reach(pixel + step);
        }
        if (widget.size().x < 12 || widget.size().y < 12) continue;
        widget.is_button = color_at(image, widget.low + glm::ivec2(8, 0)) == button_color;
        widget.is_list = !widget.is_button && color_at(image, {widget.high.x - 8, widget.low.y}) == button_color;
        widgets.push_back(widget);
    }
    return widgets;
}

void Window::SetUp() {
    if (!Desktop::is_installed()) GTEST_SKIP() << "needs Xvfb and xdotool";
    Program::SetUp();
    desktop = std::make_unique<Desktop>();
}

void Window::start(const std::string& arguments, const std::string& before) {
    viewer = std::make_unique<Process>(std::format("cd {} && exec {}{}{} view {} > out.txt 2> err.txt",
                                                   shell_word(folder.path()), desktop->variables(), before,
                                                   shell_word(program_path()), arguments));
    ASSERT_TRUE(
        eventually([&] { return viewer->status() || !(id = desktop->act("search --name 'Froxel - '")).empty(); }));
    ASSERT_FALSE(viewer->status()) << read_file(folder / "err.txt");
    id.pop_back();
    desktop->act(std::format("windowmove {0} 0 0 windowfocus --sync {0} mousemove 400 250 key Tab", id));
}

Image Window::screenshot() {
    const Path path = folder / std::format("froxel-{:03}.png", ++screenshots);
    desktop->act("key p");
    EXPECT_TRUE(eventually([&] { return exists(path) || viewer->status(); }));
    return decode_image(read_file(path));
}

nlohmann::json Window::save_setup() {
    Path path;
    for (int number = 1; path.empty() || exists(path); ++number)
        path = folder / std::format("froxel-{:03}.json", number);
    desktop->act("key ctrl+s");
    if (!eventually([&] { return exists(path) || viewer->status(); }) || !exists(path)) {
        throw Error(std::format("the window has {}, and said: {}", viewer->status() ? "ended" : "hung",
                                read_file(folder / "err.txt")));
    }
    rename(path, folder / "last.json");
    return nlohmann::json::parse(read_file(folder / "last.json"));
}

bool Window::comes_to_show(const std::function<bool(glm::ivec3)>& is_wanted) {
    return eventually([&] { return count_of(desktop->grab(), is_wanted) > 20; });
}

bool Window::title_comes_to_hold(const std::string& text) {
    return eventually([&] { return desktop->act("getwindowname " + id).find(text) != std::string::npos; });
}

void Window::open(const std::string& name) {
    desktop->act("key ctrl+o");
    EXPECT_TRUE(comes_to_show([](glm::ivec3 color) { return color == field_color; })) << "the text field";
    std::this_thread::sleep_for(std::chrono::milliseconds(300));  // It takes the keyboard a frame after it appears.
    desktop->act("type " + name);
    desktop->act("key Return");
}

std::string Window::await_exit(int status) {
    EXPECT_TRUE(eventually([&] { return viewer->status().has_value(); }));
    const std::string said = read_file(folder / "err.txt");
    EXPECT_EQ(viewer->status(), status) << said;
    return said;
}

std::string Window::close() {
    desktop->act("key Escape");
    return await_exit(0);
}

}  // namespace froxel::test
