// A flight that was recorded in the window renders as the window showed it.
#include <format>

#include "scene/captures/capture.hpp"
#include "scene/formats/images/decode.hpp"
#include "tests/support/window.hpp"

namespace froxel::test {
namespace {

class Flight : public Window {
protected:
    // Records the still window for a moment, saves its setup, and closes it.
    void record() {
        desktop->act("key r");
        screenshot();
        desktop->act("sleep 0.2");
        seen = screenshot();
        desktop->act("key r");
        save_setup();
        close();
    }

    // The mean difference of its last frame from the window's picture, in steps of 255.
    double error_of_replay(const std::string& inputs) {
        const std::size_t last = CaptureReader(folder / "froxel-001.npz").cameras().size() - 1;
        EXPECT_GT(last, 0);
        succeed(std::format("render {} --samples 1 --frames {}: -o again.png", inputs, last));
        const Image again = decode_image(read_file(folder / std::format("again_{:05}.png", last)));
        double sum = 0;
        for (std::size_t i = 0; i < seen.rgba.size(); ++i) sum += std::abs(seen.rgba[i] - again.rgba.at(i));
        return sum / double(seen.rgba.size());
    }

    Image seen;
};

TEST_F(Flight, KeepsItsSunSkyAndLampsWithItsSetupOrWithout) {
    folder.write("floor.obj", "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nf 1 2 3 4\n");
    ASSERT_NO_FATAL_FAILURE(
        start("floor.obj lights.csv camera.json --size 160x120 --samples 1 --sun 100,40,1 --env sky "
              "--exposure -1 --tonemap agx"));
    desktop->act("key l mousemove 110 90 click 1");
    ASSERT_TRUE(title_comes_to_hold("4 lights"));
    record();
    EXPECT_LT(error_of_replay("froxel-001.npz"), 0.1);
    EXPECT_LT(error_of_replay("froxel-001.npz last.json"), 0.1);
    EXPECT_GT(error_of_replay("froxel-001.npz --sun off"), 5);
}

TEST_F(Flight, KeepsTheDemoAndAnAnimationsPose) {
    copy(fixture_path("formats/moving.glb"), folder / "moving.glb");
    for (const std::string input : {"--lamps 200", "moving.glb --exposure -2"}) {
        remove(folder / "froxel-001.npz");
        ASSERT_NO_FATAL_FAILURE(start(input + " --size 160x120 --samples 1 --shadows 0"));
        desktop->act("sleep 0.4 key space");
        record();
        EXPECT_LT(error_of_replay("froxel-001.npz"), 0.1) << input;
    }
}

}  // namespace
}  // namespace froxel::test
