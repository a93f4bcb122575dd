// Ward's Radiance picture format (.hdr): a text header, and then pixels of three mantissas and a shared exponent.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "scene/formats/images/color_space.hpp"
#include "scene/formats/images/decode.hpp"

namespace froxel {
namespace {

using Rgbe = glm::u8vec4;

constexpr std::size_t longest_run = 127;

std::string_view take(std::string_view& rest, std::size_t count) {
    if (count > rest.size()) throw Error("the Radiance image is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

std::string take_line(std::string_view& rest) {
    std::string line(take(rest, std::min(rest.find('\n'), rest.size()) + 1));
    line.erase(line.find_last_not_of(" \r\n") + 1);
    return line;
}

// A row that starts with 2, 2 and its width holds each of the four bytes in turn, as runs and literals.
void read_row(std::string_view& rest, std::span<Rgbe> row) {
    const std::string mark{2, 2, static_cast<char>(row.size() >> 8), static_cast<char>(row.size() & 255)};
    if (row.size() < 8 || !rest.starts_with(mark)) {
        std::ranges::copy(take(rest, row.size_bytes()), reinterpret_cast<char*>(row.data()));
        return;
    }
    take(rest, mark.size());
    for (int channel = 0; channel < 4; ++channel) {
        for (std::size_t x = 0; x < row.size();) {
            const std::size_t code = static_cast<std::uint8_t>(take(rest, 1)[0]);
            const bool is_run = code > 128;
            const std::size_t count = is_run ? code - 128 : code;
            if (count == 0 || x + count > row.size()) throw Error("the Radiance image is damaged");
            const std::string_view bytes = take(rest, is_run ? 1 : count);
            for (std::size_t i = 0; i < count; ++i)
                row[x++][channel] = static_cast<std::uint8_t>(bytes[is_run ? 0 : i]);
        }
    }
}

// Takes the lines up to the first blank one, and returns what turns stored colours into linear Rec. 709.
glm::dmat3 take_header(std::string_view& rest) {
    glm::dvec3 exposure(1);
    glm::dmat3 to_rec709(1);
    for (std::string line; !(line = take_line(rest)).empty();) {
        if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe"))
            throw Error("only RGBE Radiance images are read, and this one has " + in_quotes(line));
        std::istringstream values(line.substr(line.find('=') + 1));
        std::array<double, 8> n{};
        for (double& number : n) values >> number;
        if (line.starts_with("EXPOSURE=")) exposure *= n[0];
        if (line.starts_with("COLORCORR=")) exposure *= glm::dvec3(n[0], n[1], n[2]);
        if (line.starts_with("PRIMARIES=") && n[7] > 0)  // ImageMagick writes zeros for none.
            to_rec709 = rec709_from({{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}});
    }
    for (int i = 0; i < 3; ++i) {
        if (!(exposure[i] > 1e-30 && exposure[i] < 1e30))
            throw Error("the Radiance image's EXPOSURE or COLORCORR is not a positive number");
        to_rec709[i] /= exposure[i];
    }
    return to_rec709;
}

}  // namespace

Image decode_radiance(std::string_view file) {
    const glm::dmat3 to_rec709 = take_header(file);
    const std::string resolution = take_line(file);
    std::string down;
    std::string across;
    std::int64_t width = 0;
    std::int64_t height = 0;
    std::istringstream(resolution) >> down >> height >> across >> width;
    if ((down != "-Y" && down != "+Y") || across != "+X")
        throw Error("a Radiance image's rows must run from left to right, and this one has " + in_quotes(resolution));
    Image image{.size = checked_size(width, height, file.size() * longest_run / 8)};

    image.floats.resize(width * height);
    std::vector<Rgbe> row(width);
    for (std::int64_t y = 0; y < height; ++y) {
        read_row(file, row);
        std::ranges::transform(row, &image.floats[width * (down == "-Y" ? y : height - 1 - y)], [&](const Rgbe& pixel) {
            const double scale = pixel.a == 0 ? 0 : std::ldexp(1.0, pixel.a - 136);
            return glm::vec4(clamp(to_rec709 * glm::dvec3(pixel) * scale, -1e32, 1e32), 1);
        });
    }
    return image;
}

}  // namespace froxel
