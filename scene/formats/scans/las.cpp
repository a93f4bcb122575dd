// ASPRS LAS 1.0 to 1.4, and LAZ through LASzip.
#include <laszip/laszip_api.h>

#include <algorithm>
#include <utility>

#include "base/child_process.hpp"
#include "base/parallel.hpp"
#include "base/text/text.hpp"
#include "scene/formats/readers.hpp"
#include "scene/formats/scans/cloud.hpp"
#include "scene/formats/scans/las.hpp"

namespace froxel {
namespace {

constexpr std::size_t piece_points = 500'000;  // That is ten of LAZ's usual chunks.
constexpr std::size_t sample_size = 4096;

using las::Header;

struct Record {
    glm::ivec3 position;
    std::uint16_t intensity;
    std::uint8_t class_number;
    bool is_withheld;  // The specification makes this the same as deleted.
    glm::u16vec3 color;
};

// `first` is the byte with a point's class in formats 0 to 5, or with its flags in later ones. `second` follows it.
void classify(Record& record, const Header& header, std::uint8_t first, std::uint8_t second) {
    record.class_number = header.is_extended() ? second : header.has_flags ? first & 31U : first;
    record.is_withheld = header.is_extended() ? (first & 4U) != 0 : header.has_flags && (first & 128U) != 0;
}

// This runs in a child process, which frees all that it leaves.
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
        record = {.position = {point->X, point->Y, point->Z},
                  .intensity = point->intensity,
                  .color = {point->rgb[0], point->rgb[1], point->rgb[2]}};
        const unsigned legacy_flags = point->synthetic_flag | point->keypoint_flag << 1U | point->withheld_flag << 2U;
        classify(record, header, header.is_extended() ? legacy_flags : point->classification | legacy_flags << 5U,
                 point->extended_classification);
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
        records[i] = {.position = load<glm::ivec3>(bytes), .intensity = load<std::uint16_t>(bytes + 12)};
        if (header.color_offset != 0) records[i].color = load<glm::u16vec3>(bytes + header.color_offset);
        classify(records[i], header, bytes[15], bytes[16]);
    }
    return records;
}

// Until the whole file has given an origin, a point's `position` holds the bits of the record's three integers.
CloudPoint point_of(const Record& record, CloudColor coloring) {
    const auto position = std::bit_cast<glm::vec3>(record.position);
    if (coloring != CloudColor::rgb)
        return {position, pack_measure(coloring, record.intensity, record.class_number), 0};
    return {position, record.color.r | std::uint32_t{record.color.g} << 16U, record.color.b};
}

// Reads all but the withheld points.
CloudPoints read_points(const InputFile& file, const Header& header, CloudColor coloring) {
    CloudPoints points(header.count);
    std::vector<std::size_t> kept((header.count + piece_points - 1) / piece_points);
    parallel_for(kept.size(), 1, [&](std::size_t piece) {
        const std::size_t first = piece * piece_points;
        const std::size_t count = std::min(piece_points, points.size() - first);
        std::size_t next = first;
        for (const Record& record : read_records(file, header, first, count)) {
            if (!record.is_withheld) points[next++] = point_of(record, coloring);
        }
        kept[piece] = next - first;
        if (header.is_compressed) return file.count_progress(file.bytes().size() * count / points.size());
        file.finish(file.bytes().substr(header.first_point + first * header.record_bytes, count * header.record_bytes));
    });
    std::size_t end = 0;
    for (std::size_t piece = 0; piece < kept.size(); end += kept[piece++]) {
        if (end < piece * piece_points)
            std::copy_n(points.data() + piece * piece_points, kept[piece], points.data() + end);
    }
    points.resize(end);
    return points;
}

// Turns the integers into positions from an origin among them, which it returns. Heights take the unit of x and y.
glm::dvec3 place_points(std::span<CloudPoint> points, const Header& header) {
    const las::Projection& projection = header.projection;
    const bool has_both_units = projection.metres_per_height && projection.metres_per_unit;
    const glm::dvec3 stretch(1, 1, has_both_units ? *projection.metres_per_height / *projection.metres_per_unit : 1);
    const auto position_of = [&](const CloudPoint& point) {
        return (glm::dvec3(std::bit_cast<glm::ivec3>(point.position)) * header.scale + header.offset) * stretch;
    };
    std::vector<glm::dvec3> sample;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / sample_size) {
        const glm::dvec3 position = position_of(points[i]);
        if (length(position) > length(header.scale)) sample.push_back(position);  // Its steps may miss 0 0 0.
    }
    const glm::dvec3 origin = origin_for(std::move(sample));
    parallel_for(points.size(), piece_points,
                 [&](std::size_t i) { points[i].position = to_floats(position_of(points[i]) - origin); });
    return origin;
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
    const Header header = las::read_header(file.bytes(), options.converts);
    if (header.count == 0) throw Error("it has no points");
    read_records(file, header, header.count - 1, 1);  // A LAZ that is cut short then fails at once.
    CloudColor coloring = choose_color(options, {.rgb = header.color_offset != 0, .intensity = true, .classes = true});
    CloudPoints points = read_points(file, header, coloring);
    if (coloring == CloudColor::rgb && !points.empty() && !narrow_colors(points)) {
        // Its colours are all black. Heights need each point's class, to tell noise.
        coloring = choose_color(options, {});
        points = CloudPoints();
        points = read_points(file, header, coloring);
    }
    if (points.empty()) throw Error("all of its points are withheld");
    const std::size_t withheld = header.count - points.size();
    const glm::dvec3 origin = place_points(points, header);

    Scene scene = cloud_scene(std::move(points), origin, coloring);
    const las::Projection& projection = header.projection;
    scene.up = projection.kind == las::Projection::Kind::geocentric && length(origin) > 0 ? normalize(origin)
                                                                                          : glm::dvec3(0, 0, 1);
    scene.metres_per_unit =
        projection.metres_per_unit || !options.converts ? projection.metres_per_unit : projection.metres_per_height;
    scene.warnings = header.warnings;
    if (!options.metres_per_unit) append(scene.warnings, projection.warnings);
    if (withheld > 0) scene.warnings.push_back("leaving out " + counted(withheld, "withheld point"));
    return scene;
}

}  // namespace froxel
