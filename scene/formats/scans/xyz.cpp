// Points as rows of text: XYZ in its many forms, CSV, and Leica's PTS.
#include <format>

#include "base/text/text.hpp"
#include "scene/formats/readers.hpp"
#include "scene/formats/scans/cloud.hpp"
#include "scene/formats/scans/text_columns.hpp"

namespace froxel {
namespace {

// A height grid's rows would pass for points.
void refuse_height_grid(std::string_view file) {
    const std::string first = lower_case(Words(Lines::of_file(file).next()).next());
    if (first == "ncols" || first == "nrows")
        throw Error("it is an ESRI height grid, not a list of points; convert it, as `gdal_translate -of XYZ` does");
}

class PointReader {
public:
    PointReader(const DelimitedText& table, const TextColumns& columns, CloudColor coloring, bool is_pts)
        : columns_(&columns),
          coloring_(coloring),
          is_pts_(is_pts),
          has_commas_(table.delimiter() == ','),
          least_fields_(columns.used().back() + 1) {}

    void read(CloudPoints& points, Row& row) const {
        if (is_pts_ && row.size() == 1 && row.number(0)) return;  // Each scan starts with its number of points.
        check_length(row);
        const glm::dvec3 position = triple(row, columns_->position, {"x", "y", "z"}) * columns_->stretch;
        const std::uint32_t normal =
            columns_->normal ? gpu::pack_normal(to_floats(triple(row, *columns_->normal, {"nx", "ny", "nz"}))) : 0;
        points.push_back({to_floats(position - columns_->origin), color_of(row), normal});
    }

private:
    void check_length(Row& row) const {
        if (row.size() < least_fields_)
            throw Error(std::format("it has {} fields, but a point needs {}", row.size(), least_fields_));
        if (has_commas_ && row.size() > columns_->width && row.number(columns_->width)) {
            throw Error(std::format("it has {} fields, but the table has {} columns; a number may have a comma in it",
                                    row.size(), columns_->width));
        }
    }

    static double value(Row& row, std::size_t column, std::string_view name) {
        return row.is_missing(column) ? NAN : row.needed_number(column, name);
    }

    static glm::dvec3 triple(Row& row, const TextColumns::Triple& columns, std::array<std::string_view, 3> names) {
        return {value(row, columns[0], names[0]), value(row, columns[1], names[1]), value(row, columns[2], names[2])};
    }

    [[nodiscard]] std::uint32_t color_of(Row& row) const {
        if (coloring_ == CloudColor::rgb)
            return pack_color(triple(row, columns_->rgb.value(), {"r", "g", "b"}), columns_->white);
        const bool has_intensity = coloring_ == CloudColor::intensity;
        return pack_measure(coloring_, has_intensity ? value(row, columns_->intensity.value(), "intensity") : 0,
                            columns_->classes ? row.number(*columns_->classes).value_or(0) : 0);
    }

    const TextColumns* columns_;
    CloudColor coloring_;
    bool is_pts_;
    bool has_commas_;
    std::size_t least_fields_;
};

}  // namespace

Scene read_xyz(const InputFile& file, const SceneOptions& options) {
    refuse_height_grid(file.bytes());
    const bool is_pts = extension_of(file.path()) == ".pts";
    std::optional<DelimitedText> table = find_cloud_header(file.bytes());
    const bool has_header = table.has_value();
    if (!has_header) table = DelimitedText::of_numbers(file.bytes());
    if (!table) {
        check_utf8(file.bytes());
        throw Error("no row near its top has three numbers, for x, y and z");
    }
    const TextColumns columns = has_header ? columns_by_header(*table) : columns_by_values(*table, is_pts);
    const CloudColor coloring =
        choose_color(options, {columns.rgb.has_value(), columns.intensity.has_value(), columns.classes.has_value()});

    const PointReader reader(*table, columns, coloring, is_pts);
    std::vector<CloudPoints> pieces = table->read(
        CloudPoints(), [&](CloudPoints& points, Row& row) { reader.read(points, row); },
        [&](CloudPoints& points, std::string_view text) {
            points.shrink_to_fit();
            file.finish(text);
        });
    CloudPoints points = join_pieces(std::move(pieces));
    if (points.empty()) throw Error("it has a header, but no points");
    Scene scene = cloud_scene(std::move(points), columns.origin, coloring);
    scene.up = glm::dvec3(0, 0, 1);
    scene.metres_per_unit = columns.metres_per_unit;
    scene.warnings = columns.warnings;
    append(scene.warnings, table->warnings());
    return scene;
}

}  // namespace froxel
