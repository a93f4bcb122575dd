// LAS, LAZ, XYZ and PTS, and what is done to every cloud.
#include "scene/formats/scans/cloud.hpp"

#include <set>

#include "base/random.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

// Positions in hundredths, and colours.
std::set<std::array<std::int64_t, 4>> points_of(const Scene& scene) {
    std::set<std::array<std::int64_t, 4>> points;
    for (const CloudPoint& point : std::get<PointCloud>(scene.geometries.at(0)).points) {
        const glm::i64vec4 place(round(100.0 * scene.instances.at(0).world_from_mesh * glm::dvec4(point.position, 1)));
        points.insert({place.x, place.y, place.z, point.color});
    }
    return points;
}

Scene fixture(const std::string& name, const SceneOptions& options = {}) {
    return read_scene(fixture_path("formats/" + name), options);
}

std::size_t color_count(const Scene& scene) {
    std::set<std::uint32_t> colors;
    for (const CloudPoint& point : std::get<PointCloud>(scene.geometries.at(0)).points) colors.insert(point.color);
    return colors.size();
}

TEST(Clouds, EveryFormatKeepsGeoreferencedPointsAndTheirColours) {
    std::set<std::array<std::int64_t, 4>> wanted;
    for (std::int64_t i = 0; i < 12; ++i)
        wanted.insert({50'000'000 + i % 4 * 10, 564'834'900 + i / 4 * 10, 10'000 + i % 2, 0x326400 + 20 * i});
    for (const char* name : {"bytes.las", "words.las", "bytes.laz", "words.laz", "points.xyz", "points.pts"}) {
        const Scene scene = fixture(name);
        EXPECT_EQ(points_of(scene), wanted) << name;
        EXPECT_EQ(scene.up, glm::dvec3(0, 0, 1)) << name;
    }
    EXPECT_EQ(fixture("bytes.las").metres_per_unit, 0.3048);
}

TEST(Clouds, TextAsPeopleSaveIt) {
    const Folder folder;
    const auto read = [&](const char* text) { return points_of(read_scene(folder.write("a.xyz", text))); };
    const auto wanted = read("1.5 2 3 255 0 9\n4 5.25 6 0 200 0\n");
    for (const char* text :
         {"\ufeffX,Y,Z,R,G,B\r\n1.5,2,3,255,0,9\r\n\r\n4,5.25,6,0,200,0", "1,5;2;3;255;0;9\n4;5,25;6;0;200;0\n",
          "My scan\nid\tx\ty\tz\tred\tgreen\tblue\n1\t1.5\t2\t3\t255\t0\t9\n2\t4\t5.25\t6\t0\t200\t0\n",
          "1.5, 2, 3, 0, 0, 1, 255, 0, 9\nnan, nan, nan, 0, 0, 1, 0, 0, 0\n4, 5.25, 6, 0, 1, 0, 0, 200, 0\n"}) {
        EXPECT_EQ(read(text), wanted) << text;
    }
    EXPECT_THAT(error_of([&] { read("1 2 3\n4 5\n"); }), HasSubstr("row 2: it has 2 fields, but a point needs 3"));
}

TEST(Clouds, AreColouredAndCutAsAsked) {
    EXPECT_EQ(color_count(fixture("words.laz", {.color = CloudColor::classes})), 2);
    EXPECT_EQ(color_count(fixture("words.laz", {.color = CloudColor::height})), 2);
    EXPECT_EQ(color_count(fixture("words.laz", {.color = CloudColor::intensity})), 12);
    EXPECT_THAT(error_of([] { fixture("points.xyz", {.color = CloudColor::classes}); }), HasSubstr("no class"));
    EXPECT_EQ(fixture("bytes.las", {.clip = Bounds{{0, 5648349.05, 0}, {500000.15, 1e9, 1e9}}}).point_count(), 4);
    EXPECT_THAT(error_of([] { fixture("bytes.las", {.clip = Bounds{{0, 0, 0}, {1, 1, 1}}}); }), HasSubstr("--clip"));
}

TEST(Clouds, DiscsFollowTheSurfaceAndItsDensity) {
    for (const std::size_t count : {20'000, 400'000}) {
        Random random(count);
        CloudPoints points(count);
        for (CloudPoint& point : points) {
            const double height = 2 * random.unit() - 1;
            const double angle = 6.283185307 * random.unit();
            point = {glm::vec3(std::sqrt(1 - height * height) * glm::dvec2(std::cos(angle), std::sin(angle)), height),
                     0, 0};
        }
        order_points(points);
        fit_discs(points);
        const auto fits = [&, spacing = std::sqrt(12.566 / double(count))](const CloudPoint& point) {
            const double size = gpu::disc_radius(point.disc) / (gpu::radius_per_spacing * spacing);
            return std::abs(dot(gpu::disc_normal(point.disc), point.position)) > 0.99F && size > 0.5 && size < 2;
        };
        EXPECT_GT(double(std::ranges::count_if(points, fits)), 0.98 * double(count));
    }
}

}  // namespace
}  // namespace froxel::test
