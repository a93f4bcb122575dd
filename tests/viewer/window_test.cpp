// The real window, driven by real key and pointer events, with validation on.
#include <format>
#include <thread>

#include "scene/capture.hpp"
#include "scene/images/decode.hpp"
#include "scene/light_table.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/desktop.hpp"

namespace froxel::test {
namespace {

std::size_t count_of(const Image& image, const std::function<bool(glm::ivec3)>& is_counted) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < image.rgba.size(); i += 4)
        count += is_counted({image.rgba[i], image.rgba[i + 1], image.rgba[i + 2]}) ? 1 : 0;
    return count;
}

std::size_t lit_pixels(const Image& image) {
    return count_of(image, [](glm::ivec3 color) { return color.g > 20; });
}

double share_unlike(const Image& a, const Image& b) {
    double unlike = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) unlike += std::abs(a.rgba[i] - b.rgba.at(i)) > 2 ? 1 : 0;
    return unlike / double(a.rgba.size());
}

class Window : public Program {
protected:
    static constexpr const char* scene =
        "lights.csv --camera camera.json --size 480x320 --samples 1 --exposure -2 --validate ";

    void SetUp() override {
        if (!Desktop::is_installed()) GTEST_SKIP() << "needs Xvfb and xdotool";
        Program::SetUp();
        desktop = std::make_unique<Desktop>();
    }

    // Without the panels, which would take clicks.
    void start(const std::string& arguments) {
        viewer = std::make_unique<Process>(std::format("cd {} && exec {}{} view {} > out.txt 2> err.txt",
                                                       shell_word(folder.path()), desktop->variables(),
                                                       shell_word(program_path()), arguments));
        ASSERT_TRUE(
            eventually([&] { return viewer->status() || !(id = desktop->act("search --name 'Froxel - '")).empty(); }));
        ASSERT_FALSE(viewer->status()) << read_file(folder / "err.txt");
        id.pop_back();
        desktop->act(std::format("windowmove {0} 0 0 windowfocus --sync {0} mousemove 400 250 key Tab", id));
    }

    // The program takes events in order, so the picture follows all those before it.
    Image screenshot() {
        const Path path = folder / std::format("froxel-{:03}.png", ++screenshots);
        desktop->act("key p");
        EXPECT_TRUE(eventually([&] { return exists(path) || viewer->status(); }));
        return decode_image(read_file(path));
    }

    bool comes_to_show(const std::function<bool(glm::ivec3)>& is_wanted) {
        return eventually([&] { return count_of(desktop->grab(), is_wanted) > 20; });
    }

    bool title_comes_to_hold(const std::string& text) {
        return eventually([&] { return desktop->act("getwindowname " + id).find(text) != std::string::npos; });
    }

    void open(const std::string& name) {
        desktop->act("key ctrl+o");
        EXPECT_TRUE(comes_to_show([](glm::ivec3 color) { return color == glm::ivec3(33, 36, 48); }))
            << "the text field";
        std::this_thread::sleep_for(std::chrono::milliseconds(300));  // It takes the keyboard a frame after it appears.
        desktop->act("type " + name);
        desktop->act("key Return");
    }

    // Returns what it wrote to standard error.
    std::string close() {
        desktop->act("key Escape");
        EXPECT_TRUE(eventually([&] { return viewer->status().has_value(); }));
        EXPECT_EQ(viewer->status(), 0);
        return read_file(folder / "err.txt");
    }

    std::unique_ptr<Desktop> desktop;
    std::unique_ptr<Process> viewer;
    std::string id;
    int screenshots = 0;
};

TEST_F(Window, OrbitsFliesSwitchesPicksAndResizes) {
    ASSERT_NO_FATAL_FAILURE(start(scene));
    const Image first = screenshot();
    succeed(std::string("render -o rendered.png ") + scene);
    EXPECT_EQ(share_unlike(first, decode_image(read_file(folder / "rendered.png"))), 0);
    EXPECT_TRUE(eventually([&] { return lit_pixels(desktop->grab()) >= lit_pixels(first); }))
        << "it is on the display too";

    desktop->act("key m");
    EXPECT_TRUE(title_comes_to_hold("gather-view"));
    EXPECT_EQ(share_unlike(screenshot(), first), 0) << "another method, and the same picture";

    desktop->act("mousemove 240 200 mousedown 1 mousemove 240 230 sleep 0.1 mousemove 240 280 mouseup 1");
    EXPECT_GT(lit_pixels(screenshot()), 1.3 * lit_pixels(first)) << "the floor, from higher up";
    desktop->act("key c");
    EXPECT_EQ(share_unlike(screenshot(), first), 0);
    desktop->act("keydown s sleep 0.5 keyup s");
    EXPECT_LT(lit_pixels(screenshot()), lit_pixels(first)) << "the floor, from farther away";

    desktop->act("key c key g key k mousemove 240 170");
    EXPECT_GT(
        count_of(screenshot(),
                 [](glm::ivec3 color) { return color == glm::ivec3(26, 38, 178) || color == glm::ivec3(25, 38, 178); }),
        500)
        << "the colour of a cell with one light";
    EXPECT_TRUE(comes_to_show([](glm::ivec3 color) { return color == glm::ivec3(255, 220, 0); }))
        << "the cell's outline";

    for (const glm::ivec2 size : {glm::ivec2(1, 1), glm::ivec2(101, 67)}) {
        desktop->act(std::format("windowsize --sync {} {} {}", id, size.x, size.y));
        EXPECT_EQ(screenshot().size, size);
    }
    EXPECT_EQ(close(), "");
}

TEST_F(Window, KeepsUnsavedLightsThroughABadFileAndAnotherScene) {
    ASSERT_NO_FATAL_FAILURE(start(scene));
    desktop->act("key l mousemove 330 200 click 1");
    EXPECT_TRUE(title_comes_to_hold("4 lights"));
    const Image edited = screenshot();

    folder.write("bad.ply", "ply\nformat ascii 1.0\nelement vertex 9\n");
    open("bad.ply");
    EXPECT_TRUE(comes_to_show([](glm::ivec3 color) { return color.r > 200 && color.g < 115 && color.b < 105; }))
        << "the error, in red";
    EXPECT_EQ(share_unlike(screenshot(), edited), 0);

    copy(fixture_path("formats/mesh-binary.ply"), folder / "good.ply");
    open("good.ply");
    EXPECT_TRUE(title_comes_to_hold("0 lights"));
    EXPECT_THAT(close(), testing::MatchesRegex("froxel: bad.ply: [^\n]*\n"));
    EXPECT_THAT(succeed("inspect froxel-unsaved-001.json --json"), HasSubstr(R"("lights": 4)"));
}

TEST_F(Window, SavesASetupThatRendersTheSameAndRecordsAFlight) {
    copy(fixture_path("formats/mesh-binary.ply"), folder / "quad.ply");
    ASSERT_NO_FATAL_FAILURE(start(std::string(scene) + "quad.ply"));
    desktop->act("key r keydown d sleep 0.3 keyup d key r click 4 key ctrl+s");
    const Image seen = screenshot();
    EXPECT_EQ(close(), "");
    succeed("render froxel-001.json -o again.png");
    EXPECT_LT(share_unlike(decode_image(read_file(folder / "again.png")), seen), 1e-3);
    EXPECT_THAT(succeed("verify froxel-001.npz"), HasSubstr("missed 0"));
    const CaptureReader capture(folder / "froxel-001.npz");
    EXPECT_GT(capture.cameras().back().position.x, capture.cameras().front().position.x);
}

TEST_F(Window, KeysPassOverWhatWouldStall) {
    ASSERT_NO_FATAL_FAILURE(
        start("--lamps 200000 --size 480x320 --samples 1 --grid 30x20x32 --debug aabbs --backend vulkan"));
    desktop->act("key space");
    const Image boxes = screenshot();
    desktop->act("key g");
    EXPECT_GT(share_unlike(boxes, screenshot()), 0.1);
    desktop->act("key m");
    EXPECT_TRUE(
        eventually([&] { return desktop->act("getwindowname " + id).find("- froxel -") == std::string::npos; }));
    EXPECT_EQ(close(), "");
}

TEST_F(Window, RefusesToShadeEveryLightWhereThatWouldStall) {
    expect_failure("view --lights 100000 --method none --size 800x600", 1, "too slow for a window",
                   desktop->variables());
}

}  // namespace
}  // namespace froxel::test
