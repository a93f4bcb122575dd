#include "scene/lights/light_table.hpp"

#include "base/npy.hpp"
#include "tests/support/files.hpp"
#include "tests/support/lists.hpp"

namespace froxel::test {
namespace {

Lights lights_of(std::string_view text) { return *parse_light_csv(text).frames.front(); }

std::string refusal(std::string_view text) {
    return error_of([&] { parse_light_csv(text); });
}

TEST(LightCsv, AnyLightMayCastAShadowUnlessAColumnMarksThem) {
    EXPECT_TRUE(lights_of("x,y,z,range\n0,0,0,1\n").front().shadow);
    EXPECT_FALSE(lights_of("x,y,z,range,shadow\n0,0,0,1,\n").front().shadow);
}

TEST(LightCsv, ReadsEveryColumn) {
    const Lights lights = lights_of(
        "x,y,z,range,r,g,b,intensity,type,dx,dy,dz,inner_angle,outer_angle,width,height,ux,uy,uz,shadow\n"
        "1,5648349.1,3,4,0.5,0.25,0,7,,,,,,,,,,,,1\n"
        "0,0,0,inf,,,,,,0,-2,0,10,120,,,,,,\n"
        "0,0,0,2,,,,,rect,1,0,0,,,3,4,0,1,0,0\n");
    ASSERT_EQ(lights.size(), 3);
    EXPECT_EQ(lights[0], (Light{.position = {1, 5648349.1, 3},
                                .range = 4,
                                .color = {0.5, 0.25, 0},
                                .intensity_candela = 7,
                                .shadow = true}));
    EXPECT_EQ(lights[1], (Light{.range = HUGE_VAL,
                                .direction = {0, -2, 0},
                                .inner_degrees = 10,
                                .outer_degrees = 120,
                                .type = LightType::spot,
                                .shadow = false}));
    EXPECT_EQ(lights[2], (Light{.range = 2,
                                .direction = {1, 0, 0},
                                .size = {3, 4},
                                .up = {0, 1, 0},
                                .type = LightType::rect,
                                .shadow = false}));
}

TEST(LightCsv, AsPeopleSaveIt) {
    const Lights clean{point_light({1.5, -2, 3}, 4.25), point_light({0, 1, 2}, 3)};
    for (const char* text :
         {"x,y,z,range\n1.5,-2,3,4.25\n0,1,2,3", "\ufeffx,y,z,range\r\n1.5,-2,3,4.25\r\n0,1,2,3\r\n\r\n",
          "x,y,z,range\r1.5,-2,3,4.25\r0,1,2,3\r", "X;Y;Z;Radius\n1,5;-2;3;4,25\n;;;\n0;1;2;3\n",
          "sep=;\nx;y;z;range\n1.5;-2;3;4.25\n0;1;2;3\n", "x\ty\tz\trange\n1,5\t\u22122\t+3\t4,25\n0\t1\t2\t3\n",
          "\"x\",\"y\",\"z\",\"range\"\n\"1,5\",\"-2\",\"3\",\"4,25\"\n\"0\",\"1\",\"2\",\"3\"\n",
          "Lamps\n\nname, Range (m), z, y, x\n\"Hall, \"\"big\"\"\nlamp\", 4.25, 3, -2, 1.5\n#2, 3, 2, 1, 0\n",
          "# x y z range\n1.5e0  -2 3 4.25\n# a remark\n0 1 2 3 \n", ",x,y,z,range,\n0,1.5,-2,3,4.25,\n1,0,1,2,3,\n",
          "x,y,z,range,dx,dy,dz,outer_angle\n1.5,-2,3,4.25\n0,1,2,3,,,,\n"}) {
        EXPECT_EQ(lights_of(text), clean) << text;
    }
}

TEST(LightCsv, BadValuesNameTheirRowAndColumn) {
    const std::string start = "x,y,z,range,dx,dy,dz,outer_angle\n0,0,0,1\n";
    EXPECT_EQ(refusal(start + "0,nan,0,1\n"), "row 3: column 'y' is NaN");
    EXPECT_EQ(refusal(start + "0,0,0,-1\n"), "row 3: column 'range' must not be negative, but is -1");
    EXPECT_EQ(refusal(start + "0,0,0,1,,,,30\n"), "row 3: columns 'dx', 'dy' and 'dz' must give a spot its direction");
    EXPECT_EQ(refusal(start + "0,0,0,1,0,0,1,181\n"), "row 3: column 'outer_angle' must be from 0 to 180, but is 181");
    EXPECT_EQ(refusal(start + "0,0,three,1\n"), "row 3: column 'z' must be a number, but is 'three'");
    EXPECT_EQ(refusal(start + "0,0,,1\n"), "row 3: column 'z' is empty");
    EXPECT_THAT(refusal(start + "0,0,0\n"), HasSubstr("row 3: it has 3 fields"));
    EXPECT_THAT(refusal("x,y,z,range\n1,5,2,3,4\n"), HasSubstr("row 2: it has 5 fields"));
    EXPECT_THAT(refusal(start + "\"0,0,0,1\n0,0,0,1\n"), HasSubstr("never closed"));
}

TEST(LightCsv, BadHeadersAreNamed) {
    EXPECT_THAT(refusal(""), HasSubstr("no header row"));
    EXPECT_THAT(refusal("1,2,3,4\n"), HasSubstr("no header row"));
    EXPECT_EQ(refusal("x,y,z\n1,2,3\n"), "row 1: column 'range' is missing from the header");
    EXPECT_EQ(refusal("x,y,z,range,Range\n"), "row 1: column 'range' appears twice");
    EXPECT_THAT(refusal("x,y,z,range,intensity (lm)\n"), HasSubstr("intensity (lm)"));
    EXPECT_THAT(refusal(std::string_view("x\0,\0y\0", 6)), HasSubstr("UTF-8"));
    EXPECT_THAT(parse_light_csv("x,y,z,range,intensty\n").warnings, testing::ElementsAre(HasSubstr("'intensty'")));
}

TEST(LightCsv, AmbiguousNumbersAreNotGuessed) {
    EXPECT_THAT(refusal("x,y,z,range\n\"1,234\",0,0,1\n"), HasSubstr("row 2: column 'x': '1,234' may be"));
    EXPECT_THAT(refusal("x;y;z;range\n1;2;3;800\n1;2;3;1.200\n"), HasSubstr("'1.200' may group thousands"));
    EXPECT_EQ(lights_of("x;y;z;range\n1.125;2;3;8\n").front().position.x, 1.125);
    EXPECT_THAT(refusal("x;y;z;range\n1.234;0;0;1,5\n"), HasSubstr("'1.234' may group thousands"));
    EXPECT_THAT(refusal("x;y;z;range\n1.23.4,5;0;0;1\n"), HasSubstr("must be a number"));
    EXPECT_THAT(refusal("x;y;z;range\n1.234,5;2.345;0.5;1\n"), HasSubstr("'2.345' may group thousands"));
}

TEST(LightCsv, FramesMayComeInAnyOrderOrBeEmpty) {
    const LightTable table = parse_light_csv("frame,x,y,z,range\n2,1,0,0,1\n0,2,0,0,1\n2,3,0,0,1\n");
    ASSERT_EQ(table.frames.size(), 3);
    EXPECT_TRUE(table.frames[1]->empty());
    EXPECT_EQ(*table.frames[2], (Lights{point_light({1, 0, 0}, 1), point_light({3, 0, 0}, 1)}));
    EXPECT_THAT(refusal("frame,x,y,z,range\n0.5,0,0,0,1\n"), HasSubstr("whole number"));
    EXPECT_THAT(refusal("frame,x,y,z,range\n1e9,0,0,0,1\n"), HasSubstr("column 'frame'"));
}

TEST(LightNpy, RoundTrips) {
    const Lights lights{
        point_light({1e7 + 0.1, 2, 3}, HUGE_VAL),
        spot_light({0, 1, 0}, 2, {1, 2, 3}, 33),
        {.range = 1, .direction = {0, 1, 0}, .size = {1, 2}, .up = {1, 0, 0}, .type = LightType::rect, .shadow = true}};
    EXPECT_EQ(*parse_light_npy(format_light_npy(lights)).frames.front(), lights);
}

TEST(LightNpy, PlainArraysInEitherOrder) {
    const std::array<float, 8> values{1, 2, 3, 4, 5, 6, 7, 8};
    std::string file = npy_header("'<f4'", std::array<std::size_t, 2>{2, 4})
                           .append(reinterpret_cast<const char*>(values.data()), sizeof(values));
    EXPECT_EQ(parse_light_npy(file).frames.front()->back(), point_light({5, 6, 7}, 8));
    EXPECT_THAT(error_of([&] { parse_light_npy(file.substr(0, file.size() - 1)); }), HasSubstr("cut short"));
    file.replace(file.find("False"), 5, "True ");
    EXPECT_EQ(parse_light_npy(file).frames.front()->back(), point_light({2, 4, 6}, 8));
    EXPECT_THAT(error_of([] { parse_light_npy(npy_header("'<f4'", std::array<std::size_t, 2>{0, 3})); }),
                HasSubstr("N x 4"));
}

}  // namespace
}  // namespace froxel::test
