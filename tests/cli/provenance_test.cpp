// What captures, setups and benchmark results say of their inputs, and what is done with it.
#include <format>

#include "base/text/json.hpp"
#include "scene/captures/capture.hpp"
#include "setup/loading.hpp"
#include "setup/setup_file.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/las.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* one_triangle = "mtllib room.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr const char* two_triangles = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n";

class Provenance : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        create_directories(folder / "site/out");
        folder.write("site/room.obj", one_triangle);
        folder.write("site/room.mtl", "newmtl a\nKd 1 0 0\n");
        folder.write("room.obj", two_triangles);
        write_path("path.json", 9);
    }

    void write_path(const Path& name, int distance) const {
        json path;
        for (int i = 0; i < 4; ++i) path.push_back({{"position", {i, 4, distance}}, {"target", {0, 0, 0}}});
        folder.write(name, path.dump());
    }

    static Inputs opened(std::vector<Path> paths, Settings* kept = nullptr) {
        Settings settings{.input = {.paths = std::move(paths)}};
        expand_setups(settings);
        if (kept != nullptr) *kept = settings;
        return load_inputs(settings.input, Purpose::picture);
    }

    [[nodiscard]] std::string manifest_of(const Path& name) const {
        return ZipReader(folder / name).read("manifest.json");
    }
};

TEST_F(Provenance, ShardsOfDifferentBuildsAreNotMerged) {
    write_path("other.json", 8);
    for (const char* name : {"moving.csv", "moved.csv"})
        folder.write(name, std::format("frame,x,y,z,range\n0,0,0,0,1\n3,{},0,0,1\n", std::strlen(name)));
    succeed("build site/room.obj moving.csv path.json --grid 4x4x4 --frames :2 -o a.npz");
    const auto merge_with = [&](const std::string& inputs) {
        succeed("build " + inputs + " --frames 2: -o b.npz");
        return run("merge a.npz b.npz -o site/out/whole.npz").err;
    };
    EXPECT_THAT(merge_with("site/room.obj moving.csv path.json --grid 4x4x5"), HasSubstr("differ in their grid"));
    EXPECT_THAT(merge_with("site/room.obj moving.csv other.json --grid 4x4x4"),
                HasSubstr("differ in their camera path"));
    EXPECT_THAT(merge_with("site/room.obj moved.csv path.json --grid 4x4x4"), HasSubstr("differ in their lights"));
    EXPECT_THAT(merge_with("room.obj moving.csv path.json --grid 4x4x4"), HasSubstr("differ in their scene"));
    EXPECT_FALSE(exists(folder / "site/out/whole.npz"));
    EXPECT_EQ(merge_with("./site/out/../room.obj ./moving.csv path.json --grid 4x4x4"), "");
    EXPECT_THAT(CaptureReader(folder / "site/out/whole.npz").info().scene_files, ElementsAre("../room.obj"));
    EXPECT_EQ(merge_with("site/out/whole.npz --grid 4x4x4"), "");
}

TEST_F(Provenance, ACaptureFindsItsSceneFromItsRealFolderAndNoticesAChange) {
    succeed("build site/room.obj lights.csv camera.json -o site/out/a.npz");
    succeed("build site/out/a.npz --grid 2x2x2 -o site/again.npz");
    rename(folder / "site", folder / "moved");
    create_symlink(Path("moved/out/a.npz"), folder / "link.npz");
    for (const char* name : {"moved/out/a.npz", "moved/again.npz", "link.npz"}) {
        const Inputs inputs = opened({folder / name});
        EXPECT_EQ(inputs.scene.triangle_count(), 1) << name;
        EXPECT_THAT(inputs.scene.warnings, IsEmpty()) << name;
    }
    EXPECT_THAT(opened({folder / "link.npz", folder / "room.obj"}).scene.warnings,
                ElementsAre(HasSubstr("has changed")));
    folder.write("moved/room.mtl", "newmtl a\nKd 0 1 0\n");
    EXPECT_THAT(opened({folder / "moved/again.npz"}).scene.warnings, ElementsAre(HasSubstr("'room.mtl' is different")));
}

TEST_F(Provenance, ATileThatHasMovedTakesItsOwnPlace) {
    folder.write("feet.las", LasFile::tile({1000, 0, 0}, {{3076, 9002}}).bytes());
    folder.write("metres.las", LasFile::tile({304.8, 0, 0}, {{3076, 9001}}).bytes());
    succeed("build feet.las metres.las lights.csv -o a.npz");
    rename(folder / "feet.las", folder / "site/feet.las");
    EXPECT_NEAR(opened({folder / "a.npz"}).scene.bounds().low.x, 1000, 1e-3);
    const Inputs inputs = opened({folder / "a.npz", folder / "site/feet.las"});
    EXPECT_EQ(inputs.scene.point_count(), 200);
    EXPECT_THAT(inputs.scene.warnings, ElementsAre(HasSubstr("metres.las: it is scaled")));
}

TEST_F(Provenance, ASetupThroughALinkOpensItsOwnSceneOnce) {
    Settings settings;
    const Inputs inputs = opened({folder / "site/room.obj"}, &settings);
    write_setup(folder / "site/s.json", settings, {64, 48}, inputs.scene_fingerprints());
    create_symlink(Path("site/s.json"), folder / "link.json");
    EXPECT_EQ(opened({folder / "link.json"}).scene.triangle_count(), 1);
    EXPECT_EQ(opened({folder / "site/room.obj", folder / "link.json"}).scene.triangle_count(), 1);
    folder.write("site/room.obj", two_triangles);
    EXPECT_THAT(opened({folder / "link.json"}).scene.warnings,
                ElementsAre(HasSubstr("link.json: the scene has changed")));
}

TEST_F(Provenance, NoSharedFileHoldsTheUsersFolders) {
    const std::string scene = shell_word(folder / "site/room.obj");
    succeed("build " + scene + " lights.csv -o site/out/a.npz");
    succeed(
        std::format("bench {} --camera {} --quick --backend cpu --method froxel --no-shading --samples 1 -o site/out",
                    shell_word(folder / "lights.csv"), shell_word(folder / "camera.json")));
    for (const std::string& text : {manifest_of("site/out/a.npz"), read_file(folder / "site/out/bench.json")})
        EXPECT_THAT(text, testing::Not(HasSubstr(folder.path().filename().string())));
    succeed("bench --rerun out/bench.json", "cd site &&");

    const std::string at_home = "HOME=" + shell_word(folder / "site");
    succeed("build " + scene + " lights.csv -o away.npz", at_home);
    EXPECT_THAT(CaptureReader(folder / "away.npz").info().scene_files, ElementsAre("~/room.obj"));
    EXPECT_EQ(run("build away.npz --lights 5 -o scattered.npz", at_home).err, "");
}

TEST_F(Provenance, ACaptureKeepsItsSetupsLookAndDoesNotDoubleItsLamps) {
    folder.write("s.json",
                 R"({"format": "froxel-setup", "files": ["site/room.obj", "lights.csv"], "options": {"sun": "10,20,5"},
        "lights": ["x,y,z,range", "0,1,0,2"], "camera": {"position": [0, 0, 5], "target": [0, 0, 0]},
        "materials": [{"index": 0, "inputs": {"base_color": [0, 0, 1]}}]})");
    succeed("build s.json path.json -o a.npz");
    for (const auto& paths : {std::vector{folder / "a.npz"},
                              {folder / "a.npz", folder / "s.json"},
                              {folder / "s.json", folder / "a.npz"}}) {
        Settings settings;
        const Inputs inputs = opened(paths, &settings);
        EXPECT_EQ(settings.look.sun.value().lux, 5);
        EXPECT_EQ(inputs.scene.materials.at(0).inputs.base_color, glm::vec3(0, 0, 1));
        EXPECT_EQ(inputs.frames.end, 4);
        EXPECT_EQ(inputs.shot_at(3).lights->size(), 4);
        EXPECT_THAT(inputs.scene.warnings, IsEmpty());
    }
}

// These fixtures must never be written again: they stand for the files that users have stored. Each shows a scan in
// feet and a glTF model together, which version 1 left in their own coordinates.
TEST_F(Provenance, FilesOfEveryVersionOpenWhole) {
    for (const int version : {1, 2}) {
        for (const char* extension : {"npz", "json"}) {
            const std::string name = std::format("stored/version-{}.{}", version, extension);
            SCOPED_TRACE(name);
            Settings settings;
            const Inputs inputs = opened({fixture_path(name)}, &settings);
            EXPECT_EQ(inputs.scene.triangle_count(), 1);
            EXPECT_EQ(inputs.scene.point_count(), 4);
            EXPECT_EQ(inputs.up, glm::dvec3(0, 0, 1));
            EXPECT_EQ(inputs.metres_per_unit, 0.3048);
            EXPECT_NEAR(inputs.scene.bounds().high.z, version == 1 ? 0 : 2 / 0.3048, 1e-6);
            const Shot shot = inputs.shot_at(0);
            EXPECT_EQ(shot.lights->at(0).position, glm::dvec3(1, 1, 2));
            EXPECT_LT(distance(shot.camera.position, glm::dvec3(0, -9, 4)), 1e-9);
            EXPECT_EQ(settings.look.sun.has_value(), name != "stored/version-1.npz");
            EXPECT_THAT(inputs.scene.warnings, testing::Each(HasSubstr("turned upright")));
        }
    }
    const std::string old = shell_word(fixture_path("stored/version-1.npz"));
    succeed("merge " + old + " -o migrated.npz");
    EXPECT_EQ(opened({folder / "migrated.npz"}).scene.bounds().high.z, 0);
    EXPECT_THAT(succeed("verify migrated.npz"), HasSubstr("missed 0"));
}

}  // namespace
}  // namespace froxel::test
