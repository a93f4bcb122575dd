#include "scene/lights/light_table.hpp"

#include <format>

#include "base/input_file.hpp"
#include "base/npy.hpp"
#include "scene/formats/file_format.hpp"

namespace froxel {
namespace {

#pragma pack(push, 1)
struct StoredLight {
    std::array<double, 4> sphere;
    std::array<float, 14> floats;
    std::array<char32_t, 5> type;
    std::uint32_t shadow;
};
#pragma pack(pop)

constexpr std::string_view stored_light_descr =
    "[('x', '<f8'), ('y', '<f8'), ('z', '<f8'), ('range', '<f8'), ('r', '<f4'), ('g', '<f4'), ('b', '<f4'), "
    "('intensity', '<f4'), ('dx', '<f4'), ('dy', '<f4'), ('dz', '<f4'), ('inner_angle', '<f4'), "
    "('outer_angle', '<f4'), ('width', '<f4'), ('height', '<f4'), ('ux', '<f4'), ('uy', '<f4'), ('uz', '<f4'), "
    "('type', '<U5'), ('shadow', '<u4')]";

void read_value(const NpyArray& array, std::size_t element, const NpyField& field, Column column, LightRows& rows) {
    if (field.is_text() && rows.set_word(column, array.text(element, field))) return;
    if (column == Column::type && !rows.is_mapped(column))
        LightRows::refuse(column, "must be text: point, spot or rect");
    try {
        rows.set(column, array.number(element, field));
    } catch (const Error& error) {
        LightRows::refuse(column, error.what());
    }
}

void read_structured_row(const NpyArray& array, std::size_t row, LightRows& rows) {
    for (std::size_t i = 0; i < array.fields().size(); ++i) {
        if (const auto column = rows.column(i)) read_value(array, row, array.fields()[i], *column, rows);
    }
}

void read_plain_row(const NpyArray& array, std::size_t row, LightRows& rows) {
    for (std::size_t i = 0; i < 4; ++i) {
        read_value(array, array.is_column_major() ? i * array.shape()[0] + row : row * 4 + i, array.fields().front(),
                   rows.column(i).value(), rows);
    }
}

}  // namespace

LightTable parse_light_npy(std::string_view file, const ColumnMap& columns) {
    const NpyArray array(file);
    const bool is_plain = array.fields().size() == 1 && array.fields().front().name.empty();
    if (is_plain && (array.shape().size() != 2 || array.shape()[1] != 4)) {
        throw Error("the array must be structured, or N x 4 for x, y, z and range");
    }
    std::vector<std::string> headings;
    for (const NpyField& field : array.fields()) headings.push_back(field.name);
    if (is_plain) headings.assign(column_names.begin(), column_names.begin() + 4);
    LightRows rows(columns.renamed(headings), columns.encodings);
    rows.add_rows(is_plain ? array.shape()[0] : array.size(), "row",
                  [&](std::size_t row) { (is_plain ? read_plain_row : read_structured_row)(array, row, rows); });
    return rows.finish();
}

LightTable read_light_table(const Path& path, const std::optional<ColumnMap>& columns) {
    LightTable table = within(path.string(), [&] {
        const InputFile file(path);
        const bool are_raw = columns && columns->stride != 0;
        if (are_raw && !has_table_extension(path)) return parse_light_records(file.bytes(), *columns);
        const ColumnMap named = are_raw ? ColumnMap{} : columns.value_or(ColumnMap{});
        const bool is_npy = extension_of(path) == ".npy" || format_by_signature(file.bytes()) == FileFormat::light_npy;
        return is_npy ? parse_light_npy(file.bytes(), named) : parse_light_csv(file.bytes(), named);
    });
    for (std::string& warning : table.warnings) warning.insert(0, path.string() + ": ");
    return table;
}

std::string format_light_npy(std::span<const Light> lights) {
    constexpr std::array<std::array<char32_t, 5>, 3> types{
        {{'p', 'o', 'i', 'n', 't'}, {'s', 'p', 'o', 't'}, {'r', 'e', 'c', 't'}}};
    std::string file = npy_header(stored_light_descr, std::array{lights.size()});
    file.reserve(file.size() + lights.size() * sizeof(StoredLight));
    for (const Light& light : lights) {
        const StoredLight stored{
            .sphere = {light.position.x, light.position.y, light.position.z, light.range},
            .floats = {light.color.r, light.color.g, light.color.b, light.intensity_candela, light.direction.x,
                       light.direction.y, light.direction.z, light.inner_degrees, light.outer_degrees, light.size.x,
                       light.size.y, light.up.x, light.up.y, light.up.z},
            .type = types[static_cast<std::size_t>(light.type)],
            .shadow = light.shadow ? 1U : 0U};
        file.append(reinterpret_cast<const char*>(&stored), sizeof(stored));
    }
    return file;
}

std::string format_light_csv(std::span<const Light> lights) {
    std::string text =
        "x,y,z,range,r,g,b,intensity,shadow,type,dx,dy,dz,inner_angle,outer_angle,width,height,ux,uy,uz\n";
    const auto add = [&](const auto&... values) { (std::format_to(std::back_inserter(text), "{},", values), ...); };
    for (const Light& light : lights) {
        add(light.position.x, light.position.y, light.position.z, light.range, light.color.r, light.color.g,
            light.color.b, light.intensity_candela, light.shadow ? 1 : 0,
            light_type_names[static_cast<std::size_t>(light.type)]);
        if (light.type != LightType::point)
            add(light.direction.x, light.direction.y, light.direction.z, light.inner_degrees, light.outer_degrees);
        if (light.type == LightType::rect) add(light.size.x, light.size.y, light.up.x, light.up.y, light.up.z);
        text.pop_back();
        text.append(light.type == LightType::point ? 10 : light.type == LightType::spot ? 5 : 0, ',').push_back('\n');
    }
    return text;
}

}  // namespace froxel
