// The real window, driven by real key and pointer events, with validation on.
#include <format>

#include "scene/captures/capture.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/lights/light_table.hpp"
#include "tests/support/window.hpp"

namespace froxel::test {
namespace {

std::size_t lit_pixels(const Image& image) {
    return count_of(image, [](glm::ivec3 color) { return color.g > 20; });
}

double share_unlike(const Image& a, const Image& b) {
    double unlike = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) unlike += std::abs(a.rgba[i] - b.rgba.at(i)) > 2 ? 1 : 0;
    return unlike / double(a.rgba.size());
}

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

TEST_F(Window, APausedOneTimesANewMethodAfresh) {
    folder.write("moving.csv", "x,y,z,range,frame\n0,1,0,3,0\n1,1,0,3,1\n");
    ASSERT_NO_FATAL_FAILURE(start("moving.csv --size 400x480 --samples 1 --ao off"));
    desktop->act("key Tab");
    // The plot has a bar about two pixels wide for each frame. Those that the figures come from are bright.
    const auto bright_bars = [&] {
        const Image image = desktop->grab();
        const std::vector<Widget> widgets = find_widgets(image);
        const auto above = std::ranges::find(widgets.rbegin(), widgets.rend(), true, &Widget::is_list);
        int columns = 0;
        for (int x = 0; above != widgets.rend() && x < 340; ++x) {
            bool is_bright = false;
            for (int y = above->high.y + 6; y < above->high.y + 76; ++y)
                is_bright |= any(greaterThan(color_at(image, {x, y}), glm::ivec3(200)));
            columns += is_bright ? 1 : 0;
        }
        return columns / 2;
    };
    ASSERT_TRUE(eventually([&] { return bright_bars() >= 12; }));
    desktop->act("key space key m");
    EXPECT_TRUE(eventually([&] { return bright_bars() == 3; })) << bright_bars();
    EXPECT_EQ(close(), "");
}

TEST_F(Window, SaysWhatToInstallWithoutADriver) {
    for (const char* command : {"view", "render -o out.png"})
        expect_failure(command, 1, "mesa-vulkan-drivers",
                       "CUDA_VISIBLE_DEVICES= VK_DRIVER_FILES=/nowhere " + desktop->variables());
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
