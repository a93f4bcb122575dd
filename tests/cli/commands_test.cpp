#include <set>

#include "base/npy.hpp"
#include "base/text/json.hpp"
#include "scene/captures/capture.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/formats/images/write.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;

TEST_F(Program, EveryCommandHasHelp) {
    for (const std::string command : {"build", "view", "render", "inspect", "verify", "bench", "devices"}) {
        EXPECT_THAT(succeed("--help"), HasSubstr(command));
        EXPECT_THAT(succeed(command + " --help"), HasSubstr("froxel " + command));
    }
    EXPECT_THAT(succeed("devices"), HasSubstr("--backend cpu"));
    EXPECT_THAT(succeed("devices", without_gpus), HasSubstr("No GPU"));
}

TEST_F(Program, BuildsInspectsAndVerifiesWithNoDriver) {
    succeed("build lights.csv --camera camera.json --grid 16x9x24 --aabbs view -o out.npz", without_gpus);
    EXPECT_THAT(succeed("verify out.npz", without_gpus), HasSubstr("missed 0"));
    const json facts = json::parse(succeed("inspect out.npz --json", without_gpus));
    EXPECT_EQ(facts["lights"], 3);
    EXPECT_EQ(facts["frames"], 1);
    EXPECT_EQ(facts["grid"], "16x9x24");
    EXPECT_EQ(facts["backend"], "cpu");
    EXPECT_EQ(NpyArray(ZipReader(folder / "out.npz").read("frame_00000/aabbs.npy")).shape(),
              (std::vector<std::size_t>{3456, 6}));
    EXPECT_THAT(succeed("inspect lights.csv"), HasSubstr("spot lights           1"));
}

TEST_F(Program, AShardHoldsTheSameFramesAsTheWhole) {
    folder.write("moving.csv", "frame,x,y,z,range\n0,0,0,0,1\n1,1,0,0,2\n1,2,0,-9,1\n2,3,0,0,1\n");
    succeed("build moving.csv camera.json -o whole.npz");
    succeed("build moving.csv camera.json --frames 1:2 -o shard.npz");
    for (const std::string array : {"lights", "depths", "offsets", "indices"}) {
        const std::string name = "frame_00001/" + array + ".npy";
        EXPECT_EQ(ZipReader(folder / "shard.npz").read(name), ZipReader(folder / "whole.npz").read(name));
    }
    EXPECT_THAT(succeed("verify shard.npz"), HasSubstr("1 frame,"));
}

TEST_F(Program, VerifyFailsOnAMissingLight) {
    const FroxelGrid grid = grid_of(look_at({}, Lens::perspective(60), 0.1, 10), "1x1x1");
    CaptureWriter writer(folder / "wrong.npz", {.picture = grid.picture()});
    writer.add(writer.pack(0, grid.camera(), grid, {point_light({0, 0, -5}, 1)}, {.offsets = {0, 0}}));
    writer.finish();
    expect_failure("verify wrong.npz", 1, "wrong.npz: frame 0: cell (0, 0, 0) lacks light 0");
}

TEST_F(Program, RendersTheDemo) {
    succeed("render --size 96x54 --validate -o demo.png");
    const Image image = decode_image(read_file(folder / "demo.png"));
    EXPECT_EQ(image.size, glm::ivec2(96, 54));
    double brightness = 0;
    for (std::size_t i = 0; i < image.rgba.size(); i += 4) brightness += image.rgba[i + 1] / (96.0 * 54);
    EXPECT_TRUE(brightness > 40 && brightness < 160) << brightness;
    for (const std::string view : {"occupancy", "slices", "aabbs", "shadow", "ao", "normals"}) {
        succeed("render --size 96x54 --validate -o debug.png --debug " + view);
        const auto pixels = decode_image(read_file(folder / "debug.png")).rgba;
        EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), 4) << view;
    }
}

TEST_F(Program, LinearOutputIgnoresExposureAndEqualsEveryLightShading) {
    succeed("render --lights 300 --size 64x36 --validate -o binned.npy");
    succeed("render --lights 300 --size 64x36 --validate -o all.npy --method none --exposure 9");
    succeed("render --lights 300 --size 64x36 --validate -o all.exr --sun off --env none");
    const std::string binned = read_file(folder / "binned.npy");
    EXPECT_EQ(NpyArray(binned).shape(), (std::vector<std::size_t>{36, 64, 4}));
    EXPECT_THAT(NpyArray(binned).doubles(),
                testing::Pointwise(testing::DoubleNear(1e-3), NpyArray(read_file(folder / "all.npy")).doubles()));
    EXPECT_TRUE(read_file(folder / "all.exr").starts_with("v/1"));
}

TEST_F(Program, APathKeepsOneExposure) {
    folder.write("dimming.csv", "frame,x,y,z,range,intensity\n0,0,1,0,5,8\n1,0,1,0,5,4\n2,0,1,0,5,2\n");
    succeed("render dimming.csv --size 32x32 --validate -o all.png");
    succeed("render dimming.csv --size 32x32 --frames 2:3 -o last.png");
    const auto middle = [&](const char* name) {
        return decode_image(read_file(folder / name)).rgba.at(std::size_t{4} * (16 * 32 + 16));
    };
    EXPECT_GT(middle("all_00000.png"), middle("all_00002.png"));
    EXPECT_EQ(read_file(folder / "last_00002.png"), read_file(folder / "all_00002.png"));
}

TEST_F(Program, BenchWritesItsReportsAndRepeatsARun) {
    const std::string table =
        succeed("bench --quick --family spots --lights 64 --samples 3 --method froxel,gather-view --validate -o first");
    EXPECT_THAT(table, HasSubstr("speed-up"));
    succeed("bench --rerun first/bench.json -o second");
    const json first = json::parse(read_file(folder / "first/bench.json"));
    const json second = json::parse(read_file(folder / "second/bench.json"));
    EXPECT_EQ(first["setup"], second["setup"]);
    ASSERT_GE(first["results"].size(), 2);
    for (std::size_t i = 0; i < first["results"].size(); ++i) {
        EXPECT_EQ(first["results"][i]["listed"], second["results"][i]["listed"]);
        EXPECT_EQ(first["results"][i]["samples_us"].size(), 3);
        EXPECT_GT(first["results"][i]["kernel_us"], 0);
    }
    EXPECT_THAT(read_file(folder / "first/bench.html"), HasSubstr("<polyline"));
}

TEST_F(Program, BenchRefusesOptionsThatItWouldIgnore) {
    succeed("bench --quick --family near --lights 9 --samples 1 --method froxel --backend cpu --no-shading -o first");
    json edited = json::parse(read_file(folder / "first/bench.json"));
    edited["setup"]["cells"] = {"some"};
    folder.write("edited.json", edited.dump());
    expect_failure("bench --rerun first/bench.json --seeds 2", 2, "--seeds");
    expect_failure("bench --seeds 0", 2, "--seeds");
    expect_failure("bench --rerun edited.json", 1, "'cells'");
    expect_failure("bench --backend vulkan --cameras 2 --cells visible", 1, "--cells all");
    expect_failure("bench --backend vulkan --cameras 2 --method atomic", 1, "--method");
}

TEST_F(Program, BenchRunsEveryOrderForEverySeed) {
    const std::string table = succeed(
        "bench --quick --family near --lights 500 --order random,x,depth,morton --seed 7 --seeds 2 --samples 1 "
        "--method froxel --backend cpu --no-shading -o out");
    EXPECT_THAT(table, HasSubstr("over 2 seeds"));
    const json results = json::parse(read_file(folder / "out/bench.json"))["results"];
    ASSERT_EQ(results.size(), 8);
    EXPECT_EQ(results[6]["order"], "depth");
    EXPECT_EQ(results[6]["seed"], 8);
    EXPECT_EQ(results[6]["cells"], "all");
    for (std::size_t i = 1; i < results.size(); ++i) EXPECT_EQ(results[i]["listed"] == results[0]["listed"], i < 4);
}

TEST_F(Program, BenchBinsAndShadesVisibleCellsOfTheSheetAndOfAScene) {
    folder.write("floor.obj", "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n");
    for (const std::string input : {"--family uniform", "floor.obj"}) {
        succeed(
            "bench --quick --lights 2000 --cells all,visible --samples 1 --method froxel,atomic --backend vulkan -o "
            "out " +
            input);
        const json results = json::parse(read_file(folder / "out/bench.json"))["results"];
        ASSERT_EQ(results.size(), 4);
        for (std::size_t method = 0; method < 2; ++method) {
            const json& visible = results[2 + method];
            EXPECT_EQ(visible["cells"], "visible");
            EXPECT_LT(visible["listed"], results[method]["listed"]);
            EXPECT_GT(visible["shading_us"], 0) << visible["shading_skipped"];
        }
        EXPECT_LT(results[2]["listed_per_touching"], 1.01);
    }
}

TEST_F(Program, BenchTimesManyCameras) {
    const std::string options =
        "bench --quick --family city --lights 300 --cameras 5 --samples 1 --method froxel --no-shading ";
    EXPECT_THAT(succeed(options + "--backend vulkan -o out"), HasSubstr("with 5 cameras"));
    const json result = json::parse(read_file(folder / "out/bench.json"))["results"].at(0);
    EXPECT_GT(result["cameras_in_one_call_us"], 0);
    EXPECT_GT(result["cameras_in_calls_us"], 0);
    expect_failure(options + "--backend cpu", 1, "--cameras needs");
}

TEST_F(Program, BenchGoesOnPastWhatItCannotShade) {
    const std::string table = succeed(
        "bench --quick --family uniform --lights 600000,64 --grid 1x1x1 --samples 1 --method froxel --backend cpu -o "
        "out");
    EXPECT_THAT(table, HasSubstr("shading with froxel, once, for 600000"));
    const json results = json::parse(read_file(folder / "out/bench.json"))["results"];
    EXPECT_THAT(results.at(0)["shading_skipped"].get<std::string>(), HasSubstr("too long"));
    EXPECT_GT(results.at(1)["shading_us"], 0);
}

TEST_F(Program, BenchKeepsAFilesNameAsText) {
    folder.write("=1+<b>,.csv", read_file(folder / "lights.csv"));
    succeed(
        "bench '=1+<b>,.csv' --camera camera.json --quick --backend cpu --no-shading --cache cold --samples 1 -o own");
    EXPECT_THAT(read_file(folder / "own/bench.csv"), HasSubstr("\n\"'=1+<b>,.csv\",3,"));
    EXPECT_THAT(read_file(folder / "own/bench.html"), testing::Not(HasSubstr("<b>")));
}

}  // namespace
}  // namespace froxel::test
