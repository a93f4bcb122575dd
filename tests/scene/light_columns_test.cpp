#include <format>

#include "scene/lights/light_table.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

TEST(LightColumns, MapAFrameDebuggersHeadings) {
    const ColumnMap columns = ColumnMap::parse(
        "x=pos[0], y=pos[1], z=pos[2], range=InvRadius:inverse, dy=dir.y, outer_angle=cosOuter:cos, "
        "inner_angle=inner:rad");
    const LightTable table = parse_light_csv(
        "Element, pos[0], pos[1], pos[2], invRadius, radius, dir.y, cosOuter, inner\n"
        "0, 1, 2, 3, 0.25, 99, -1, 0.5, 0.5\n1, 4, 5, 6, 0.5, 99, 0, -2, 0\n",
        columns);
    const Lights& lights = *table.frames.at(0);
    EXPECT_EQ(lights.at(0).position, glm::dvec3(1, 2, 3));
    EXPECT_EQ(lights.at(0).range, 4);
    EXPECT_FLOAT_EQ(lights.at(0).outer_degrees, 60);
    EXPECT_FLOAT_EQ(lights.at(0).inner_degrees, glm::degrees(0.5F));
    EXPECT_EQ(lights.at(1).type, LightType::point) << "its cone has no direction";
    EXPECT_THAT(error_of([&] { parse_light_csv("pos[0],pos[1],pos[2]\n1,2,3\n", columns); }), HasSubstr("'InvRadius'"));
}

TEST(LightColumns, MapRawRecords) {
    const std::string file = "head" + read_file(fixture_path("formats/lights.bin"));
    const auto read = [&](const std::string& more) {
        return *parse_light_records(file,
                                    ColumnMap::parse("x=0,y=4,z=8,range=0xc,dy=20,outer_angle=28:cos,stride=32" + more))
                    .frames.at(0);
    };
    const Lights lights = read(",start=4,intensity=15:u8");
    EXPECT_EQ(lights.at(1).position, glm::dvec3(4, 5, 6));
    EXPECT_EQ(lights.at(1).range, 7);
    EXPECT_EQ(lights.at(0).intensity_candela, 0x40);
    EXPECT_FLOAT_EQ(lights.at(0).outer_degrees, 60);
    EXPECT_EQ(read(",start=4,count=1").size(), 1);
    EXPECT_THAT(error_of([&] { read(""); }), HasSubstr("68 bytes of records are not whole records of 32 bytes"));
    EXPECT_THAT(error_of([&] { read(",start=4,count=3"); }), HasSubstr("not 3 records"));
    EXPECT_THAT(error_of([&] { read(",r=30"); }), HasSubstr("'r' at byte 30 does not fit"));
    EXPECT_THAT(error_of([&] { read(",r=16:cos"); }), HasSubstr("'cos' is not a type"));
}

TEST(LightCsv, ALargeTableKeepsItsOrderAndItsRowNumbers) {
    constexpr std::size_t count = 200'000;
    for (const char* note : {"plain", "\"two\nlines\""}) {
        std::string text = "note,x,y,z,range,frame\n";
        for (std::size_t i = 0; i < count; ++i) text += std::format("{},{},0,0,1,{}\n", note, i, i % 2);
        const LightTable table = parse_light_csv(text);
        ASSERT_EQ(table.frames.at(1)->size(), count / 2);
        for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(table.frames[i % 2]->at(i / 2).position.x, double(i));
        EXPECT_THAT(error_of([&] { parse_light_csv(text + "a,0,0,0,-1,0\n"); }),
                    HasSubstr("row 200002: column 'range'"));
    }
}

}  // namespace
}  // namespace froxel::test
