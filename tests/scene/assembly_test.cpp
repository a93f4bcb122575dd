// LAS files' units and flags, and how several files become one scene.
#include <algorithm>
#include <format>
#include <map>

#include "scene/formats/read_scene.hpp"
#include "scene/formats/scans/las.hpp"
#include "tests/support/files.hpp"
#include "tests/support/las.hpp"

namespace froxel::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr double foot = 0.3048;
constexpr double survey_foot = 1200.0 / 3937;
constexpr std::uint16_t system_key = 3072, unit_key = 3076, vertical_system_key = 4096, vertical_unit_key = 4099;
constexpr glm::dvec3 utm(500'000, 4'000'000, 100);

class Assembly : public testing::Test {
protected:
    Scene read(const LasFile& file, const SceneOptions& options = {}) {
        return read_scene(folder.write("one.las", file.bytes()), options);
    }
    Scene read_both(const LasFile& a, const LasFile& b, const SceneOptions& options = {}) {
        return read_scenes(std::array{folder.write("a.las", a.bytes()), folder.write("b.las", b.bytes())}, options);
    }

    const Folder folder;
};

// By the position in hundredths.
std::map<std::array<std::int64_t, 3>, std::uint32_t> colors_of(const Scene& scene) {
    std::map<std::array<std::int64_t, 3>, std::uint32_t> colors;
    for (const Instance& instance : scene.instances) {
        for (const CloudPoint& point : std::get<PointCloud>(scene.geometries[instance.geometry]).points) {
            const glm::i64vec4 place(round(100.0 * instance.world_from_mesh * glm::dvec4(point.position, 1)));
            colors[{place.x, place.y, place.z}] = point.color;
        }
    }
    return colors;
}

double height_of(const Scene& scene) { return scene.bounds().high.z - scene.bounds().low.z; }

TEST_F(Assembly, AnEpsgCodeImpliesItsUnit) {
    EXPECT_EQ(read(LasFile::tile(utm, {{system_key, 2263}})).metres_per_unit, survey_foot);
    EXPECT_EQ(read(LasFile::tile(utm, {{system_key, 2992}})).metres_per_unit, foot);
    EXPECT_EQ(read(LasFile::tile(utm, {{system_key, 32632}})).metres_per_unit, 1);
    EXPECT_EQ(read(LasFile::tile(utm, {{system_key, 26915}, {unit_key, 9002}})).metres_per_unit, foot);
    EXPECT_NEAR(height_of(read(LasFile::tile(utm, {{system_key, 26915}, {vertical_unit_key, 9002}}))), 4.5 * foot,
                1e-4);
    EXPECT_NEAR(height_of(read(LasFile::tile(utm, {{system_key, 2263}, {vertical_system_key, 5703}}))),
                4.5 / survey_foot, 1e-4);

    const Scene as_stored =
        read(LasFile::tile(utm, {{system_key, 2263}, {vertical_system_key, 5703}}), {.converts = false});
    EXPECT_EQ(height_of(as_stored), 4.5);
    EXPECT_FALSE(as_stored.metres_per_unit);

    const LasFile unknown = LasFile::tile(utm, {{system_key, 1999}});
    EXPECT_THAT(read(unknown).warnings, ElementsAre(HasSubstr("not known from EPSG:1999; give it with --units")));
    EXPECT_THAT(read(unknown, {.metres_per_unit = foot}).warnings, IsEmpty());
}

TEST_F(Assembly, WellKnownTextComesFirstWhereTheHeaderSaysSo) {
    LasFile file = LasFile::tile(utm, {{unit_key, 9001}});
    file.well_known_text =
        R"(COMPD_CS["VERTCON, x",PROJCS["a",GEOGCS["b",UNIT["degree",0.0174]],UNIT["foot, intl",0.3048]],)"
        R"(VERT_CS["c",UNIT["metre",1]]])";
    const Scene scene = read(file);
    EXPECT_EQ(scene.metres_per_unit, foot);
    EXPECT_NEAR(height_of(scene), 4.5 / foot, 1e-4);
}

TEST_F(Assembly, WithheldPointsAreDeletedAndNoiseSetsNoRamp) {
    for (const bool is_extended : {false, true}) {
        for (const CloudColor color : {CloudColor::height, CloudColor::intensity}) {
            LasFile file = LasFile::tile(utm);
            file.is_extended = is_extended;
            const auto clean = colors_of(read(file, {.color = color}));
            for (int i = 0; i < 30; ++i) {
                const auto noise = static_cast<std::uint8_t>(i % 2 == 0 ? 7 : 18);
                file.points.insert(file.points.begin(), {utm + glm::dvec3(0, 0, 900 + i), 60000, noise, i < 10});
            }
            const Scene scene = read(file, {.color = color});
            EXPECT_EQ(scene.point_count(), 120);
            EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("leaving out 10 withheld points")));
            EXPECT_TRUE(std::ranges::includes(colors_of(scene), clean));
        }
    }
}

TEST_F(Assembly, ALasHeaderThatCountsTooFewIsPointedOut) {
    std::string bytes = LasFile::tile(utm).bytes();
    bytes[107] = 60;
    EXPECT_THAT(read_scene(folder.write("a.las", bytes)).warnings, ElementsAre(HasSubstr("there is room for 100")));
    bytes[107] = 0;
    EXPECT_THAT(error_of([&] { read_scene(folder.write("a.las", bytes)); }), HasSubstr("mend the header"));
}

TEST_F(Assembly, TilesInFeetAndInMetresLieSideBySide) {
    const LasFile metres = LasFile::tile(utm, {{unit_key, 9001}});
    const LasFile feet = LasFile::tile((utm + glm::dvec3(10, 0, 0)) / foot, {{unit_key, 9002}});
    const Scene scene = read_both(metres, feet);
    EXPECT_EQ(scene.metres_per_unit, 1);
    EXPECT_LT(distance(scene.bounds().high, utm + glm::dvec3(10 + 9 * foot, 9, 4.5)), 0.01);
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("b.las: it is scaled by 0.3048")));
    EXPECT_NEAR(read_both(feet, metres).bounds().low.x, utm.x / foot, 0.01);
    EXPECT_THAT(read_both(metres, feet, {.converts = false}).warnings,
                ElementsAre(HasSubstr("one coordinate system?")));
}

TEST_F(Assembly, RoundingBetweenFlatTilesIsNotSpreadOverTheRamp) {
    const Scene scene = read_scenes(std::array{folder.write("a.xyz", "0 0 100\n9 9 100\n"),
                                               folder.write("b.xyz", "10 0 100.00002\n19 9 100.00002\n")});
    EXPECT_EQ(std::get<PointCloud>(scene.geometries.at(0)).points.at(0).color,
              std::get<PointCloud>(scene.geometries.at(1)).points.at(0).color);
}

TEST_F(Assembly, AGltfIsTurnedAndScaledToAScanWithAllThatMovesInIt) {
    const Path model = fixture_path("formats/moving.glb");
    const Path scan = folder.write("scan.las", LasFile::tile({0, 0, 0}, {{unit_key, 9002}}).bytes());
    const Scene alone = read_scene(model);
    const auto converted = [](const glm::dvec3& point) { return glm::dvec3(point.x, -point.z, point.y) / foot; };
    for (const auto& paths : {std::array{model, scan}, std::array{scan, model}}) {
        const Scene both = read_scenes(paths);
        EXPECT_EQ(both.up, glm::dvec3(0, 0, 1));
        EXPECT_EQ(both.metres_per_unit, foot);
        const Moment wanted = moment_of(alone, 0.5);
        const Moment got = moment_of(both, 0.5);
        EXPECT_LT(distance(got.lights.at(0).position, converted(wanted.lights.at(0).position)), 1e-9);
        EXPECT_DOUBLE_EQ(got.lights[0].range, wanted.lights[0].range / foot);
        EXPECT_EQ(got.lights[0].intensity_candela, wanted.lights[0].intensity_candela);
        EXPECT_LT(distance(got.cameras.at(0).position, converted(wanted.cameras.at(0).position)), 1e-9);
        EXPECT_LT(distance(got.cameras[0].forward(), foot * converted(wanted.cameras[0].forward())), 1e-9);
        const glm::dvec4 corner(0, 1, 0, 1);
        EXPECT_LT(distance(glm::dvec3(got.instances.at(0).second * corner),
                           converted(wanted.instances.at(0).second * corner)),
                  1e-9);
    }
}

TEST_F(Assembly, AGltfIsTurnedToTheAxisThatIsGivenForTheScans) {
    const Path model = fixture_path("stored/model.gltf");  // It is 2 m tall.
    const auto top = [&](const Path& scan, const glm::dvec3& up) {
        return dot(up, read_scenes(std::array{scan, model}, {.up = up}).bounds().high);
    };
    EXPECT_EQ(top(folder.write("a.xyz", "0 0 0\n"), {0, 1, 0}), 2);
    EXPECT_EQ(top(folder.write("a.obj", "v 0 0 0\n"), {0, 0, 1}), 2);
}

TEST_F(Assembly, TilesAreColouredAndCutAsOneFile) {
    const LasFile low = LasFile::tile(utm);
    const LasFile high = LasFile::tile(utm + glm::dvec3(10, 0, 5));
    LasFile whole = low;
    append(whole.points, high.points);
    for (const CloudColor color : {CloudColor::height, CloudColor::intensity})
        EXPECT_EQ(colors_of(read_both(low, high, {.color = color})), colors_of(read(whole, {.color = color})));
    const SceneOptions only_high{.clip = Bounds{utm + glm::dvec3(11.5, -1, 0), utm + 100.0}};
    EXPECT_EQ(read_both(low, high, only_high).point_count(), 80);
    EXPECT_EQ(colors_of(read_both(low, high, only_high)), colors_of(read(whole, only_high)));
    EXPECT_THAT(error_of([&] { read_both(low, high, {.clip = Bounds{{0, 0, 0}, {1, 1, 1}}}); }), HasSubstr("--clip"));
}

TEST_F(Assembly, RowsOfZerosMoveNeitherTheOriginNorTheUpAxis) {
    constexpr int zeros = 6000;
    LasFile las;
    std::string rows;
    std::string obj;
    for (int i = 0; i < zeros + 1000; ++i) {
        const glm::dvec3 point = i < zeros ? glm::dvec3(0) : utm + glm::dvec3(0.01 * (i % 7), 0.01 * (i - zeros), 0);
        las.points.push_back({point});
        rows += std::format("{:.2f} {:.2f} {:.2f}\n", point.x, point.y, point.z);
        obj += std::format("v {:.2f} {:.2f} {:.2f}\n", point.x, point.y, point.z);
    }
    const std::string ply =
        "ply\nformat ascii 1.0\nelement vertex 7000\nproperty double x\nproperty double y\n"
        "property double z\nend_header\n" +
        rows;
    for (const Path& path : {folder.write("a.xyz", rows), folder.write("a.obj", obj), folder.write("a.ply", ply),
                             folder.write("a.las", las.bytes())}) {
        const Scene scene = read_scene(path);
        EXPECT_EQ(scene.up, glm::dvec3(0, 0, 1)) << path;
        EXPECT_EQ(colors_of(scene).size(), 1000) << path;
        EXPECT_THAT(scene.warnings, Contains(HasSubstr("leaving out 6000 points at 0 0 0"))) << path;
    }
    EXPECT_EQ(read_scene(folder.write("near.xyz", "0 0 0\n1 2 3\n")).point_count(), 2);
}

TEST_F(Assembly, TexturesInAnotherLetterCaseAreFoundAsTheirFolderChanges) {
    for (int i = 0; i < 3; ++i) {
        EXPECT_FALSE(exists(find_beside(folder.path(), std::format("WALL{}.PNG", i))));
        const Path texture = folder.write(std::format("Wall{}.png", i), "");
        EXPECT_EQ(find_beside(folder.path(), std::format("WALL{}.PNG", i)), texture);
        // A folder that has been still for a while is listed only once.
        last_write_time(folder.path(), last_write_time(folder.path()) - std::chrono::hours(i + 1));
    }
}

TEST(Epsg, NeighbouringCodesKeepTheirOwnUnits) {
    for (const int code : {6784, 6786, 6862}) {
        EXPECT_EQ(las::metres_in_system(code), 1);
        EXPECT_EQ(las::metres_in_system(code + 1), 0.3048);
    }
    EXPECT_EQ(las::metres_in_system(6864), std::nullopt);
}

}  // namespace
}  // namespace froxel::test
