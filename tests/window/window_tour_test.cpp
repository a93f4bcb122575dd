// Every key, tool and panel of the real window, on each kind of scene.
#include <format>

#include "tests/support/window_scenes.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;

constexpr glm::ivec2 small{200, 180};
constexpr glm::ivec2 tall{380, 700};  // Any one section of the side panel fits.
constexpr glm::ivec2 margin{14, 14};  // A click in the side panel's margin closes any list.
constexpr glm::ivec3 mark_color(255, 220, 0);
// The window takes one press of a key in two frames, so these give the panels time to follow what came before.
constexpr const char* pause = " key --delay 4 shift shift ";

enum Section : std::uint8_t { binning, debug_views, lighting, lights, material, camera, timeline };

std::string click_at(glm::ivec2 pixel) {
    return std::format(" mousemove {} {} mousedown 1 mouseup 1 ", pixel.x, pixel.y);
}

glm::dvec3 position_in(const json& setup) {
    return std::bit_cast<glm::dvec3>(setup.at("camera").at("position").get<std::array<double, 3>>());
}

class WindowTour : public WindowOnScene {
protected:
    json after(const std::string& input) {
        desktop->act(input);
        return save_setup();
    }

    void move_the_camera() {
        glm::dvec3 last = position_in(after("key f"));
        for (const std::string input :
             {"mousemove 80 100 click 4 key shift", "mousedown 1 mousemove 100 110 mousemove 110 110 mouseup 1",
              "mousedown 2 mousemove 90 110 mousemove 80 110 mouseup 2",
              "mousedown 3 mousemove 80 100 mousemove 80 90 mouseup 3", "key w", "key a", "key s", "key d", "key q",
              "key shift+e"}) {
            const glm::dvec3 now = position_in(after(input));
            EXPECT_NE(std::exchange(last, now), now) << input;
        }
        EXPECT_TRUE(after("key o").at("camera").contains("ortho_height"));
        EXPECT_EQ(after("key o key u").at("options").at("up"), "z");
        EXPECT_EQ(after("key u key c").at("options").at("up"), "y");
    }

    void use_the_tools() {
        const auto marks = [&] {
            after(pause);
            return count_of(desktop->grab(), [](glm::ivec3 color) { return color == mark_color; });
        };
        desktop->act("mousemove 100 80 key k");
        EXPECT_EQ(marks() > 0, has_floor()) << "the cell's outline";
        desktop->act("key k key t" + click_at({60, 110}) + pause + click_at({140, 110}) + "mousemove 5 5");
        EXPECT_EQ(marks() > 30, has_floor()) << "the measured line";

        const json placed = after("key l" + click_at(small / 2));
        ASSERT_EQ(placed.contains("lights"), has_floor());
        if (!has_floor()) return;
        glm::dvec3 lamp(0);
        char comma = 0;
        std::istringstream(placed.at("lights").back().get<std::string>()) >> lamp.x >> comma >> lamp.y >> comma >>
            lamp.z;
        // Lights alone get a floor under the lowest of them, at y = -0.5.
        const glm::dvec3 middle = GetParam() == SceneKind::lights_alone ? glm::dvec3(0, -0.5, -1.125) : glm::dvec3(0);
        EXPECT_LT(distance(lamp, middle + glm::dvec3(0, 0.7, 0)), 0.25)
            << "a little above the floor in the picture's middle";
        const json dragged = after("mousemove 100 78 mousedown 1 mousemove 120 78 mousemove 140 78 mouseup 1");
        EXPECT_NE(dragged.at("lights").back(), placed["lights"].back());
        EXPECT_EQ(after("key Delete key l").value("lights", json::array({"the header"})).size(),
                  placed["lights"].size() - 1);
    }

    std::vector<Widget> widgets() {
        after(click_at(margin) + pause);
        return find_widgets(desktop->grab());
    }

    // The heading of a section, and then all that it holds. Before the first is the top of the panel, with no heading.
    std::vector<Widget> widgets_of(int section) {
        std::vector<Widget> found;
        for (int at = -1; const Widget& widget : widgets()) {
            at += widget.low.x < 17 ? 1 : 0;
            if ((widget.low.y > tall.y - 45 ? timeline : at) == section) found.push_back(widget);
        }
        return found;
    }

    // Takes a list's second choice, and puts an x before any name that a button asks for.
    void operate(const Widget& widget) {
        const glm::ivec2 point = widget.low + widget.size() * glm::ivec2(3, 5) / 10;
        std::string input = click_at(point);
        if (widget.is_list) input += pause + click_at({point.x, widget.high.y + 38}) + click_at(margin);
        if (widget.is_button) input += pause + std::string("key --delay 4 Home x Return") + click_at(margin);
        desktop->act(input);
    }

    // From the bottom up, since a widget may remove those under it.
    void operate_all(int section) {
        SCOPED_TRACE(std::format("section {}", section));
        std::vector<Widget> all = widgets_of(section);
        if (section >= 0 && all.size() == 1) {
            desktop->act(click_at(all[0].low + 10));
            all = widgets_of(section);
        }
        ASSERT_FALSE(all.empty());
        for (std::size_t i = all.size(); i-- > (section < 0 ? 0 : 1);) operate(all[i]);
    }

    void fold(Section section) { desktop->act(click_at(widgets_of(section).at(0).low + 10)); }
};

TEST_P(WindowTour, EveryKeyAndTool) {
    ASSERT_NO_FATAL_FAILURE(start_on_scene(small));
    desktop->act("key space key r");
    move_the_camera();
    desktop->act("key r");
    use_the_tools();
    const json focused = after("key f mousemove 110 100 click --repeat 2 --delay 1 1");
    EXPECT_TRUE(focused.contains("camera"));

    std::set<std::string> views;
    std::set<std::string> methods;
    while (views.insert(after("key g").at("options").at("debug")).second) continue;
    while (methods.insert(after("key m").at("options").at("method")).second) continue;
    EXPECT_EQ(views.size(), 14);
    EXPECT_GT(methods.size(), 1);
    EXPECT_EQ(screenshot().size, small);
    EXPECT_EQ(close(), "");
    EXPECT_THAT(run("verify froxel-001.npz").out, HasSubstr("missed 0"));
    succeed("render last.json -o last.png");
}

TEST_P(WindowTour, EveryPanel) {
    ASSERT_NO_FATAL_FAILURE(start_on_scene(tall));
    desktop->act("key space key Tab");
    fold(binning);
    for (const Widget& widget : widgets_of(timeline)) operate(widget);
    if (GetParam() == SceneKind::capture) desktop->act("key space");  // Its Play button was among those.
    desktop->act(click_at({370, 400}));
    operate_all(material);
    fold(material);
    desktop->act("key l" + click_at({370, 400}));
    for (const int section : {lights, lighting, binning, debug_views, camera}) {
        operate_all(section);
        fold(Section(section));
    }
    operate_all(-1);
    const json setup = after(click_at(margin));
    for (const char* option : {"method", "grid", "shading", "debug", "env-rotation", "env-strength", "ao", "shadows",
                               "exposure", "tonemap", "bloom", "glow"})
        EXPECT_TRUE(setup.at("options").contains(option)) << option;
    EXPECT_EQ(setup.contains("materials"), has_floor());
    EXPECT_TRUE(setup.at("views").contains("xview 1"));
    EXPECT_THAT(folder.names(), testing::IsSupersetOf({"froxel-001.png", "xfroxel-001.csv", "xfroxel-001.json"}));
    EXPECT_THAT(close(), testing::Not(HasSubstr("Vulkan")));
}

FROXEL_ON_EVERY_SCENE(WindowTour);

}  // namespace
}  // namespace froxel::test
