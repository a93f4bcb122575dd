// No output takes the place of an input, or of another frame's output.
#include <format>

#include "base/text/json.hpp"
#include "scene/captures/capture.hpp"
#include "tests/cli/program.hpp"

namespace froxel::test {
namespace {

using Outputs = Program;

TEST_F(Outputs, NeverReplaceAFileThatWasReadUnderAnyName) {
    copy(fixture_path("formats/quad.obj"), folder / "quad.obj");
    copy(fixture_path("formats/moving.gltf"), folder / "moving.gltf");
    copy(fixture_path("formats/pixel.png"), folder / "pixel.png");
    create_symlink(Path("pixel.png"), folder / "soft.png");
    create_hard_link(folder / "pixel.png", folder / "hard.png");
    create_hard_link(folder / "pixel.png", folder / "film_00001.png");
    folder.write("s.json", R"({"format": "froxel-setup", "files": ["lights.csv", "camera.json"]})");
    folder.write("bench.csv", read_file(folder / "lights.csv"));
    succeed("build lights.csv camera.json -o w.npz");
    const auto contents = [&] {
        std::vector<std::string> all;
        for (const std::string& name : folder.names()) all.push_back(read_file(folder / name));
        return all;
    };
    const std::vector<std::string> before = contents();
    for (const char* command :
         {"render quad.obj -o pixel.png", "render quad.obj -o soft.png", "render moving.gltf -o ./hard.png",
          "render moving.gltf --frames 0:2 -o film.png", "render s.json --stats s.json",
          "render s.json --stats camera.json", "build w.npz --frames 0:1 -o w.npz", "merge w.npz -o w.npz",
          "export w.npz -o w.npz", "bench bench.csv --quick -o ."}) {
        expect_failure(command, 2, "is an input too, and would be lost");
    }
    EXPECT_TRUE(contents() == before);
}

TEST_F(Outputs, KeepTheModeOfWhatTheyReplace) {
    using std::filesystem::perms;
    for (const perms mode : {perms{0600}, perms{0664}}) {
        permissions(folder.write("out.npz", "older"), mode);
        succeed("build lights.csv camera.json -o out.npz");
        EXPECT_EQ(status(folder / "out.npz").permissions(), mode);
        EXPECT_NE(read_file(folder / "out.npz"), "older");
    }
}

TEST_F(Outputs, KeepThePathsFrameNumbersInEveryCommand) {
    std::string table = "frame,x,y,z,range\n";
    for (int frame = 0; frame < 6; ++frame) table += std::format("{},{},1,0,3\n", frame, frame - 3);
    folder.write("moving.csv", table);
    const std::string look = " --size 16x9 --samples 1 --shadows 0 --exposure 0 ";
    succeed("build moving.csv camera.json --size 16x9 --frames 0:1 -o a.npz");
    succeed("build moving.csv camera.json --size 16x9 --frames 3:6 -o b.npz");
    succeed("render a.npz" + look + "-o f.png");
    succeed("render b.npz --frames 4:" + look + "-o f.png --stats s.json");
    succeed("render moving.csv camera.json --frames 4:5" + look + "-o g.png");
    EXPECT_THAT(folder.names(), testing::IsSupersetOf({"f_00000.png", "f_00004.png", "f_00005.png", "g_00004.png"}));
    EXPECT_THAT(folder.names(), testing::Not(testing::Contains(testing::AnyOf("f.png", "g.png", "f_00003.png"))));
    EXPECT_EQ(nlohmann::json::parse(read_file(folder / "s.json"))["frames"][0]["frame"], 4);

    succeed("build b.npz --frames 5:6 -o c.npz");
    CaptureReader last(folder / "c.npz");
    EXPECT_EQ(last.info().first_frame, 5);
    EXPECT_EQ(last.lights(0)->at(0).position.x, 2);
    succeed("build b.npz moving.csv -o both.npz");
    EXPECT_THAT(*CaptureReader(folder / "both.npz").lights(1),
                testing::Each(testing::Field(&Light::position, glm::dvec3(1, 1, 0))));
    expect_failure("build b.npz --frames 0:3 -o out.npz", 1, "holds only frames 3:6");
}

}  // namespace
}  // namespace froxel::test
