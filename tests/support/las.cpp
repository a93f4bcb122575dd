#include "tests/support/las.hpp"

#include <cstring>

namespace froxel::test {
namespace {

template <class Value>
void put(std::string& bytes, std::size_t offset, const Value& value) {
    std::memcpy(&bytes.at(offset), &value, sizeof(value));
}

std::string projection_record(std::uint16_t kind, const std::string& body) {
    std::string record(54, '\0');
    record.replace(2, 15, "LASF_Projection");
    put(record, 18, kind);
    put(record, 20, static_cast<std::uint16_t>(body.size()));
    return record + body;
}

}  // namespace

LasFile LasFile::tile(const glm::dvec3& corner, std::vector<std::array<std::uint16_t, 2>> geo_keys) {
    LasFile file{.geo_keys = std::move(geo_keys)};
    for (int i = 0; i < 100; ++i) {
        const auto [y, x] = std::div(i, 10);
        file.points.push_back({corner + glm::dvec3(x, y, 0.5 * x), static_cast<std::uint16_t>(10 * corner.z + x)});
    }
    return file;
}

std::string LasFile::bytes() const {
    std::string keys(8 * (geo_keys.size() + 1), '\0');
    for (std::size_t i = 0; i < geo_keys.size(); ++i)
        put(keys, 8 * (i + 1), std::array<std::uint16_t, 4>{geo_keys[i][0], 0, 1, geo_keys[i][1]});
    std::string file = "LASF" + std::string(is_extended ? 371 : 223, '\0');
    put(file, 6, static_cast<std::uint16_t>(well_known_text.empty() ? 0 : 16));
    put(file, 24, std::array<std::uint8_t, 2>{1, static_cast<std::uint8_t>(is_extended ? 4 : 2)});
    put(file, 94, static_cast<std::uint16_t>(file.size()));
    file += projection_record(34735, keys) + projection_record(2112, well_known_text);
    const std::uint16_t record_bytes = is_extended ? 30 : 20;
    const glm::dvec3 offset = floor(points.back().position / 2.0);
    put(file, 96, static_cast<std::uint32_t>(file.size()));
    put(file, 100, std::uint32_t{2});
    put(file, 104, static_cast<std::uint8_t>(is_extended ? 6 : 0));
    put(file, 105, record_bytes);
    put(file, is_extended ? 247 : 107, static_cast<std::uint32_t>(points.size()));
    const glm::dvec3 scale = max(glm::dvec3(0.001), 0.01 * glm::dvec3(greaterThan(offset, glm::dvec3(2e6))));
    put(file, 131, scale);
    put(file, 155, offset);
    for (const Point& point : points) {
        std::string record(record_bytes, '\0');
        put(record, 0, glm::ivec3(round((point.position - offset) / scale)));
        put(record, 12, point.intensity);
        record[is_extended ? 16 : 15] = static_cast<char>(point.class_number);
        if (point.is_withheld) record[15] = static_cast<char>(record[15] | (is_extended ? 4 : 128));
        file += record;
    }
    return file;
}

}  // namespace froxel::test
