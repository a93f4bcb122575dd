#include <format>

#include "scene/read_scene.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\n";

double area_of(const Scene& scene) {
    double area = 0;
    scene.for_each_facet([&](const Instance& /*instance*/, const auto& /*corners*/, const glm::dvec3& area_normal) {
        area += length(area_normal);
    });
    return area;
}

TEST(Obj, CoversAConcaveFaceOnce) {
    const Folder folder;
    EXPECT_EQ(area_of(read_scene(folder.write("a.obj", "v 0 4 0\nv 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nf 1 2 3 4 5\n"))),
              10);
}

TEST(Obj, CountsBackAcrossThePiecesOfALargeFile) {
    const Folder folder;
    std::string text;
    constexpr int count = 40'000;
    for (int i = 0; i < count; ++i)
        text += std::format("v {0} 5648349 0\nv {0} 5648349.25 0\nv {0} 5648349 2\nf -3 -2 -1\n", i);
    const Scene scene = read_scene(folder.write("a.obj", text));
    EXPECT_EQ(scene.triangle_count(), count);
    EXPECT_EQ(area_of(scene), count / 4);
}

TEST(Obj, FindsTexturesHoweverTheirPathsAreWritten) {
    const Folder folder;
    create_directory(folder / "My Maps");
    copy(fixture_path("formats/pixel.png"), folder / "My Maps/base color.png");
    folder.write("a.obj", std::format("mtllib my paints.mtl\n{}", triangle));
    for (const char* path :
         {"My Maps/base color.png", R"("My Maps/base color.png")", R"(My Maps\base color.png)",
          R"(.\my maps\Base Color.PNG)", R"(C:\scans\My Maps\base color.png)", "-s 1 1 1 My Maps/base color.png"}) {
        folder.write("my paints.mtl", std::format("newmtl paint\r\nmap_Kd {}\r\n", path));
        const Scene scene = read_scene(folder / "a.obj");
        EXPECT_THAT(scene.warnings, ElementsAre()) << path;
        EXPECT_EQ(scene.materials.at(scene.meshes.at(0).material).textures.base_color.texture, 0) << path;
    }
}

TEST(Obj, OpensWithoutAMissingTextureAndNamesIt) {
    const Folder folder;
    folder.write("a.mtl", "newmtl paint\nmap_Kd gone.jpg\n");
    const Scene scene = read_scene(folder.write("a.obj", std::format("mtllib a.mtl\n{}", triangle)));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("gone.jpg")));
    EXPECT_EQ(scene.triangle_count(), 1);
}

TEST(Obj, AnErrorNamesItsLine) {
    const Folder folder;
    EXPECT_THAT(error_of([&] { read_scene(folder.write("a.obj", "v 0 0 0\nv 1 zero 0\n")); }),
                HasSubstr("a.obj: line 2: 'zero' is not a number"));
}

}  // namespace
}  // namespace froxel::test
