#include <algorithm>
#include <format>

#include "base/text/delimited.hpp"
#include "base/text/headings.hpp"
#include "base/text/text.hpp"
#include "scene/lights/light_table.hpp"

namespace froxel {
namespace {

void read_row(LightRows& rows, Row& row, std::size_t columns) {
    for (std::size_t i = 0; i < std::max(columns, row.size()); ++i) {
        const std::optional<Column> column = i < columns ? rows.column(i) : std::nullopt;
        const bool is_cut_short = i >= row.size() && column && *column < Column::type;
        if (is_cut_short || (i >= columns && !row.text(i).empty())) {
            throw Error(std::format("it has {} fields, but the header has {}{}", row.size(), columns,
                                    is_cut_short ? std::format(", so column '{}' is missing", name_of(*column)) : ""));
        }
        if (!column || row.is_missing(i) || rows.set_word(*column, row.text(i))) continue;
        rows.set(*column, row.needed_number(i, name_of(*column)));
    }
    rows.end_row();
}

// Counting lines takes a hundredth of the time that reading them does, and no memory.
void check_row_count(std::string_view body) {
    constexpr std::size_t shortest_row = std::string_view("0,0,0,0\n").size();
    if (body.size() / shortest_row > max_lights) check_light_count(std::ranges::count(body, '\n'));
}

}  // namespace

LightTable parse_light_csv(std::string_view text, const ColumnMap& columns) {
    const auto needed_columns = [&](std::span<const std::string> headings) {
        const auto mapped =
            std::ranges::count_if(headings, [&](const std::string& each) { return columns.maps(each); });
        return static_cast<int>(mapped) + PositionColumns(headings).count() +
               (find_column(headings, {"range", "radius"}) ? 1 : 0);
    };
    const std::optional<DelimitedText> table = DelimitedText::with_header(text, needed_columns, 2, 4);
    if (!table) {
        check_utf8(text);
        throw Error("no header row names the columns x, y, z and range; --columns maps other names to those");
    }
    const std::vector<std::string>& headings = table->headings();
    LightRows rows = within(std::format("row {}", table->header_row()),
                            [&] { return LightRows(columns.renamed(headings), columns.encodings); });
    if (!find_column(headings, {"frame"})) check_row_count(table->body());
    std::vector<LightRows> parts = table->read(
        rows, [&](LightRows& part, Row& row) { read_row(part, row, headings.size()); },
        [](LightRows& /*part*/, std::string_view /*text*/) {});
    rows.append(parts);
    LightTable lights = rows.finish();
    lights.warnings.insert(lights.warnings.end(), table->warnings().begin(), table->warnings().end());
    return lights;
}

}  // namespace froxel
