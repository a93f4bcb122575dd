// The options of `render` that concern lighting and compositing.
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include "base/text/json.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/formats/images/write.hpp"
#include "tests/cli/program.hpp"

namespace froxel::test {
namespace {

class Render : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        folder.write("dark.csv", "x,y,z,range,intensity\n0,1,0,2,0\n");  // It gets a floor 3 across, at y = 0.
        folder.write("above.json",
                     R"({"position": [0, 7, 0], "target": [0, 0, 0], "up": [0, 0, -1], "ortho_height": 8})");
    }

    Image picture(const std::string& name, const std::string& arguments) {
        succeed("render dark.csv --camera above.json --size 16x16 --validate -o " + name + " " + arguments);
        return decode_image(read_file(folder / name));
    }
};

constexpr std::size_t middle = 8 * 16 + 8;

TEST_F(Render, TakesAnEnvironmentItsStrengthAndAMaterial) {
    write_exr(folder / "even.exr", {2, 1}, std::array{glm::vec4(3), glm::vec4(3)});
    folder.write("red.mtlx", R"(<materialx><open_pbr_surface name="red" type="surfaceshader">
        <input name="base_color" type="color3" value="0.5, 0, 0"/><input name="specular_weight" type="float" value="0"/>
        </open_pbr_surface></materialx>)");
    const Image image =
        picture("out.exr", "--env even.exr --env-strength 2 --env-rotation 10 --material red.mtlx --ao height");
    EXPECT_LT(distance(image.floats[0], glm::vec4(6, 6, 6, 1)), 1e-3);
    EXPECT_LT(distance(image.floats[middle], glm::vec4(3, 0, 0, 1)), 0.01);
}

TEST_F(Render, GivesCoverageDepthAndNormals) {
    const Image png = picture("out.png", "--env sky --transparent");
    EXPECT_EQ(png.rgba[3], 0);
    EXPECT_EQ(png.rgba[4 * middle + 3], 255);

    picture("out.exr", "--layers");
    Imf::InputFile file((folder / "out.exr").c_str());
    std::array<glm::vec2, 256> pixels{};
    Imf::FrameBuffer buffer;
    buffer.insert("Z", Imf::Slice::Make(Imf::FLOAT, &pixels[0].x, file.header().dataWindow(), sizeof(glm::vec2)));
    buffer.insert("N.Y", Imf::Slice::Make(Imf::FLOAT, &pixels[0].y, file.header().dataWindow(), sizeof(glm::vec2)));
    file.setFrameBuffer(buffer);
    file.readPixels(0, 15);
    EXPECT_LT(distance(pixels[middle], glm::vec2(7, 1)), 1e-5);
    EXPECT_EQ(pixels[0], glm::vec2(1e30, 0));
}

TEST_F(Render, StatsHoldEachPassAndTheLightsThatReachAPixel) {
    nlohmann::json path;
    for (int i = 0; i < 12; ++i) path.push_back({{"position", {i, 9, 20}}, {"target", {0, 0, 0}}, {"fov_y", 40}});
    folder.write("path.json", path.dump());
    succeed(
        "render --lights 500 --moving --camera path.json --size 64x36 --aa temporal --shading resolve --validate "
        "--stats s.json");
    const auto stats = nlohmann::json::parse(read_file(folder / "s.json"));
    EXPECT_EQ(stats["frames"].size(), 12);
    for (const char* pass :
         {"binning", "shadow_maps", "triangles", "shadows", "ao", "resolve", "anti_aliasing", "bloom", "develop"})
        EXPECT_TRUE(stats["passes_ms"].contains(pass)) << pass;
    EXPECT_GT(stats["lights_reaching_a_pixel"], 4);
    EXPECT_GT(stats["lights_listed_for_a_pixel"], stats["lights_reaching_a_pixel"]);
}

TEST_F(Render, RefusesWrongFilesAndLosesNone) {
    folder.write("bad.hdr", "#?RADIANCE\n\n-Y 4 +X 4\n");
    folder.write("bad.mtlx", "<materialx/>");
    expect_failure("render --env bad.hdr -o out.png", 1, "bad.hdr: the file is cut short");
    expect_failure("render --env gone.exr -o out.png", 1, "gone.exr: cannot read");
    expect_failure("render --env studio -o out.png", 2, "is not none, sky, or an .hdr or .exr");
    expect_failure("render --material bad.mtlx -o out.png", 1, "bad.mtlx: it has no material");
    expect_failure("render bad.mtlx -o out.png", 1, "--material");
    expect_failure("render --layers -o out.png", 2, ".exr");
    expect_failure("render --camera above.json --stats above.json", 2, "would be lost");
    expect_failure("render --shadows 61 -o out.png", 2, "from 0 to 60");
    expect_failure("render", 2, "--output is required");
}

}  // namespace
}  // namespace froxel::test
