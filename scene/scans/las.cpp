// ASPRS LAS 1.0 to 1.4, and LAZ through LASzip.
#include <laszip/laszip_api.h>

#include <algorithm>
#include <utility>

#include "builder/parallel.hpp"
#include "scene/child_process.hpp"
#include "scene/scans/cloud.hpp"
#include "scene/scans/las_header.hpp"
#include "scene/scans/readers.hpp"

namespace froxel {
namespace {

constexpr std::size_t piece_points = 500'000;  // Ten of LAZ's usual chunks.

using las::Header;

struct Record {
    glm::ivec3 position;
    std::uint16_t intensity;
    std::uint8_t class_number;
    glm::u16vec3 color;
};

// In a child process, which frees all that this leaves.
void decompress(const Path& path, const Header& header, std::size_t first, std::span<Record> records) {
    const auto check = [](laszip_I32 result) {
        if (result != 0) throw Error("LASzip failed");
    };
    laszip_POINTER reader = nullptr;
    laszip_BOOL is_compressed = 0;
    laszip_point* point = nullptr;
    check(laszip_create(&reader));
    check(laszip_open_reader(reader, path.c_str(), &is_compressed));
    check(laszip_get_point_pointer(reader, &point));
    if (first > 0) check(laszip_seek_point(reader, static_cast<laszip_I64>(first)));
    for (Record& record : records) {
        check(laszip_read_point(reader));
        record = {{point->X, point->Y, point->Z},
                  point->intensity,
                  header.is_extended() ? point->extended_classification : point->classification,
                  {point->rgb[0], point->rgb[1], point->rgb[2]}};
    }
}

std::vector<Record> read_records(const InputFile& file, const Header& header, std::size_t first, std::size_t count) {
    std::vector<Record> records(count);
    if (header.is_compressed) {
        const auto fill = [&](std::span<std::byte> to) {
            decompress(file.path(), header, first, {reinterpret_cast<Record*>(to.data()), count});
        };
        if (!fill_in_child(std::as_writable_bytes(std::span(records)), fill))
            throw Error("its compressed points are damaged or cut short");
        return records;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const char* bytes = &file.bytes()[header.first_point + (first + i) * header.record_bytes];
        records[i] = {load<glm::ivec3>(bytes), load<std::uint16_t>(bytes + 12),
                      static_cast<std::uint8_t>(header.is_extended() ? bytes[16] : bytes[15] & 31),
                      header.color_offset == 0 ? glm::u16vec3(0) : load<glm::u16vec3>(bytes + header.color_offset)};
    }
    return records;
}

glm::dvec3 position_of(const Header& header, const Record& record) {
    const double stretch =
        header.metres_per_height && header.metres_per_unit ? *header.metres_per_height / *header.metres_per_unit : 1;
    return (glm::dvec3(record.position) * header.scale + header.offset) * glm::dvec3(1, 1, stretch);
}

// Colours are meant to have 16 bits, but many files hold bytes. Until the largest is known they wait in `color` and
// `disc`. Returns whether any is not black.
bool narrow_colors(std::span<CloudPoint> points) {
    std::uint32_t all_bits = 0;
    for (const CloudPoint& point : points) all_bits |= point.color | point.disc;
    const unsigned shift = (all_bits & 0xff00ff00U) != 0 ? 8 : 0;
    parallel_for(points.size(), piece_points, [&](std::size_t i) {
        const std::uint32_t red_green = points[i].color >> shift;
        points[i].color =
            (red_green & 255U) | (red_green >> 8U & 0xff00U) | std::exchange(points[i].disc, 0) >> shift << 16U;
    });
    return all_bits != 0;
}

}  // namespace

Scene read_las(const InputFile& file, const SceneOptions& options) {
    const Header header = las::read_header(file.bytes());
    if (header.count == 0) throw Error("it has no points");
    read_records(file, header, header.count - 1, 1);  // So that a LAZ that is cut short fails at once.
    CloudColor coloring = choose_color(options, {.rgb = header.color_offset != 0, .intensity = true, .classes = true});
    std::vector<glm::dvec3> sample;
    for (const Record& record : read_records(file, header, 0, std::min<std::size_t>(header.count, 1000)))
        sample.push_back(position_of(header, record));
    const glm::dvec3 origin = origin_for(std::move(sample));

    CloudPoints points(header.count);
    parallel_for((header.count + piece_points - 1) / piece_points, 1, [&](std::size_t piece) {
        const std::size_t first = piece * piece_points;
        const std::span own = std::span(points).subspan(first, std::min(piece_points, points.size() - first));
        CloudPoint* next = own.data();
        for (const Record& record : read_records(file, header, first, own.size())) {
            CloudPoint& point = *next++;
            point = {to_floats(position_of(header, record) - origin), record.class_number, 0};
            if (coloring == CloudColor::intensity) point.color = pack_intensity(record.intensity);
            if (coloring == CloudColor::rgb)
                point = {point.position, record.color.r | std::uint32_t{record.color.g} << 16U, record.color.b};
        }
        if (header.is_compressed) return file.count_progress(file.bytes().size() * own.size() / points.size());
        file.finish(
            file.bytes().substr(header.first_point + first * header.record_bytes, own.size() * header.record_bytes));
    });
    if (coloring == CloudColor::rgb && !narrow_colors(points)) coloring = choose_color(options, {});

    Scene scene = cloud_scene(std::move(points), origin, coloring);
    scene.up = glm::dvec3(0, 0, 1);
    scene.metres_per_unit = header.metres_per_unit;
    return scene;
}

}  // namespace froxel
