#include <format>

#include "scene/formats/scans/cloud.hpp"
#include "scene/formats/scans/las.hpp"

namespace froxel::las {
namespace {

constexpr std::size_t most_points_per_laz_byte = 64;  // Real files hold under one.

// For each point format, these give a record's length and where its colour lies.
constexpr std::array<std::size_t, 11> least_record_bytes{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
constexpr std::array<std::size_t, 11> color_offsets{0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};

template <class Number>
Number field(std::string_view bytes, std::size_t offset) {
    if (offset > bytes.size() || bytes.size() - offset < sizeof(Number)) throw Error("the file is cut short");
    return load<Number>(&bytes[offset]);
}

// Searches the variable-length records after the header, or with 64-bit lengths those after the points.
template <class Length>
void find_projection(ProjectionRecords& found, std::string_view file, std::uint64_t at, std::uint32_t count) {
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto length = field<Length>(file.substr(std::min<std::uint64_t>(at, file.size())), 20);
        const std::size_t body = at + 52 + sizeof(Length);
        if (body > file.size() || length > file.size() - body) throw Error("the file is cut short");
        const int kind = file.substr(at + 2).starts_with("LASF_Projection") ? field<std::uint16_t>(file, at + 18) : 0;
        if (kind == 2112) found.well_known_text = file.substr(body, length);
        if (kind == 34735) found.geo_keys = file.substr(body, length);
        if (kind == 34736) found.geo_doubles = file.substr(body, length);
        at = body + length;
    }
}

// Where a version 1.4 file's two counts differ, the specification has the older one win unless it is 0.
void read_long_count(Header& header, std::string_view file) {
    const auto count = field<std::uint64_t>(file, 247);
    if (header.count == 0) header.count = count;
    if (header.count != count)
        header.warnings.push_back(
            std::format("its header counts both {} and {} points; the first is used", header.count, count));
}

// A writer that was stopped leaves a count that is too low.
void point_out_uncounted(Header& header, std::string_view file, std::size_t minor_version) {
    std::uint64_t end = file.size();
    for (const std::size_t start_of_more : {minor_version >= 3 ? 227 : 0, minor_version >= 4 ? 235 : 0}) {
        const auto start = start_of_more == 0 ? 0 : field<std::uint64_t>(file, start_of_more);
        if (start >= header.first_point) end = std::min(end, start);
    }
    const std::uint64_t room = (end - header.first_point) / header.record_bytes;
    if (header.is_compressed || room <= header.count) return;
    const std::string counts = std::format("its header counts {} points, but there is room for {}", header.count, room);
    if (header.count == 0) throw Error(counts + "; mend the header, as `lasinfo -repair` does");
    header.warnings.push_back(counts + "; leaving out the rest");
}

void name_unread_fields(Header& header) {
    std::string names;
    const auto add = [&](bool has, std::string_view name) {
        if (has) names.append(names.empty() ? "" : ", ").append(name);
    };
    add(header.format == 4 || header.format == 5 || header.format >= 9, "waveforms");
    add(header.format == 8 || header.format == 10, "near infrared");
    add(header.record_bytes > least_record_bytes[header.format], "extra bytes");
    if (!names.empty()) header.warnings.push_back("leaving out its points' " + names);
}

}  // namespace

Header read_header(std::string_view file, bool uses_codes) {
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
    if (const int major_version = field<std::uint8_t>(file, 24); major_version != 1)
        throw Error(std::format("it has version {}.{}, and only 1.x is read", major_version, minor_version));
    header.has_flags = minor_version > 0;
    const std::size_t least_bytes = minor_version >= 4 ? 375 : minor_version == 3 ? 235 : 227;
    if (header_bytes > header.first_point || header_bytes < least_bytes)
        throw Error("its header has an impossible length");
    ProjectionRecords records{.prefers_text = (field<std::uint16_t>(file, 6) & 16U) != 0, .uses_codes = uses_codes};
    find_projection<std::uint16_t>(records, file.substr(0, header.first_point), header_bytes,
                                   field<std::uint32_t>(file, 100));
    if (minor_version >= 4) {
        read_long_count(header, file);
        find_projection<std::uint64_t>(records, file, field<std::uint64_t>(file, 235), field<std::uint32_t>(file, 243));
    }
    header.projection = read_projection(records);
    if (header.format >= least_record_bytes.size() || header.record_bytes < least_record_bytes[header.format])
        throw Error(std::format("there is no point format {} of {} bytes", header.format, header.record_bytes));
    header.color_offset = color_offsets[header.format];
    if (!is_in_bounds(header.scale) || !is_in_bounds(header.offset) || any(equal(header.scale, glm::dvec3(0))))
        throw Error("its scale is 0, or its scale or offset is NaN or too large");
    const std::size_t room = file.size() - header.first_point;
    if (header.count > (header.is_compressed ? room * most_points_per_laz_byte : room / header.record_bytes))
        throw Error(std::format("the file is cut short: it cannot hold the {} points that it claims", header.count));
    if (header.count > most_points) throw Error(std::format("its points are past the limit of {}", most_points));
    if (header.projection.kind == Projection::Kind::geographic &&
        all(lessThan(abs(field<glm::dvec4>(file, 179)), glm::dvec4(360))))
        throw Error(points_are_in_degrees);
    point_out_uncounted(header, file, minor_version);
    name_unread_fields(header);
    return header;
}

}  // namespace froxel::las
