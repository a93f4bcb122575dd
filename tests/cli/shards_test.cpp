// Long builds, and what is done with their captures.
#include <csignal>
#include <format>

#include "base/npy.hpp"
#include "base/text/json.hpp"
#include "scene/captures/capture.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/desktop.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;

class Builds : public Program {
protected:
    void write_path(int frames) const {
        json path;
        for (int i = 0; i < frames; ++i)
            path.push_back({{"position", {9 * std::sin(0.1 * i), 4, 9 * std::cos(0.1 * i)}}, {"target", {0, 0, 0}}});
        folder.write("path.json", path.dump());
    }

    // Eight cells, of which the four near ones list all three lights, and the others none.
    void build_simple() const {
        folder.write("near.csv", "x,y,z,range\n0,0,-2,0.1\n0,0,-3,0.1\n0,0,-4,0.1\n");
        folder.write("ahead.json", R"({"position": [0, 0, 0], "target": [0, 0, -1], "near": 1, "far": 100})");
        succeed("build near.csv ahead.json --grid 2x2x2 -o simple.npz");
    }

    [[nodiscard]] std::vector<std::uint32_t> array_in(const Path& name, const std::string& member) const {
        const std::string file = ZipReader(folder / name).read("frame_00000/" + member + ".npy");
        return NpyArray(file).uints();
    }
};

TEST_F(Builds, MergedShardsAreTheWholeBuildByteForByte) {
    write_path(30);
    copy(fixture_path("formats/moving.glb"), folder / "moving.glb");
    for (const std::string input :
         {"lights.csv path.json --aabbs world", "lights.csv path.json --backend vulkan", "moving.glb"}) {
        for (const std::string compress : {"", " --compress"}) {
            const std::string build = "build --size 320x180 " + input;
            succeed(build + compress + " -o whole.npz");
            succeed(build + " --frames :7 -o a.npz");
            succeed(build + " --frames 7:20 --compress -o b.npz");
            succeed(build + " --frames 20: -o c.npz");
            succeed("merge c.npz a.npz b.npz -o merged.npz" + compress);
            EXPECT_TRUE(read_file(folder / "merged.npz") == read_file(folder / "whole.npz")) << input << compress;
        }
    }
    EXPECT_THAT(succeed("verify merged.npz"), HasSubstr("31 frames"));
    expect_failure("merge a.npz c.npz -o out.npz", 1, "frames 7:20 are missing between a.npz and c.npz");
    expect_failure("merge a.npz whole.npz -o out.npz", 1, "both hold frame 0");
    folder.write("other.csv", "x,y,z,range\n0,0,0,1\n");
    succeed("build lights.csv path.json --frames :7 -o a.npz");
    succeed("build other.csv path.json --frames 7: -o b.npz");
    expect_failure("merge a.npz b.npz -o out.npz", 1, "differ in their lights");
}

TEST_F(Builds, StoreLightsThatDoNotMoveOnce) {
    folder.write("still.csv", "x,y,z,range,frame\n0,0,0,1,0\n0,0,0,1,1\n0,0,0,1,2\n");
    succeed("build still.csv camera.json -o out.npz");
    EXPECT_TRUE(ZipReader(folder / "out.npz").has("lights.npy"));
    EXPECT_EQ(CaptureReader(folder / "out.npz").cameras().size(), 3);
}

TEST_F(Builds, AKillWhileWritingLeavesTheOlderFileAndNothingElse) {
    write_path(20'000);
    folder.write("out.npz", "older");
    const auto names = folder.names();
    for (const int signal : {SIGKILL, SIGINT}) {
        Process build(std::format(
            "cd {} && exec env --default-signal {} build lights.csv path.json --backend cpu --grid 60x34x64 -o out.npz",
            shell_word(folder.path()), shell_word(program_path())));
        const auto has_written = [&] {
            std::error_code ignored;
            for (const auto& file :
                 std::filesystem::directory_iterator(std::format("/proc/{}/fd", build.id()), ignored)) {
                if (read_symlink(file, ignored).parent_path() == folder.path() &&
                    file_size(file, ignored) > 4'000'000 && !ignored)
                    return true;
            }
            return false;
        };
        ASSERT_TRUE(eventually(has_written));
        kill(build.id(), signal);
        ASSERT_TRUE(eventually([&] { return build.status().has_value(); }));
        EXPECT_EQ(build.status(), -1);
        EXPECT_EQ(read_file(folder / "out.npz"), "older");
        EXPECT_EQ(folder.names(), names);
    }
}

TEST_F(Builds, AFullDiskIsAnError) {
    ZipWriter zip("/dev/full");
    EXPECT_EQ(error_of([&] { zip.add(zip_member("a", std::string(1 << 20, 'a'))); }),
              "cannot write: No space left on device");
    EXPECT_EQ(error_of([] { ZipWriter("/dev/full").finish(); }), "cannot write: No space left on device");
}

TEST_F(Builds, AFlippedByteStopsEachCommandThatWouldPassItOn) {
    build_simple();
    std::string file = read_file(folder / "simple.npz");
    file[file.find("frame_00000/indices.npy") + 175] ^= 1;
    folder.write("flipped.npz", file);
    for (const char* command : {"verify flipped.npz", "inspect flipped.npz", "merge flipped.npz -o out.npz",
                                "export flipped.npz -o out.npz", "render flipped.npz --size 32x18 -o out.png"}) {
        expect_failure(command, 1, "flipped.npz: frame_00000/indices.npy: it is damaged");
    }
}

TEST_F(Builds, AreInspectedForOccupancyAndWhatACapLoses) {
    build_simple();
    const json facts = json::parse(succeed("inspect simple.npz --cap 1 --json"));
    EXPECT_EQ(facts["occupied_cells"], 4);
    EXPECT_EQ(facts["median_occupied_list"], 3);
    EXPECT_EQ(
        facts["histogram"],
        json::parse(
            R"([{"from": 0, "to": 0, "cells": 4}, {"from": 1, "to": 1, "cells": 0}, {"from": 2, "to": 3, "cells": 4}])"));
    EXPECT_EQ(facts["caps"], json::parse(R"([{"cap": 1, "cells_over": 4, "pairs_lost": 8}])"));
    EXPECT_THAT(succeed("inspect simple.npz --cap 1"), HasSubstr("66.67%"));
}

TEST_F(Builds, AreExportedWithAStrideThatDropsNothing) {
    build_simple();
    succeed("export simple.npz --stride 4 -o separate.npz");
    EXPECT_THAT(array_in("separate.npz", "counts"), testing::ElementsAre(3, 3, 3, 3, 0, 0, 0, 0));
    const auto slots = array_in("separate.npz", "slots");
    EXPECT_THAT(std::span(slots).subspan(4, 4), testing::ElementsAre(0, 1, 2, 0));
    succeed("export simple.npz --counts slot0 -o slot0.npz");
    const auto with_counts = array_in("slot0.npz", "slots");
    EXPECT_THAT(std::span(with_counts).subspan(12, 5), testing::ElementsAre(3, 0, 1, 2, 0));
    expect_failure("export simple.npz --counts slot0 --stride 3 -o out.npz", 1, "it needs --stride 4");
}

}  // namespace
}  // namespace froxel::test
