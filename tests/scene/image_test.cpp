#include <turbojpeg.h>

#include "base/random.hpp"
#include "scene/formats/images/color_space.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/formats/images/write.hpp"
#include "tests/support/files.hpp"

namespace froxel::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

// Eight pixels: a run of red, literals of green, and runs of blue and of the exponent.
std::string run_length_row() { return "\2\2\0\10"s + "\x88\x80" + "\10\0\1\2\3\4\5\6\x40"s + "\x88\0"s + "\x88\x82"; }

TEST(Radiance, ReadsFlatAndRunLengthRows) {
    const Image flat = decode_image("#?RGBE\r\nEXPOSURE=2\r\n\r\n+Y 2 +X 1\r\n\x80\x40\0\x81\1\1\1\0"s);
    EXPECT_THAT(flat.floats, ElementsAre(glm::vec4(0, 0, 0, 1), glm::vec4(0.5, 0.25, 0, 1)));
    const Image packed = decode_image("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n" + run_length_row());
    EXPECT_EQ(packed.floats.at(7), glm::vec4(2, 1, 0, 1));
}

TEST(Radiance, RefusesWhatItCannotRead) {
    const auto refusal = [](const std::string& rest) { return error_of([&] { decode_image("#?RADIANCE\n" + rest); }); };
    EXPECT_THAT(refusal("\n-Y 16384 +X 16384\n"), HasSubstr("cut short"));
    EXPECT_THAT(refusal("\n-Y 1 +X 99999\n"), HasSubstr("past the limit"));
    EXPECT_THAT(refusal("FORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n1234"), HasSubstr("xyze"));
    EXPECT_THAT(refusal("\n+X 1 -Y 1\n1234"), HasSubstr("left to right"));
    EXPECT_THAT(refusal("\n-Y 1 +X 8\n\2\2\0\10\xff\1"s), HasSubstr("damaged"));
    for (std::size_t length = 0; length < run_length_row().size(); ++length)
        EXPECT_THAT(refusal("\n-Y 1 +X 8\n" + run_length_row().substr(0, length)), HasSubstr("cut short"));
}

TEST(Radiance, HonoursPrimariesAndColourCorrection) {
    const auto color_under = [](const std::string& header) {
        return glm::vec3(decode_image("#?RADIANCE\n" + header + "\n\n-Y 1 +X 1\n\x80\0\0\x81"s).floats.at(0));
    };
    EXPECT_EQ(color_under("COLORCORR= 4 1 1\nPRIMARIES=0 0 0 0 0 0 0 0"), glm::vec3(0.25, 0, 0));
    EXPECT_LT(
        distance(color_under("PRIMARIES= .68 .32 .265 .69 .15 .06 .3127 .329"), glm::vec3(1.22494, -0.04206, -0.01964)),
        1e-4);
}

TEST(Jpeg, OneThatIsCutShortIsNotFilledWithGrey) {
    constexpr int side = 64;
    std::vector<std::uint8_t> noise(std::size_t{side} * side);
    for (Random random(1); std::uint8_t& value : noise) value = static_cast<std::uint8_t>(random.below(256));
    tjhandle encoder = tj3Init(TJINIT_COMPRESS);
    tj3Set(encoder, TJPARAM_QUALITY, 90);
    tj3Set(encoder, TJPARAM_SUBSAMP, TJSAMP_GRAY);
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    ASSERT_EQ(tj3Compress8(encoder, noise.data(), side, 0, side, TJPF_GRAY, &bytes, &size), 0);
    const std::string file(bytes, bytes + size);
    tj3Free(bytes);
    tj3Destroy(encoder);
    EXPECT_EQ(decode_image(file).size, glm::ivec2(side));
    EXPECT_THAT(error_of([&] { decode_image(file.substr(0, size / 2)); }), HasSubstr("cut short"));
}

TEST(OpenExr, ComesBackAsItWasWrittenAndFinite) {
    const Folder folder;
    write_exr(folder / "a.exr", {2, 1}, std::array{glm::vec4(1e6, 0.25, 0, 0.5), glm::vec4(NAN, INFINITY, 1, 1)});
    const std::string file = read_file(folder / "a.exr");
    EXPECT_THAT(decode_image(file).floats, ElementsAre(glm::vec4(1e6, 0.25, 0, 0.5), glm::vec4(0, 65504, 1, 1)));
    EXPECT_ANY_THROW(decode_image(file.substr(0, file.size() - 9)));
}

TEST(ColorSpace, GivesThePublishedMatricesAndCurves) {
    const glm::vec3 red = ColorSpace::named("ACEScg").to_rec709({1, 0, 0});
    EXPECT_LT(distance(red, glm::vec3(1.70505, -0.13026, -0.02400)), 1e-4);
    EXPECT_LT(
        distance(ColorSpace::named("lin_p3d65_scene").to_rec709({1, 0, 0}), glm::vec3(1.22494, -0.04206, -0.01964)),
        1e-4);
    EXPECT_NEAR(ColorSpace::named("srgb_texture").linear(0.5), 0.21404, 1e-5);
    EXPECT_THAT(error_of([] { ColorSpace::named("acescct"); }), HasSubstr("acescct"));
}

}  // namespace
}  // namespace froxel::test
