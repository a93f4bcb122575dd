// Text clouds and light tables, which share one reader, and how a file's content tells them apart.
#include <algorithm>
#include <format>

#include "scene/formats/file_format.hpp"
#include "scene/formats/read_scene.hpp"
#include "scene/lights/light_table.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

using testing::ElementsAre;
using Places = std::vector<std::array<std::int64_t, 3>>;  // They are in thousandths, and sorted.

class Delimited : public testing::Test {
protected:
    Scene cloud(std::string_view text, const SceneOptions& options = {}) {
        return read_scene(folder.write("a.xyz", text), options);
    }
    std::string refusal(std::string_view text) {
        return error_of([&] { cloud(text); });
    }
    static void add(Places& places, const glm::dvec3& position) {
        const glm::i64vec3 place(round(1000.0 * position));
        places.push_back({place.x, place.y, place.z});
        std::ranges::sort(places);
    }
    Places points(std::string_view text) {
        Places places;
        const Scene scene = cloud(text);
        for (const CloudPoint& point : std::get<PointCloud>(scene.geometries.at(0)).points)
            add(places, scene.instances.at(0).world_from_mesh * glm::dvec4(point.position, 1));
        return places;
    }
    static Places lights(std::string_view text) {
        Places places;
        const LightTable table = parse_light_csv(text);
        for (const Light& light : *table.frames.front()) add(places, light.position);
        return places;
    }

    const Folder folder;
    const Places wanted{{1'500'165, 2'500'250, 3'500}, {1'501'500, 2'501'000, 4'250}};
};

TEST_F(Delimited, WhatALightTableUnderstandsACloudDoesToo) {
    for (const char* text :
         {"ID,E,N,H,range\n1,1500.165,2500.25,3.5,1\n2,1501.5,2501,4.25,1\n",
          "Id X[m] Y[m] Z[m] range\n1 1500.165 2500.25 3.5 1\n2 1501.5 2501 4.25 1\n",
          "Point ID  X (m) Y (m)\tZ (m) range\n1 1500.165 2500.25 3.5 1\n2\t1501.5  2501 4.25 1 \n",
          "Pt,Northing,Easting,Elevation,range,Code\n1,2500.25,1500.165,3.5,1,\"a, b\"\n2,2501,1501.5,4.25,1,\n",
          "range,z_m,y_m,x_m\n1,3.5,2500.25,1500.165\n1,4.25,2501,1501.5\n",
          "X,Y,Z,range\n\"1,500.165\",\"2,500.25\",3.5,1\n\"1,501.5\",\"2,501\",4.25,1\n",
          "X;Y;Z;range\n1.500,165;2.500,25;3,5;1\n1.501,5;2.501;4,25;1\n",
          "X\tY\tZ\trange\n1\u00a0500,165\t2 500,25\t3,5\t1\n1'501,5\t2 501\t4,25\t1\n",
          "//X,Y,Z,range\n1500.165 2500.25 3.5 1\n1501.5 2501 4.25 1\n",
          "name,x,y,z,range\n-,[m],[m],[m],m\na,1500.165,2500.25,3.5,1\nb,1501.5,2501,4.25,1\nTotal,3001,5001,7,2\n",
          "\"x\" \"y\" \"z\" \"range\"\n\"1\" 1500.165 2500.25 3.5 1\n\"2\" 1501.5 2501 4.25 1\n",
          "//X Y Z range\n2\n1500.165 2500.25 3.5 1\n1501.5 2501 4.25 1\n",
          "x,y,z,radius,range,dx\n1500.165,2500.25,3.5,0.1,1,NA\n1501.5,2501,4.25,0.1,1,NA\n",
          "x,y,z,range\n1500.165,2500.25,3.5,1\nx,y,z,range\n1501.5,2501,4.25,1\n"}) {
        EXPECT_EQ(points(text), wanted) << text;
        EXPECT_EQ(lights(text), wanted) << text;
    }
}

TEST_F(Delimited, APointsNumberOrNameIsNotItsX) {
    for (const char* text :
         {"7 1500.165 2500.25 3.5\n3 1501.5 2501 4.25\n", "A1,1500.165,2500.25,3.5,oak\nA2,1501.5,2501,4.25,elm\n",
          "Nr;Rechts;Hoch;Kote\n1;1500,165;2500,25;3,5\n2;1501,5;2501;4,25\n"}) {
        EXPECT_EQ(points(text), wanted) << text;
        EXPECT_THAT(cloud(text).warnings, testing::Contains(HasSubstr("columns 2 to 4 are taken"))) << text;
    }
    for (const char* text :
         {",0,1,2\n0,1500.165,2500.25,3.5\n1,1501.5,2501,4.25\n", "0,1,2\n1500.165,2500.25,3.5\n1501.5,2501,4.25\n",
          "1,1500.165,2500.25,3.5\n1,1501.5,2501,4.25\n", "1,1500.165,2500.25,3.5\nCP5,1501.5,2501,4.25\n",
          "0 7 1500.165 2500.25 3.5 9 9 9\n0 8 1501.5 2501 4.25 1 2 3\n"}) {
        EXPECT_EQ(points(text), wanted) << text;
    }
    EXPECT_THAT(cloud("1.5 2 3 9 200 100 50\n2 3 4 7 20 10 5\n").warnings,
                ElementsAre(HasSubstr("taken for the colour")));
    EXPECT_EQ(points("500000 4100000.5 0.5 7\n500001 4100000.5 0.25 9\n").front()[0], 500'000'000);
    EXPECT_EQ(points("1.001,500000.5,4100000.5,9\n").front()[0], 500'000'500);
    EXPECT_EQ(points("1 2.5 3.5 255 0 0\n2 3.5 4.5 0 9 0\n").front(), (std::array<std::int64_t, 3>{1000, 2500, 3500}));
}

TEST_F(Delimited, WhatCouldBeMisreadIsRefusedWithItsCause) {
    EXPECT_THAT(refusal("8.5417 47.3769 408.1\n8.5419 47.3772 418.1\n"), HasSubstr("in degrees"));
    EXPECT_EQ(cloud("8.5417 47.3769 408.1\n8.5419 47.3772 418.1\n", {.metres_per_unit = 1}).point_count(), 2);
    EXPECT_THAT(refusal("lat,lon,alt\n47.1,8.5,0\n"), HasSubstr("in degrees"));
    EXPECT_THAT(refusal("NCOLS 3\nNROWS 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n"),
                HasSubstr("ESRI height grid"));
    EXPECT_THAT(refusal("X,Y,Z\n1,500.165,2,500.336,3.5\n"), HasSubstr("row 2: it has 5 fields"));
    EXPECT_THAT(refusal("X,Y,Z\n\"1,500\",2.5,3\n"), HasSubstr("row 2: column 'X': '1,500' may be"));
    EXPECT_THAT(refusal("Scan Angle X Y Z\n9 1 2 3\n"), HasSubstr("several words"));
    EXPECT_THAT(refusal("1 2 x3\n4 5 6\n"), HasSubstr("row 1: column 'z' must be a number"));
    EXPECT_THAT(refusal("x (yd),y,z\n1,2,3\n"), HasSubstr("the unit must be"));
}

TEST_F(Delimited, DroppedPointsAndColumnsAreNamed) {
    EXPECT_THAT(cloud("x,y,z,time\n1,2,3,0\nNA,0,0,0\n4,,6,0\n1e12,0,0,0\n").warnings,
                ElementsAre(HasSubstr("columns: 'time'"), HasSubstr("leaving out 3 points")));
}

TEST_F(Delimited, UnitsInHeadingsAreConverted) {
    const Scene scene = cloud("x (ft),y (ft),z (m)\n1,2,0.6096\n");
    EXPECT_EQ(scene.metres_per_unit, 0.3048);
    EXPECT_NEAR(scene.bounds().low.z, 2, 1e-6);
    LightTable table = parse_light_csv("x (cm),y,z,range (m)\n100,200,300,4\n");
    EXPECT_TRUE(table.convert_to(0.001));
    EXPECT_EQ(table.frames[0]->at(0).position, glm::dvec3(1000, 2000, 3000));
    EXPECT_EQ(table.frames[0]->at(0).range, 4000);
    EXPECT_FALSE(parse_light_csv("x (ft),y,z,range\n1,2,3,4\n").convert_to(1200.0 / 3937));
}

TEST_F(Delimited, AFaultFarIntoALargeTableNamesItsRow) {
    std::string text = "x,y,z,note\n";
    for (int i = 0; i < 150'000; ++i) text += std::format("{},1.5,2,\"a\nb\"\n", i);
    EXPECT_EQ(cloud(text).point_count(), 150'000);
    EXPECT_THAT(refusal(text + "1,2,z,\n"), HasSubstr("row 150002: column 'z'"));
}

TEST_F(Delimited, AFilesKindFollowsFromItsContent) {
    const auto format = [&](const char* name, std::string_view text) { return format_of(folder.write(name, text)); };
    EXPECT_EQ(format("a.csv", "X,Y,Z,R,G,B\n1,2,3,4,5,6\n"), FileFormat::text_cloud);
    EXPECT_EQ(format("a.txt", "1 2 3 4 5 6\n"), FileFormat::text_cloud);
    EXPECT_EQ(format("a.csv", "x,y,z,intensity,ring,range\n1,2,3,4,5,6\n"), FileFormat::text_cloud);
    EXPECT_EQ(format("a.dat", "Lamps\nx y z radius\n1 2 3 4\n"), FileFormat::light_text);
    EXPECT_EQ(format("a.csv", "x,y,z,outer_angle\n1,2,3,4\n"), FileFormat::light_text);
    EXPECT_EQ(format("a.md", "Notes on the scan\n"), FileFormat::unknown);
    for (const std::string name : {"moving.glb", "moving.gltf", "quad.obj", "mesh-binary.ply", "bytes.laz",
                                   "lights.npy", "foreign.npz", "path.json", "setup.json"}) {
        const Path fixture = fixture_path("formats/" + name);
        EXPECT_EQ(format("download", read_file(fixture)), format_of(fixture)) << name;
    }
}

}  // namespace
}  // namespace froxel::test
