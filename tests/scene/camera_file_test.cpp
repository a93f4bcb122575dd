#include "scene/formats/camera_file.hpp"

#include "base/text/json.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;

std::string refusal(const std::string& members) {
    return error_of(
        [&] { parse_cameras(json::parse(R"({"position": [0, 2, 9], "target": [0, 0, 0])" + members + "}")); });
}

TEST(CameraFile, ReadsAPath) {
    const Folder folder;
    const auto cameras = read_cameras(folder.write("path.json",
                                                   "\ufeff"
                                                   R"([
        {"position": [0, 0, 9], "target": [0, 0, 0], "fov_y": 90, "near": 1, "far": 20},  // the start
        {"position": [3, 0, 0], "target": [0, 0, 0], "ortho_height": 4, "near": -5}])"));
    ASSERT_EQ(cameras.size(), 2);
    EXPECT_DOUBLE_EQ(cameras[0].lens.half_height, 1);
    EXPECT_EQ(cameras[0].far, 20);
    EXPECT_TRUE(cameras[1].lens.orthographic);
    EXPECT_EQ(cameras[1].forward(), glm::dvec3(-1, 0, 0));
    EXPECT_FALSE(cameras[1].far);
}

TEST(CameraFile, MistakesAreNamed) {
    EXPECT_THAT(refusal(R"(, "fov_y": 180)"), HasSubstr("fov_y"));
    EXPECT_THAT(refusal(R"(, "fov": 50)"), HasSubstr("'fov' is not read"));
    EXPECT_THAT(refusal(R"(, "near": 0)"), HasSubstr("near must be above 0"));
    EXPECT_THAT(refusal(R"(, "near": 5, "far": 2)"), HasSubstr("beyond near"));
    EXPECT_THAT(refusal(R"(, "near": "close")"), HasSubstr("'near' must be a number"));
    EXPECT_THAT(refusal(R"(, "up": [0, 2, 9])"), HasSubstr("line of sight"));
    EXPECT_THAT(refusal(R"(, "up": [0, 1])"), HasSubstr("3 numbers"));
    EXPECT_EQ(error_of([] { parse_cameras(json::parse(R"([{"position": [0, 0, 0]}])")); }),
              "camera 0: 'target' is missing");
    const Folder folder;
    EXPECT_THAT(error_of([&] { read_cameras(folder.write("cut.json", "{\n\"position\": [0,")); }),
                HasSubstr("cut.json: parse error at line 2"));
}

TEST(CameraFile, AnyCameraSurvivesBeingWritten) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const FroxelGrid grid = random_grid(random);
        const Camera read = parse_cameras(json::parse(format_camera(grid.camera(), grid.picture()).dump())).front();
        const ReferenceGrid before = reference_of(grid);
        const ReferenceGrid after(read, grid.picture(), grid.edges());
        const glm::dvec3 place(0.1, 0.8, read.far.value());
        EXPECT_LT(distance(before.to_world(before.point_at(place)), after.to_world(after.point_at(place))),
                  1e-8 * grid.device().reach)
            << seed;
    }
}

TEST(CameraFile, MayHaveTrailingCommasAndNumbersInQuotes) {
    const Folder folder;
    const Path path = folder.write("a.json", R"([{"position": ["1.5", 2, 9,], "target": [0, 0, 0], "note": ",]", // ,
                                                 "far": "20", /* } */ },])");
    std::vector<std::string> warnings;
    const Camera camera = read_cameras(path, {0, 1, 0}, &warnings).at(0);
    EXPECT_EQ(camera.position, glm::dvec3(1.5, 2, 9));
    EXPECT_EQ(camera.far, 20);
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("does not use: 'note'")));
}

}  // namespace
}  // namespace froxel::test
