#include "scene/scans/las_header.hpp"

#include <format>

#include "scene/scans/cloud.hpp"

namespace froxel::las {
namespace {

constexpr std::size_t most_points_per_laz_byte = 64;  // Real files hold under one.

// By the point format: a record's length, and where its colour lies.
constexpr std::array<std::size_t, 11> least_record_bytes{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
constexpr std::array<std::size_t, 11> color_offsets{0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};

template <class Number>
Number field(std::string_view bytes, std::size_t offset) {
    if (offset > bytes.size() || bytes.size() - offset < sizeof(Number)) throw Error("the file is cut short");
    return load<Number>(&bytes[offset]);
}

std::optional<double> metres_in(std::uint16_t epsg_unit) {
    if (epsg_unit == 9001) return 1;
    if (epsg_unit == 9002) return 0.3048;
    return epsg_unit == 9003 ? std::optional(1200.0 / 3937) : std::nullopt;
}

// The factor of the last UNIT of well-known text.
std::optional<double> last_unit(std::string_view text) {
    const std::size_t unit = text.rfind("UNIT[");
    if (unit == std::string_view::npos) return std::nullopt;
    const double factor =
        std::strtod(std::string(text.substr(std::min(text.find(',', unit), text.size() - 1) + 1, 30)).c_str(), nullptr);
    return factor >= 1e-3 && factor <= 1e3 ? std::optional(factor) : std::nullopt;
}

void read_projection(Header& header, std::uint16_t kind, std::string_view body) {
    if (kind == 2112) {
        const std::size_t vertical = std::min(body.find("VERT"), body.size());
        header.is_in_degrees =
            body.find("PROJC") == std::string_view::npos && body.find("GEOGC") != std::string_view::npos;
        if (body.find("PROJC") != std::string_view::npos) header.metres_per_unit = last_unit(body.substr(0, vertical));
        if (vertical < body.size()) header.metres_per_height = last_unit(body.substr(vertical));
    }
    for (std::size_t at = 8; kind == 34735 && at + 8 <= body.size(); at += 8) {  // GeoTIFF's keys.
        const auto key = field<std::uint16_t>(body, at);
        const auto value = field<std::uint16_t>(body, at + 6);
        if (key == 1024) header.is_in_degrees = value == 2;
        if (key == 3076) header.metres_per_unit = metres_in(value);
        if (key == 4099) header.metres_per_height = metres_in(value);
    }
}

// The variable-length records after the header, or with 64-bit lengths those after the points.
template <class Length>
void read_records(Header& header, std::string_view file, std::uint64_t at, std::uint32_t count) {
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto length = field<Length>(file.substr(std::min<std::uint64_t>(at, file.size())), 20);
        const std::size_t body = at + 52 + sizeof(Length);
        if (body > file.size() || length > file.size() - body) throw Error("the file is cut short");
        if (file.substr(at + 2).starts_with("LASF_Projection"))
            read_projection(header, field<std::uint16_t>(file, at + 18), file.substr(body, length));
        at = body + length;
    }
}

}  // namespace

Header read_header(std::string_view file) {
    if (!file.starts_with("LASF")) throw Error("not a LAS or LAZ file");
    Header header{.first_point = field<std::uint32_t>(file, 96),
                  .format = field<std::uint8_t>(file, 104) & 63U,
                  .is_compressed = field<std::uint8_t>(file, 104) > 63,
                  .record_bytes = field<std::uint16_t>(file, 105),
                  .count = field<std::uint32_t>(file, 107),
                  .scale = field<glm::dvec3>(file, 131),
                  .offset = field<glm::dvec3>(file, 155)};
    if (header.first_point > file.size()) throw Error("the file is cut short");
    const std::size_t header_bytes = field<std::uint16_t>(file, 94);
    const std::size_t minor_version = field<std::uint8_t>(file, 25);
    const std::size_t least_bytes = minor_version >= 4 ? 375 : minor_version == 3 ? 235 : 227;
    if (header_bytes > header.first_point || header_bytes < least_bytes)
        throw Error("its header has an impossible length");
    read_records<std::uint16_t>(header, file.substr(0, header.first_point), header_bytes,
                                field<std::uint32_t>(file, 100));
    if (minor_version >= 4) {
        header.count = std::max(header.count, field<std::uint64_t>(file, 247));
        read_records<std::uint64_t>(header, file, field<std::uint64_t>(file, 235), field<std::uint32_t>(file, 243));
    }
    if (header.format >= least_record_bytes.size() || header.record_bytes < least_record_bytes[header.format])
        throw Error(std::format("there is no point format {} of {} bytes", header.format, header.record_bytes));
    header.color_offset = color_offsets[header.format];
    if (!is_in_bounds(header.scale) || !is_in_bounds(header.offset))
        throw Error("its scale or offset is NaN or too large");
    const std::size_t room = file.size() - header.first_point;
    if (header.count > (header.is_compressed ? room * most_points_per_laz_byte : room / header.record_bytes))
        throw Error(std::format("the file is cut short: it cannot hold the {} points that it claims", header.count));
    if (header.count > most_points) throw Error(std::format("its points are past the limit of {}", most_points));
    if (header.is_in_degrees && all(lessThan(abs(field<glm::dvec4>(file, 179)), glm::dvec4(360))))
        throw Error("its points are in degrees of longitude and latitude; project them first, as PDAL or las2las can");
    return header;
}

}  // namespace froxel::las
