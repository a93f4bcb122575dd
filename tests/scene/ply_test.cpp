#include <algorithm>
#include <format>

#include "scene/formats/read_scene.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;

class Ply : public testing::Test {
protected:
    Scene read(const std::string& bytes) { return read_scene(folder.write("scan.ply", bytes)); }

    const Folder folder;
};

constexpr std::string_view xyz = "property float x\nproperty float y\nproperty float z\n";

template <class... Numbers>
std::string binary(bool is_big_endian, Numbers... numbers) {
    const auto bytes_of = [&](auto number) {
        auto bytes = std::bit_cast<std::array<char, sizeof(number)>>(number);
        if (is_big_endian) std::ranges::reverse(bytes);
        return std::string(bytes.begin(), bytes.end());
    };
    return (bytes_of(numbers) + ...);
}

TEST_F(Ply, ColoursOfAnyTypeAreTheSameAndNoFacesMakeACloud) {
    for (const auto& [type, values] :
         {std::pair{"uchar", "255 51 0"}, {"ushort", "65535 13107 0"}, {"float", "1 0.2 0"}, {"float", "255 51 0"}}) {
        const Scene scene = read(std::format(
            "ply\nformat ascii 1.0\nelement vertex 1\n{0}property {1} red\nproperty {1} green\nproperty {1} blue\n"
            "element face 0\nproperty list uchar int vertex_indices\nend_header\n1 2 3 {2}\n",
            xyz, type, values));
        ASSERT_EQ(scene.point_count(), 1) << type;
        EXPECT_EQ(std::get<PointCloud>(scene.geometries[0]).points[0].color, 0x0033ffU) << type;
    }
}

TEST_F(Ply, LineEndsByteOrderAndExtraElementsLeaveTheSameMesh) {
    for (const bool is_big : {false, true}) {
        for (const std::string end : {"\n", "\r\n"}) {
            std::string file;
            for (const std::string line :
                 {"ply", is_big ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0",
                  "element camera 1", "property list uchar short notes", "element vertex 3", "property double x",
                  "property uchar flags", "property float y", "property float z", "element face 1",
                  "property list uchar uint vertex_index", "property float quality", "element edge 1",
                  "property int vertex1", "end_header"}) {
                file += line + end;
            }
            file += binary(is_big, '\1', short{10}, 0.0, '\n', 0.F, 0.F, 1.0, '\r', 0.F, 0.F, 0.0, ' ', 2.F, 0.F, '\3',
                           0, 1, 2, 0.5F, 7);
            const Mesh mesh = std::get<Mesh>(read(file).geometries.at(0));
            EXPECT_THAT(mesh.positions, ElementsAre(glm::vec3(0), glm::vec3(1, 0, 0), glm::vec3(0, 2, 0)));
            EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2));
        }
    }
}

TEST_F(Ply, TakesATextureWithCoordinatesOnItsFaces) {
    const Scene scene = read_scene(fixture_path("formats/mesh-ascii.ply"));
    EXPECT_EQ(scene.triangle_count(), 2);
    EXPECT_THAT(scene.images.at(0).rgba, ElementsAre(0x20, 0x80, 0xff, 0xff));
    const Mesh& mesh = std::get<Mesh>(scene.geometries.at(0));
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::vec2 position = scene.instances.at(0).world_from_mesh * glm::dvec4(mesh.positions[i], 1);
        EXPECT_EQ(mesh.uvs[0].at(i), glm::vec2(position.x, 1 - position.y));
    }
}

TEST_F(Ply, SplatsAreColouredOrientedPointsAndSaySo) {
    const Scene scene = read_scene(fixture_path("formats/splats.ply"));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("Gaussian splats")));
    const CloudPoint& point = std::get<PointCloud>(scene.geometries.at(0)).points.at(0);
    EXPECT_EQ(point.color, 0x0080ffU);
    EXPECT_NEAR(std::abs(gpu::disc_normal(point.disc).x), 1, 1e-3)
        << "its thinnest axis, not the plane that it lies in";
}

TEST_F(Ply, AStrayIndexIsNamed) {
    const std::string file = std::format(
        "ply\nformat ascii 1.0\nelement vertex 1\n{}element face 1\nproperty list uchar int vertex_indices\n"
        "end_header\n0 0 0\n3 0 0 5\n",
        xyz);
    EXPECT_THAT(error_of([&] { read(file); }), HasSubstr("a face names vertex 5, but there are 1"));
}

TEST_F(Ply, NamesThePropertiesAndElementsThatItLeavesOut) {
    const auto warnings_with = [&](int alpha) {
        return read(std::format(
                        "ply\nformat ascii 1.0\nelement vertex 3\n{}property float quality\nproperty uchar alpha\n"
                        "element face 1\nproperty list uchar int vertex_indices\nproperty int flags\n"
                        "element edge 1\nproperty int vertex1\nelement camera 0\nend_header\n"
                        "0 0 0 1 255\n1 0 0 1 255\n0 1 0 1 {}\n3 0 1 2 0\n0\n",
                        xyz, alpha))
            .warnings;
    };
    using testing::EndsWith;
    EXPECT_THAT(warnings_with(255), ElementsAre(EndsWith("of 'vertex': 'quality'"), EndsWith("of 'face': 'flags'"),
                                                EndsWith("elements: 'edge'")));
    EXPECT_THAT(warnings_with(9).at(0), EndsWith("'alpha', 'quality'"));
}

}  // namespace
}  // namespace froxel::test
