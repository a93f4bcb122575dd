// However the window ends, its edits and its recording are saved.
#include <csignal>

#include "tests/support/window.hpp"

namespace froxel::test {
namespace {

class WindowWithWork : public Window {
protected:
    void start_working(bool records, const std::string& before = "") {
        ASSERT_NO_FATAL_FAILURE(start("lights.csv --camera camera.json --size 420x280 --samples 1 --ao off", before));
        desktop->act(std::string(records ? "key r " : "") + "key l mousemove 290 175 click 1");
        ASSERT_TRUE(title_comes_to_hold("4 lights"));
    }
    void expect_edits() const {
        EXPECT_THAT(succeed("inspect froxel-unsaved-001.json --json"), HasSubstr(R"("lights": 4)"));
    }
    void expect_flight() const { EXPECT_THAT(succeed("verify froxel-001.npz"), HasSubstr("missed 0")); }
};

TEST_F(WindowWithWork, SavesOnSigintWhileItSleeps) {
    ASSERT_NO_FATAL_FAILURE(start_working(false));
    screenshot();
    kill(viewer->id(), SIGINT);
    EXPECT_EQ(await_exit(0), "");
    expect_edits();
}

TEST_F(WindowWithWork, SavesOnSigtermAndSighupInARow) {
    ASSERT_NO_FATAL_FAILURE(start_working(true));
    for (const int signal : {SIGTERM, SIGHUP, SIGTERM}) kill(viewer->id(), signal);
    EXPECT_EQ(await_exit(0), "");
    expect_edits();
    expect_flight();
}

TEST_F(WindowWithWork, SavesWhenTheDeviceIsLost) {
    ASSERT_NO_FATAL_FAILURE(start_working(true, with_fault("lost", "now")));
    folder.write("now", "");
    EXPECT_THAT(await_exit(1), testing::MatchesRegex("froxel: [^\n]*the device was lost\n"));
    expect_edits();
    expect_flight();
}

TEST_F(WindowWithWork, SavesWhenTheDeviceIsStuck) {
    ASSERT_NO_FATAL_FAILURE(start_working(true, with_fault("stuck", "now")));
    folder.write("now", "");
    EXPECT_EQ(await_exit(1), "froxel: the device is stuck\n");
    expect_edits();
    expect_flight();
}

TEST_F(WindowWithWork, SavesWhenTheDisplayEnds) {
    ASSERT_NO_FATAL_FAILURE(start_working(false));
    screenshot();
    desktop->end();
    await_exit(1);
    expect_edits();
}

}  // namespace
}  // namespace froxel::test
