#include "scene/captures/capture.hpp"

#include "bench/workloads.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

class Capture : public testing::Test {
protected:
    void write(bool finishes) const {
        CaptureWriter writer(
            path, {.picture = grid.picture(), .method = "froxel", .scene_files = {"a\"b.glb"}, .first_frame = 7});
        writer.add(writer.pack(0, grid.camera(), grid, lights, lists));
        if (finishes) writer.finish();
    }

    const Folder folder;
    const Path path = folder / "out.npz";
    const FroxelGrid grid = grid_of(workload_camera(), "8x4x6");
    const Lights lights = make_workload({.family = "spots", .count = 50});
    const LightLists lists = bin(*make_cpu_binner(), grid, lights);
};

TEST_F(Capture, RoundTrips) {
    write(true);
    CaptureReader reader(path);
    EXPECT_EQ(reader.info().first_frame, 7);
    EXPECT_EQ(reader.info().scene_files.at(0), "a\"b.glb");
    EXPECT_EQ(*reader.lights(0), lights);
    const CapturedFrame frame = reader.frame(0, lights.size());
    EXPECT_TRUE(frame.lists == lists);
    EXPECT_EQ(frame.edges.depths, grid.edges().depths);
}

TEST_F(Capture, UnfinishedLeavesTheOlderFileAlone) {
    folder.write("out.npz", "older");
    write(false);
    EXPECT_EQ(read_file(path), "older");
    EXPECT_THAT(folder.names(), testing::ElementsAre("out.npz"));
}

TEST_F(Capture, DamageIsNamed) {
    write(true);
    std::string file = read_file(path);
    EXPECT_THAT(error_of([&] { CaptureReader(folder.write("cut.npz", file.substr(0, file.size() / 2))); }),
                HasSubstr("cut.npz: not a zip"));
    EXPECT_THAT(error_of([&] { CaptureReader(path).frame(0, 3); }), HasSubstr("indices.npy: it names light"));
    file[file.find("frame_00007/indices.npy") + 400] ^= 1;
    EXPECT_THAT(error_of([&] { CaptureReader(folder.write("flipped.npz", file)).frame(0, 50); }),
                HasSubstr("frame_00007/indices.npy: it is damaged"));
}

TEST_F(Capture, OtherCompressionThanNumPysIsRefused) {
    write(true);
    std::string file = read_file(path);
    file[file.rfind("PK\1\2") + 10] = 14;  // The directory says that the manifest is in LZMA.
    EXPECT_THAT(error_of([&] { CaptureReader(folder.write("lzma.npz", file)); }),
                HasSubstr("neither stored nor deflated"));
}

TEST_F(Capture, NewerFormatIsRefused) {
    ZipWriter zip(path);
    zip.add(zip_member("manifest.json", R"({"version": 3})"));
    zip.finish();
    EXPECT_THAT(error_of([&] { CaptureReader{path}; }), HasSubstr("format version 3"));
}

// The fixture must never be written again: it stands for the captures that users have stored.
TEST(CaptureFixture, VersionOneOpensWhole) {
    CaptureReader reader(fixture_path("version-1.npz"));
    ASSERT_EQ(reader.cameras().size(), 2);
    EXPECT_EQ(reader.info().picture, glm::ivec2(320, 180));
    EXPECT_EQ(reader.info().aabbs, AabbFrame::world);
    EXPECT_TRUE(reader.cameras()[1].lens.orthographic);
    EXPECT_EQ(reader.lights(1)->at(0).position, glm::dvec3(0.5, 1, -4));
    for (std::size_t frame = 0; frame < 2; ++frame) {
        const auto lights = reader.lights(frame);
        ASSERT_EQ(lights->size(), 3);
        EXPECT_EQ(lights->at(1).outer_degrees, 35);
        EXPECT_EQ(lights->at(2).size, glm::vec2(2, 1));
        const auto [edges, lists] = reader.frame(frame, lights->size());
        const ListReport report = check_lists({reader.cameras()[frame], reader.info().picture, edges}, *lights, lists);
        EXPECT_TRUE(report.is_correct());
        EXPECT_GT(report.touching, 10);
    }
}

}  // namespace
}  // namespace froxel::test
