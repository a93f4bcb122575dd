// Scenes that have broken other viewers: each must give the picture that a user expects, with no flags.
#include <format>

#include "base/text/json.hpp"
#include "scene/formats/images/decode.hpp"
#include "tests/cli/program.hpp"

namespace froxel::test {
namespace {

using nlohmann::json;

class SceneCases : public Program {
protected:
    Image picture(const std::string& arguments, const std::string& name = "out.png") {
        succeed("render --size 96x64 --validate -o " + name + " " + arguments);
        return decode_image(read_file(folder / name));
    }

    // A pyramid with no normals, scaled on each axis.
    std::string pyramid(const glm::dvec3& scale) {
        std::string text;
        for (const glm::dvec3 corner : {glm::dvec3(-1, 0, 1), {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {0, 2, 0}})
            text += std::format("v {} {} {}\n", corner.x * scale.x, corner.y * scale.y, corner.z * scale.z);
        folder.write("pyramid.obj", text + "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\nf 4 3 2 1\n");
        return "pyramid.obj";
    }

    // One triangle, from (0, 0) to (1, 0) and (0, 1), that faces +Z and the camera.
    std::string triangle(const json& changes) {
        json root = json::parse(read_file(fixture_path("formats/moving.gltf")));
        root.merge_patch(
            json::parse(R"({"animations": null, "images": null, "textures": null, "scenes": [{"nodes": [0, 1]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.5, 0.8, 1], "metallicFactor": 0}}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}], "nodes": [{"mesh": 0}, {}]})"));
        root.merge_patch(changes);
        folder.write("triangle.gltf", root.dump());
        folder.write("front.json", R"({"position": [0.3, 0.3, 2], "target": [0.3, 0.3, 0], "fov_y": 30})");
        return "triangle.gltf --camera front.json";
    }

    std::string lit_triangle(const json& light) {
        return triangle(
            {{"extensions", {{"KHR_lights_punctual", {{"lights", {light}}}}}},
             {"nodes",
              json::parse(
                  R"([{"mesh": 0}, {"translation": [0.3, 0.3, 5], "extensions": {"KHR_lights_punctual": {"light": 0}}}])")}});
    }
};

glm::ivec3 middle_of(const Image& image) {
    const std::size_t at = 4 * (std::size_t{32} * 96 + 48);
    return {image.rgba.at(at), image.rgba.at(at + 1), image.rgba.at(at + 2)};
}

double mean_difference(const Image& a, const Image& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.rgba.size(); ++i) sum += std::abs(a.rgba[i] - b.rgba.at(i));
    return sum / double(a.rgba.size());
}

TEST_F(SceneCases, GeoreferencedPointsAreDistinctAndSteady) {
    for (const double shift : {0.0, 0.013}) {
        std::vector<Image> pictures;
        for (const double north : {0.0, 5648349.0}) {
            folder.write("a.xyz", std::format("0 {:.1f} 0 255 0 0\n0 {:.1f} 0 0 255 0\n0 {:.1f} 0 0 0 255\n", north,
                                              north + 0.1, north + 0.2));
            folder.write("c.json", json{{"position", {0, north + 0.1 + shift, 1}},
                                        {"target", {0, north + 0.1 + shift, 0}},
                                        {"up", {1, 0, 0}},
                                        {"ortho_height", 0.2}}
                                       .dump());
            pictures.push_back(picture("a.xyz --camera c.json --transparent"));
        }
        EXPECT_LT(mean_difference(pictures[0], pictures[1]), 0.01);
        std::array<int, 3> counts{};
        for (std::size_t i = 0; i < pictures[1].rgba.size(); ++i) {
            if (i % 4 < 3 && pictures[1].rgba[i] > 150) ++counts[i % 4];
        }
        EXPECT_THAT(counts, testing::Each(testing::Gt(0)));
    }
}

TEST_F(SceneCases, AZUpScanStandsUprightByItsFormatOrByTheOption) {
    std::string z_up;
    std::string y_up;
    std::string as_obj;
    for (int i = 0; i < 1600; ++i) {
        const auto [row, column] = std::div(i, 40);
        const glm::dvec3 point(column, row, column * row / 64.0);
        z_up += std::format("{} {} {}\n", point.x, point.y, point.z);
        y_up += std::format("v {} {} {}\n", point.x, point.z, -point.y);
        as_obj += std::format("v {} {} {}\n", point.x, point.y, point.z);
    }
    folder.write("z.xyz", z_up);
    folder.write("y.obj", y_up);
    folder.write("z.obj", as_obj);
    const Image wanted = picture("y.obj");
    EXPECT_LT(mean_difference(picture("z.xyz"), wanted), 1.5);
    EXPECT_LT(mean_difference(picture("z.obj --up z"), wanted), 1.5);
    EXPECT_GT(mean_difference(picture("z.obj"), wanted), 5);
}

TEST_F(SceneCases, AModelOfAnySizeWithNoNormalsOrMaterialIsFramedAndLit) {
    const Image wanted = picture(pyramid(glm::dvec3(1)));
    EXPECT_GT(middle_of(wanted).g, 100);
    for (const double scale : {0.001, 2500.0})
        EXPECT_LT(mean_difference(picture(pyramid(glm::dvec3(scale))), wanted), 0.2) << scale;
}

TEST_F(SceneCases, AnExtensionMayBeInCapitals) {
    copy(fixture_path("formats/moving.glb"), folder / "A.GLB");
    EXPECT_EQ(json::parse(succeed("inspect A.GLB --json"))["triangles"], 1);
}

TEST_F(SceneCases, AMirroredOrUnevenlyScaledNodeKeepsItsFrontAndItsNormal) {
    const glm::ivec3 wanted = middle_of(picture(triangle(json::object()) + " --debug normals"));
    EXPECT_EQ(wanted.b, 255);
    for (const char* nodes : {R"([{"mesh": 0, "scale": [-1, 1, 1], "translation": [0.7, 0, 0]}, {}])",
                              R"([{"mesh": 0, "scale": [3, 1, 0.1]}, {}])"})
        EXPECT_EQ(middle_of(picture(triangle({{"nodes", json::parse(nodes)}}) + " --debug normals")), wanted) << nodes;
}

TEST_F(SceneCases, ALightWithNoRangeIsUnbounded) {
    const auto nits = [&](const json& light) {
        return picture(lit_triangle(light), "out.exr").floats.at(32 * 96 + 48).g;
    };
    const float wanted = nits({{"type", "point"}, {"intensity", 100}, {"range", 1e6}});
    EXPECT_GT(wanted, 0.5);
    EXPECT_NEAR(nits({{"type", "point"}, {"intensity", 100}}), wanted, 1e-3);
}

TEST_F(SceneCases, LightsOfTenThousandCandelaAreWellExposed) {
    const glm::ivec3 seen = middle_of(picture(lit_triangle({{"type", "point"}, {"intensity", 10'000}})));
    EXPECT_TRUE(seen.g > 70 && seen.b < 240 && seen.r < seen.g) << seen.g;
}

TEST_F(SceneCases, AnUnlitScanShowsItsOwnColoursUntilLightsAreAdded) {
    const std::string unlit = triangle(json::parse(
        R"({"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.2, 0.5, 0.8, 1]}, "extensions": {"KHR_materials_unlit": {}}}]})"));
    EXPECT_LE(length(glm::vec3(middle_of(picture(unlit)) - glm::ivec3(124, 188, 231))), 2);
    folder.write("red.csv", "x,y,z,range,g,b\n0.3,0.3,1,5,0,0\n");
    const glm::ivec3 relit = middle_of(picture(unlit + " red.csv"));
    EXPECT_TRUE(relit.r > 100 && relit.b < relit.r / 4) << relit.r << ' ' << relit.b;
}

TEST_F(SceneCases, AKnownFormatThatIsNotReadSaysWhatToConvertItTo) {
    expect_failure("inspect scan.e57", 1, "convert it to LAZ or PLY");
}

}  // namespace
}  // namespace froxel::test
