#include "scene/light_rows.hpp"

#include <algorithm>
#include <format>

#include "builder/limits.hpp"
#include "scene/files.hpp"

namespace froxel {
namespace {

constexpr double brightest = 1e15;            // Leaves a float room for falloff and sums.
constexpr double default_outer_degrees = 45;  // glTF's.

std::string_view name_of(Column column) { return column_names[static_cast<std::size_t>(column)]; }

Column after(Column column, int steps) { return static_cast<Column>(static_cast<int>(column) + steps); }

std::string letters_and_digits(std::string_view text) {
    std::string kept = lower_case(text);
    std::erase_if(kept, [](char letter) { return letter == ' ' || letter == '_' || letter == '-' || letter == '#'; });
    return kept;
}

bool takes_unit(Column column, std::string_view unit) {
    if (column == Column::intensity) return unit == "cd" || unit == "candela";
    if (column == Column::inner_angle || column == Column::outer_angle)
        return unit == "deg" || unit == "degrees" || unit == "°";
    return unit == "m" || unit == "metres" || unit == "meters";
}

}  // namespace

std::optional<Column> column_named(std::string_view heading) {
    const std::size_t bracket = heading.find_first_of("([");
    std::string name = letters_and_digits(heading.substr(0, bracket));
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> other_names{
        {{"radius", "range"}, {"red", "r"}, {"green", "g"}, {"blue", "b"}}};
    for (const auto& [other, ours] : other_names) {
        if (name == other) name = ours;
    }
    const auto* const found = std::ranges::find(column_names, name, letters_and_digits);
    if (found == column_names.end()) return std::nullopt;
    const auto column = static_cast<Column>(found - column_names.begin());
    if (bracket != std::string_view::npos) {
        const std::string_view unit = heading.substr(bracket + 1, heading.find_first_of(")]", bracket) - bracket - 1);
        if (!takes_unit(column, lower_case(unit))) {
            throw Error(std::format(
                "column {}: values are read as scene units, candela and degrees; convert them or drop the unit",
                in_quotes(heading)));
        }
    }
    return column;
}

LightRows::LightRows(std::span<const std::string> headings) {
    std::string ignored;
    for (const std::string& heading : headings) {
        const std::optional<Column> column = column_named(heading);
        if (column && std::ranges::find(columns_, column) != columns_.end()) refuse(*column, "appears twice");
        if (!column && !heading.empty() && ignored.size() < 200)
            ignored += (ignored.empty() ? "" : ", ") + in_quotes(heading);
        columns_.push_back(column);
    }
    for (const Column column : {Column::x, Column::y, Column::z, Column::range}) {
        if (std::ranges::find(columns_, column) == columns_.end()) refuse(column, "is missing from the header");
    }
    if (!ignored.empty()) table_.warnings.push_back("ignoring columns that are not a light's: " + ignored);
    table_.has_motion = std::ranges::find(columns_, Column::frame) != columns_.end();
    table_.marks_shadows = std::ranges::find(columns_, Column::shadow) != columns_.end();
}

void LightRows::refuse(Column column, std::string_view why) {
    throw Error(std::format("column '{}' {}", name_of(column), why));
}

void LightRows::set(Column column, double value) {
    values_[static_cast<std::size_t>(column)] = value;
    given_.set(static_cast<std::size_t>(column));
}

bool LightRows::set_word(Column column, std::string_view word) {
    if (column != Column::type && column != Column::shadow) return false;
    const std::string lower = lower_case(word);
    if (column == Column::shadow) {
        const bool casts = lower == "true" || lower == "yes";
        if (!casts && lower != "false" && lower != "no") return false;
        set(column, casts ? 1 : 0);
        return true;
    }
    constexpr std::array<std::string_view, 3> types{"point", "spot", "rect"};
    const auto* const type = std::ranges::find(types, lower);
    if (type == types.end()) refuse(column, std::format("must be point, spot or rect, but is {}", in_quotes(word)));
    set(column, static_cast<double>(type - types.begin()));
    return true;
}

double LightRows::value(Column column, double absent, double least, double most) const {
    if (!has(column)) return absent;
    const double given = values_[static_cast<std::size_t>(column)];
    if (given >= least && given <= most) return given;
    if (std::isnan(given)) refuse(column, "is NaN");
    if (least == 0 && given < 0) refuse(column, std::format("must not be negative, but is {:g}", given));
    refuse(column, std::format("must be from {:g} to {:g}, but is {:g}", least, most, given));
}

double LightRows::needed(Column column, double least, double most) const {
    if (!has(column)) refuse(column, "is empty");
    return value(column, 0, least, most);
}

glm::vec3 LightRows::direction(Column first) const {
    glm::vec3 vector;
    for (int axis = 0; axis < 3; ++axis)
        vector[axis] = static_cast<float>(value(after(first, axis), 0, -max_coordinate, max_coordinate));
    return vector;
}

void LightRows::read_shape(Light& light) const {
    light.direction = direction(Column::dx);
    if (light.direction == glm::vec3(0)) {
        throw Error(std::format("columns 'dx', 'dy' and 'dz' must give a {} its direction",
                                light.type == LightType::spot ? "spot" : "rectangle"));
    }
    if (light.type == LightType::spot) {
        const double outer = value(Column::outer_angle, default_outer_degrees, 0, 180);
        light.outer_degrees = static_cast<float>(outer);
        light.inner_degrees = static_cast<float>(value(Column::inner_angle, 0, 0, outer));
        return;
    }
    light.size = {needed(Column::width, 0, max_coordinate), needed(Column::height, 0, max_coordinate)};
    light.up = direction(Column::ux);
}

void LightRows::end_row() {
    Light light;
    for (int axis = 0; axis < 3; ++axis) {
        light.position[axis] = needed(after(Column::x, axis), -max_coordinate, max_coordinate);
        light.color[axis] = static_cast<float>(value(after(Column::r, axis), 1, 0, brightest));
    }
    light.range = needed(Column::range, 0, HUGE_VAL);
    light.intensity_candela = static_cast<float>(value(Column::intensity, 1, 0, brightest));
    light.shadow = value(Column::shadow, table_.marks_shadows ? 0 : 1, 0, 1) != 0;
    light.type = static_cast<LightType>(value(Column::type, has(Column::outer_angle) ? 1 : 0, 0, 2));
    if (light.type != LightType::point) read_shape(light);

    const double frame = table_.has_motion ? needed(Column::frame, 0, max_frames - 1) : 0;
    if (frame != std::floor(frame)) refuse(Column::frame, std::format("must be a whole number, but is {:g}", frame));
    const auto index = static_cast<std::size_t>(frame);
    if (index >= frames_.size()) frames_.resize(index + 1);
    if (frames_[index].size() == max_lights)
        throw Error(std::format("a frame is past the limit of {} lights", max_lights));
    frames_[index].push_back(light);
    given_.reset();
}

LightTable LightRows::finish() {
    for (Lights& frame : frames_) table_.frames.push_back(std::make_shared<const Lights>(std::move(frame)));
    return std::move(table_);
}

}  // namespace froxel
