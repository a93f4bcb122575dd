// Frames recorded from an engine, animations, and captures that are played back.

#include "base/npy.hpp"
#include "base/text/json.hpp"
#include "scene/captures/capture.hpp"
#include "scene/formats/camera_file.hpp"
#include "scene/formats/images/decode.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;

class Recorded : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        copy(fixture_path("formats"), folder.path(),
             std::filesystem::copy_options::skip_existing | std::filesystem::copy_options::recursive);
    }

    double mean_of(const std::string& name) {
        const Image image = decode_image(read_file(folder / name));
        double sum = 0;
        for (const glm::vec4& pixel : image.floats) sum += pixel.g;
        return sum / double(image.floats.size());
    }
};

TEST_F(Recorded, ARawBufferIsBinnedThroughItsColumns) {
    succeed("build lights.bin --columns stride=32,x=0,y=4,z=8,range=12 --camera camera.json -o out.npz");
    EXPECT_EQ(CaptureReader(folder / "out.npz").lights(0)->at(1).range, 7);
    expect_failure("inspect lights.bin --columns x=0,q=4", 2, "'q' is not a light's column");
}

TEST_F(Recorded, ACameraThatSeesNoLightIsPointedOut) {
    folder.write("away.json", R"({"position": [0, 4, 9], "target": [0, 4, 20]})");
    EXPECT_THAT(run("build lights.csv --camera away.json -o out.npz").err,
                HasSubstr("away.json: the camera sees no light"));
    EXPECT_EQ(run("build lights.csv --camera camera.json -o out.npz").err, "");
}

TEST_F(Recorded, AnotherEnginesListsAreJudged) {
    EXPECT_THAT(succeed("verify foreign.npz"), HasSubstr("missed 0, surplus 0"));
    ZipReader sound(folder / "foreign.npz");
    ZipWriter capped(folder / "capped.npz");
    for (const std::string name :
         {"lights", "view", "projection", "x_edges", "y_edges", "depths", "offsets", "indices"}) {
        std::string bytes = sound.read(name + ".npy");
        if (name == "indices") bytes[bytes.size() - 24] = 1;  // The first of three.
        capped.add(zip_member(name + ".npy", bytes));
    }
    capped.finish();
    expect_failure("verify capped.npz", 1, "cell (0, 0, 0) lacks light 0");
}

TEST_F(Recorded, ACaptureIsReplayedWithItsSceneAsItLookedLive) {
    for (const std::string grid : {"auto", "5x3x7"}) {
        succeed("build moving.glb --size 64x48 -o out.npz --grid " + grid);
        succeed("render moving.glb --size 64x48 --frames 20:21 -o live.exr --validate");
        EXPECT_THAT(succeed("render out.npz --frames 20:21 -o replayed.exr --validate"), HasSubstr("stored lists"));
        EXPECT_GT(mean_of("live_00020.exr"), 0);
        EXPECT_NEAR(mean_of("replayed_00020.exr") / mean_of("live_00020.exr"), 1, 1e-4);
    }
}

TEST_F(Recorded, AReplayDoesNotBinAgain) {
    const Lights lights{point_light({0, 1, 0}, 3)};
    const FroxelGrid grid(read_cameras(folder / "camera.json").front(), {32, 24}, {.tiles = {1, 1}, .slices = 1});
    CaptureWriter writer(folder / "empty.npz", {.picture = grid.picture()});
    writer.add(writer.pack(0, grid.camera(), grid, lights, {.offsets = {0, 0}}));
    writer.finish();
    succeed("render empty.npz -o replayed.exr");
    succeed("render empty.npz -o live.exr --grid auto");
    EXPECT_EQ(mean_of("replayed.exr"), 0);
    EXPECT_GT(mean_of("live.exr"), 0);
}

TEST_F(Recorded, AnAnimationIsBuiltWholeAndRenderedAsAsked) {
    succeed("build moving.glb -o out.npz");
    CaptureReader capture(folder / "out.npz");
    ASSERT_EQ(capture.cameras().size(), 31);
    EXPECT_EQ(capture.lights(15)->at(0).position.x, 1.5);
    succeed("render moving.glb --size 32x24 -o still.png");
    succeed("render moving.glb --size 32x24 --frames 29: -o film.png");
    EXPECT_THAT(folder.names(), testing::IsSupersetOf({"still.png", "film_00029.png", "film_00030.png"}));
}

}  // namespace
}  // namespace froxel::test
