#include <format>

#include "scene/formats/images/write.hpp"
#include "scene/formats/read_scene.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\n";

double area_of(const Scene& scene) {
    double area = 0;
    scene.for_each_facet([&](const Instance& /*instance*/, const Facet& facet) { area += length(facet.area_normal); });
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
        EXPECT_EQ(scene.materials.at(std::get<Mesh>(scene.geometries.at(0)).material).textures.base_color.texture, 0)
            << path;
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

TEST(Obj, NamesWhatItLeavesOut) {
    const Folder folder;
    const auto warnings_of = [&](const std::string& text) { return read_scene(folder.write("a.obj", text)).warnings; };
    const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    EXPECT_THAT(warnings_of(vertices + "# note\no a\ng b\ns off\nf 1 2 3\n"), ElementsAre());
    EXPECT_THAT(warnings_of(vertices + "l 1 2\np 1\n"), ElementsAre(HasSubstr("1 lines")));
    EXPECT_THAT(
        warnings_of(vertices + "f 1/4 2/4 3/4\nf 1 2\np 1\ncall other.obj\n"),
        ElementsAre(HasSubstr("1 faces with fewer"), HasSubstr("statements: 'call', 'p'"), HasSubstr("of 3 corners")));
    EXPECT_THAT(warnings_of(std::string(triangle)), ElementsAre(HasSubstr("no library defines: 'paint'")));
}

TEST(Obj, HonoursOrNamesAMaterialsStatements) {
    const Folder folder;
    copy(fixture_path("formats/pixel.png"), folder / "normal.png");
    write_png(folder / "height.png", {1, 1}, std::array{0xff808080U});
    const auto read = [&](const std::string& statements) {
        folder.write("a.mtl", "newmtl paint\n" + statements);
        return read_scene(folder.write("a.obj", std::format("mtllib a.mtl\n{}", triangle)));
    };
    const Scene coated = read("Ka 1 1 1\nillum 2\nTf 1 1 1\nNi 1.25\nPc 0.5\nPcr 0.125\nbump -bm 0.5 normal.png\n");
    const Material& material = coated.materials.at(0);
    EXPECT_EQ(glm::vec3(material.inputs.specular_ior, material.inputs.coat_weight, material.inputs.coat_roughness),
              glm::vec3(1.25, 0.5, 0.125));
    const gpu::TextureUse& normal = material.textures.geometry_normal;
    EXPECT_EQ(normal.from_texel * glm::vec4(1, 0.5, 1, 1) + normal.offset, glm::vec3(0.5, 0, 1));
    EXPECT_THAT(coated.warnings, ElementsAre());
    EXPECT_THAT(read("map_Ks a.png\ndisp b.png\ndecal c.png\nTf 1 0 0\nbump -mm 0 2 height.png\n").warnings,
                ElementsAre(HasSubstr("heights and not normals: 'paint'"), HasSubstr("options of its textures: -mm"),
                            HasSubstr("'Tf', 'decal', 'disp', 'map_Ks'")));
}

TEST(Obj, AnotherEncodingIsNamedWhereItMatters) {
    const Folder folder;
    folder.write("a.mtl", "# \xa9 2004\nnewmtl paint\nmap_Kd b\xe4r.png\n");
    const Scene scene = read_scene(folder.write("a.obj", "# \xa9\nmtllib a.mtl\n" + std::string(triangle)));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("its name is not UTF-8")));
    EXPECT_THAT(error_of([&] { read_scene(folder.write("a.obj", "v 0 0 0\nv 1 \x96 0\n")); }),
                HasSubstr("a.obj: line 2: this is not UTF-8"));
}

}  // namespace
}  // namespace froxel::test
