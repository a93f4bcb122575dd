#include "scene/formats/scans/text_columns.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "base/text/headings.hpp"
#include "scene/formats/scans/cloud.hpp"

namespace froxel {
namespace {

using Triple = TextColumns::Triple;
using Names = std::initializer_list<std::string_view>;
using Values = std::vector<double>;  // A row's numbers, with NaN for its other fields.

constexpr std::size_t sample_rows = 2000;
constexpr std::size_t most_named = 8;

std::vector<Values> sample_of(const DelimitedText& table) {
    std::vector<Values> sample;
    table.sample(sample_rows, [&](Row& row) {
        Values values;
        for (std::size_t column = 0; column < row.size(); ++column) values.push_back(row.number(column).value_or(NAN));
        for (std::size_t column = row.size(); column > 0 && row.text(column - 1).empty(); --column) values.pop_back();
        if (values.size() >= 3) sample.push_back(std::move(values));
    });
    return sample;
}

glm::dvec3 triple_of(const Values& row, const Triple& columns) {
    const auto at = [&](std::size_t column) { return column < row.size() ? row[column] : NAN; };
    return {at(columns[0]), at(columns[1]), at(columns[2])};
}

Triple from(std::size_t first) { return {first, first + 1, first + 2}; }

template <class Holds>
bool mostly(std::span<const Values> sample, const Holds& holds) {
    return 10 * std::ranges::count_if(sample, holds) >= 9 * std::ssize(sample);
}

void measure(TextColumns& columns, std::span<const Values> sample) {
    std::vector<glm::dvec3> positions;
    double largest = 0;
    for (const Values& row : sample) {
        positions.push_back(triple_of(row, columns.position) * columns.stretch);
        const glm::dvec3 color = columns.rgb ? triple_of(row, *columns.rgb) : glm::dvec3(0);
        largest = std::max({largest, color.r, color.g, color.b});
    }
    columns.origin = origin_for(std::move(positions));
    columns.white = largest == 0 ? 255 : white_for(largest, true);
}

void name_unused(TextColumns& columns, const std::function<std::string(std::size_t)>& name_of) {
    const std::vector<std::size_t> used = columns.used();
    std::string names;
    for (std::size_t column = 0, named = 0; column < columns.width; ++column) {
        if (std::ranges::binary_search(used, column) || name_of(column).empty() || ++named > most_named + 1) continue;
        names += (names.empty() ? "" : ", ") + (named > most_named ? "and more" : name_of(column));
    }
    if (!names.empty()) columns.warnings.push_back("leaving out these columns: " + names);
}

// In a cloud, unlike a light table, `height` can only be a position.
PositionColumns position_in(std::span<const std::string> headings) {
    PositionColumns position(headings);
    if (!position.axes[2]) position.axes[2] = find_column(headings, {"h", "height"});
    return position;
}

bool names_degrees(std::span<const std::string> headings) {
    return find_column(headings, {"longitude", "lon", "long", "lng"}) && find_column(headings, {"latitude", "lat"});
}

void read_units(TextColumns& columns, std::span<const std::string> headings) {
    std::array<std::optional<double>, 3> metres;
    for (int axis = 0; axis < 3; ++axis) {
        const std::string& text = headings[columns.position[axis]];
        const std::string unit = Heading(text).unit;
        metres[axis] = metres_in(unit);
        if (unit.starts_with("deg") || unit == "°") throw Error(points_are_in_degrees);
        if (!unit.empty() && !metres[axis])
            throw Error(std::format("column {}: the unit must be m, cm, mm, km, ft, ftUS or in", in_quotes(text)));
    }
    columns.metres_per_unit = metres[0] ? metres[0] : metres[1] ? metres[1] : metres[2];
    for (int axis = 0; axis < 3; ++axis)
        columns.stretch[axis] = metres[axis] ? *metres[axis] / columns.metres_per_unit.value() : 1;
}

bool is_whole(double value) { return value == std::floor(value) || std::isnan(value); }

bool are_normals(std::span<const Values> sample, std::size_t first) {
    return mostly(sample, [&](const Values& row) { return std::abs(length(triple_of(row, from(first))) - 1) < 0.02; });
}

// Colours are shares from 0 to 1, or whole numbers up to `white`.
bool are_colors(std::span<const Values> sample, std::size_t first, double white) {
    const auto all_within = [&](double most) {
        return std::ranges::all_of(sample, [&](const Values& row) {
            const glm::dvec3 each = triple_of(row, from(first));
            return any(isnan(each)) || each == clamp(most > 1 ? round(each) : each, 0.0, most);
        });
    };
    return all_within(1) || all_within(white);
}

// Returns how many columns hold a point's number, or a scanner's row and column, before its position. They show by
// standing before a place on a map, or by being whole beside columns that have decimals.
std::size_t count_numbering(std::span<const Values> sample, std::size_t columns) {
    const auto is_whole_column = [&](std::size_t column) {
        return std::ranges::all_of(sample, [column](const Values& row) { return is_whole(row[column]); });
    };
    for (std::size_t count = 0; count <= 2 && count + 3 <= columns; ++count) {
        if (mostly(sample, [&](const Values& row) { return lies_on_a_map(triple_of(row, from(count))); })) return count;
    }
    for (std::size_t count = 1; count <= 2 && count + 3 <= columns && is_whole_column(count - 1); ++count) {
        const bool reads_well_without = columns >= 6 && (are_normals(sample, 3) || are_colors(sample, 3, 65535));
        const bool has_decimals =
            !is_whole_column(count) && !is_whole_column(count + 1) && (count == 1 || !is_whole_column(4));
        if (has_decimals && sample.size() > 1 && !reads_well_without) return count;
    }
    return 0;
}

// Three columns of unit length are a normal, three more that could be a colour are one, and the first other one is an
// intensity.
void guess_attributes(TextColumns& columns, std::span<const Values> sample, std::size_t end, bool is_pts) {
    std::vector<std::size_t> free;
    for (std::size_t column = columns.position[2] + 1; column < end; ++column) {
        if (!columns.normal && column + 2 < end && are_normals(sample, column)) {
            columns.normal = from(column);
            column += 2;
        } else {
            free.push_back(column);
        }
    }
    for (std::size_t i = is_pts && free.size() > 3 ? 1 : 0; !columns.rgb && i + 2 < free.size(); ++i) {
        const bool is_last = i + 3 == free.size();
        if (free[i + 2] == free[i] + 2 && are_colors(sample, free[i], is_last ? 65535 : 255))
            columns.rgb = from(free[i]);
    }
    // A fourth byte that is 255 or 1 in all rows is an alpha. Otherwise the intensity may be at either end.
    if (const std::size_t after = columns.rgb ? columns.rgb->back() + 1 : end;
        std::ranges::count(free, after) > 0 && are_colors(sample, after - 2, 255) &&
        std::ranges::any_of(sample, [&](const Values& row) { return row[after] != 255 && row[after] != 1; })) {
        columns.warnings.push_back(
            std::format("columns {} to {} are taken for the colour, though it could start one "
                        "later; a header such as 'x y z intensity r g b' says otherwise",
                        after - 2, after));
    }
    std::erase_if(free,
                  [&](std::size_t column) { return columns.rgb && std::ranges::count(*columns.rgb, column) > 0; });
    if (!free.empty()) columns.intensity = free.front();
}

}  // namespace

std::vector<std::size_t> TextColumns::used() const {
    std::vector<std::size_t> columns(position.begin(), position.end());
    for (const std::optional<Triple>& triple : {rgb, normal}) {
        if (triple) columns.insert(columns.end(), triple->begin(), triple->end());
    }
    for (const std::optional<std::size_t>& single : {intensity, classes}) {
        if (single) columns.push_back(*single);
    }
    std::ranges::sort(columns);
    return columns;
}

std::optional<DelimitedText> find_cloud_header(std::string_view file) {
    const auto score = [](std::span<const std::string> headings) {
        return names_degrees(headings) ? 3 : position_in(headings).count();
    };
    return DelimitedText::with_header(file, score, 3, 3);
}

TextColumns columns_by_header(const DelimitedText& table) {
    const std::vector<std::string>& headings = table.headings();
    const PositionColumns position = position_in(headings);
    if (position.count() < 3) throw Error(points_are_in_degrees);
    const auto triple = [&](Names first, Names second, Names third) -> std::optional<Triple> {
        const std::array found{find_column(headings, first), find_column(headings, second),
                               find_column(headings, third)};
        if (!found[0] || !found[1] || !found[2]) return std::nullopt;
        return Triple{*found[0], *found[1], *found[2]};
    };
    TextColumns columns{.position = {position.axes[0].value(), position.axes[1].value(), position.axes[2].value()},
                        .rgb = triple({"r", "red", "rf"}, {"g", "green", "gf"}, {"b", "blue", "bf"}),
                        .normal = triple({"nx", "normalx"}, {"ny", "normaly"}, {"nz", "normalz"}),
                        .intensity = find_column(headings, {"intensity", "i", "scalarintensity", "reflectance"}),
                        .classes = find_column(headings, {"classification", "scalarclassification", "class", "label"}),
                        .width = headings.size()};
    read_units(columns, headings);
    const std::vector<Values> sample = sample_of(table);
    // A class that is a word, such as "tree", is one more column that is left out.
    for (std::optional<std::size_t>* const single : {&columns.intensity, &columns.classes}) {
        const auto is_number = [&](const Values& row) { return **single < row.size() && !std::isnan(row[**single]); };
        if (*single && std::ranges::none_of(sample, is_number)) single->reset();
    }
    const std::vector<std::size_t> used = columns.used();
    const bool skips_a_column = used.back() >= used.size();
    if (table.delimiter() == ' ' && skips_a_column && !sample.empty() &&
        mostly(sample, [&](const Values& row) { return row.size() != headings.size(); })) {
        throw Error(
            std::format("its header has {} words, but its rows have {} fields; put a heading of several words "
                        "in quotes",
                        headings.size(), sample.front().size()));
    }
    if (!sample.empty() && mostly(sample, [&](const Values& row) { return row.size() > headings.size(); }))
        columns.warnings.emplace_back("leaving out the fields past its last heading");
    measure(columns, sample);
    name_unused(columns,
                [&](std::size_t column) { return headings[column].empty() ? "" : in_quotes(headings[column]); });
    return columns;
}

TextColumns columns_by_values(const DelimitedText& table, bool is_pts) {
    std::vector<Values> sample = sample_of(table);
    std::map<std::size_t, std::size_t> rows_by_width{{3, 0}};
    for (const Values& row : sample) ++rows_by_width[row.size()];
    TextColumns columns{
        .width = std::ranges::max_element(rows_by_width, {}, [](const auto& each) { return each.second; })->first};
    std::erase_if(sample, [&](const Values& row) { return row.size() < columns.width; });

    // Names may stand before the numbers, and remarks after them.
    const auto holds_numbers = [&](std::size_t column) {
        return std::ranges::any_of(sample, [column](const Values& row) { return !std::isnan(row[column]); });
    };
    std::size_t first = 0;
    while (first + 3 < columns.width && !(holds_numbers(first) && holds_numbers(first + 1) && holds_numbers(first + 2)))
        ++first;
    std::size_t end = first + 3;
    while (end < columns.width && holds_numbers(end)) ++end;
    columns.position = from(is_pts || first > 0 || sample.empty() ? first : count_numbering(sample, end));
    guess_attributes(columns, sample, end, is_pts);
    measure(columns, sample);

    if (columns.position[0] > 0 || !table.headings().empty()) {
        columns.warnings.push_back(
            std::format("no header names x, y and z, so columns {} to {} are taken for them; a header such as "
                        "'id,northing,easting,height' says otherwise",
                        columns.position[0] + 1, columns.position[2] + 1));
    }
    name_unused(columns,
                [&](std::size_t column) { return column < columns.position[0] ? "" : std::to_string(column + 1); });
    return columns;
}

}  // namespace froxel
