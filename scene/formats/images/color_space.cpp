#include "scene/formats/images/color_space.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/parallel.hpp"

namespace froxel {
namespace {

constexpr glm::dvec2 d65 = rec709_primaries.white;
constexpr glm::dvec2 aces_white{0.32168, 0.33767};
constexpr Primaries ap0{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, aces_white};
constexpr Primaries ap1{{0.713, 0.293}, {0.165, 0.83}, {0.128, 0.044}, aces_white};
constexpr Primaries adobe{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, d65};
constexpr Primaries p3{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, d65};
constexpr Primaries rec2020{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, d65};
constexpr double adobe_gamma = 563.0 / 256;

glm::dvec3 xyz_of(const glm::dvec2& xy) { return {xy, 1 - xy.x - xy.y}; }

glm::dmat3 scaling(const glm::dvec3& by) { return {by.x, 0, 0, 0, by.y, 0, 0, 0, by.z}; }

// Returns the matrix to the responses of Bradford's three cones, as shares of their responses to the space's white.
glm::dmat3 cones_from(const Primaries& space) {
    const glm::dmat3 cones_from_xyz(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296);
    const glm::dmat3 axes(xyz_of(space.red), xyz_of(space.green), xyz_of(space.blue));
    const glm::dvec3 white = xyz_of(space.white);
    return scaling(1.0 / (cones_from_xyz * white)) * cones_from_xyz * axes * scaling(inverse(axes) * white);
}

}  // namespace

glm::dmat3 rec709_from(const Primaries& primaries) {
    if (primaries == rec709_primaries) return {1};
    const glm::dmat3 matrix = inverse(cones_from(rec709_primaries)) * cones_from(primaries);
    if (!std::isnormal(determinant(matrix))) throw Error("its primaries are not those of a colour space");
    return matrix;
}

ColorSpace ColorSpace::named(std::string_view name) {
    using Aliases = std::vector<std::string_view>;
    static const std::vector<std::pair<Aliases, ColorSpace>> spaces{
        {{"", "none", "raw", "data", "lin_rec709", "lin_srgb"}, {}},
        {{"srgb_texture", "srgb_rec709", "srgb_tx", "srgb"}, {rec709_primaries, srgb_curve}},
        {{"g18_rec709", "gamma18"}, {rec709_primaries, 1.8}},
        {{"g22_rec709", "gamma22"}, {rec709_primaries, 2.2}},
        {{"g24_rec709", "gamma24", "rec709_display"}, {rec709_primaries, 2.4}},
        {{"acescg", "lin_ap1"}, {ap1}},
        {{"g22_ap1"}, {ap1, 2.2}},
        {{"srgb_ap1"}, {ap1, srgb_curve}},
        {{"lin_ap0"}, {ap0}},
        {{"adobergb", "g22_adobergb"}, {adobe, adobe_gamma}},
        {{"lin_adobergb"}, {adobe}},
        {{"srgb_displayp3", "srgb_p3d65"}, {p3, srgb_curve}},
        {{"lin_displayp3", "lin_p3d65"}, {p3}},
        {{"lin_rec2020"}, {rec2020}}};
    std::string key = lower_case(name);
    if (key.ends_with("_scene")) key.erase(key.rfind('_'));
    for (const auto& [aliases, space] : spaces) {
        if (std::ranges::count(aliases, key) > 0) return space;
    }
    throw Error("the colour space " + in_quotes(name) + " is not supported");
}

float ColorSpace::linear(float encoded) const {
    if (gamma == 1) return encoded;
    if (gamma != srgb_curve) return static_cast<float>(std::pow(std::max(encoded, 0.0F), gamma));
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

glm::vec3 ColorSpace::to_rec709(const glm::vec3& encoded) const {
    return rec709_from(primaries) * glm::dvec3(linear(encoded.r), linear(encoded.g), linear(encoded.b));
}

Image linearised(Image image, const ColorSpace& space) {
    const std::vector<std::uint8_t> bytes = std::move(image.rgba);
    Image result{.size = image.size, .floats = std::move(image.floats)};
    result.floats.resize(std::size_t(result.size.x) * result.size.y);
    parallel_for(result.floats.size(), 1 << 14, [&](std::size_t i) {
        glm::vec4& pixel = result.floats[i];
        for (int channel = 0; channel < 4; ++channel) {
            const float encoded = bytes.empty() ? pixel[channel] : static_cast<float>(bytes[4 * i + channel]) / 255;
            pixel[channel] = channel < 3 ? space.linear(encoded) : encoded;
        }
    });
    return result;
}

}  // namespace froxel
