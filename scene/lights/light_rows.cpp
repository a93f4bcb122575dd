#include "scene/lights/light_rows.hpp"

#include <algorithm>
#include <format>
#include <numbers>
#include <utility>

#include "base/files.hpp"
#include "base/text/headings.hpp"
#include "builder/limits.hpp"

namespace froxel {
namespace {

constexpr double brightest = 1e15;            // This leaves a float room for falloff and sums.
constexpr double default_outer_degrees = 45;  // glTF has the same default.

Column after(Column column, int steps) { return static_cast<Column>(static_cast<int>(column) + steps); }

bool is_length(Column column) { return column <= Column::range || column == Column::width || column == Column::height; }

void check_unit(Column column, std::string_view heading) {
    const std::string unit = Heading(heading).unit;
    const auto check = [&](bool fits, std::string_view units) {
        if (!unit.empty() && !fits)
            throw Error(std::format("column {}: its values must be {}", in_quotes(heading), units));
    };
    if (is_length(column)) return check(metres_in(unit).has_value(), "in m, cm, mm, km, ft, ftUS or in");
    if (column == Column::intensity) return check(unit == "cd" || unit == "candela", "in candela");
    if (column == Column::inner_angle || column == Column::outer_angle)
        return check(unit == "deg" || unit == "degrees" || unit == "°", "in degrees, or be mapped with --columns");
    check(column > Column::type && metres_in(unit), "plain numbers, with no unit");  // A direction has any length.
}

}  // namespace

std::optional<Column> column_named(std::string_view heading) {
    std::string name = Heading(heading).name;
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> other_names{
        {{"radius", "range"}, {"red", "r"}, {"green", "g"}, {"blue", "b"}}};
    for (const auto& [other, ours] : other_names) {
        if (name == other) name = ours;
    }
    const auto* const found = std::ranges::find(column_names, name, [](auto own) { return Heading(own).name; });
    if (found == column_names.end()) return std::nullopt;
    return static_cast<Column>(found - column_names.begin());
}

std::optional<double> LightTable::metres_per_position() const {
    return metres_per_unit[0] ? metres_per_unit[0] : metres_per_unit[1] ? metres_per_unit[1] : metres_per_unit[2];
}

bool LightTable::convert_to(double metres_per_scene_unit) {
    const auto factor = [&](Column column) {
        const std::optional<double> own = metres_per_unit[static_cast<std::size_t>(column)];
        const double metres = own.value_or(metres_per_position().value_or(metres_per_scene_unit));
        return is_same_unit(metres, metres_per_scene_unit) ? 1 : metres / metres_per_scene_unit;
    };
    const glm::dvec4 of_sphere(factor(Column::x), factor(Column::y), factor(Column::z), factor(Column::range));
    const glm::dvec2 of_size(factor(Column::width), factor(Column::height));
    if (of_sphere == glm::dvec4(1) && of_size == glm::dvec2(1)) return false;
    for (std::shared_ptr<const Lights>& frame : frames) {
        if (frame->empty()) continue;
        Lights lights = *frame;
        for (Light& light : lights) {
            light.position *= glm::dvec3(of_sphere);
            light.range *= of_sphere.w;
            light.size *= of_size;
            if (!all(lessThanEqual(abs(light.position), glm::dvec3(max_coordinate))))
                throw Error(std::format("in the scene's unit, a position is past the limit of {:g}", max_coordinate));
        }
        frame = std::make_shared<const Lights>(std::move(lights));
    }
    return true;
}

LightRows::LightRows(std::span<const std::string> headings, const Encodings& encodings) : encodings_(encodings) {
    std::string ignored;
    const PositionColumns position(headings);
    table_.is_on_a_map = position.are_on_a_map;
    const bool has_range = find_column(headings, {"range"}).has_value();
    for (const std::string& heading : headings) {
        const auto* const axis = std::ranges::find(position.axes, columns_.size());
        std::optional<Column> column = axis == position.axes.end()
                                           ? column_named(heading)
                                           : after(Column::x, static_cast<int>(axis - position.axes.begin()));
        if (has_range && Heading(heading).name == "radius") column.reset();  // It is then the size of the lamp itself.
        if (column) {
            check_unit(*column, heading);
            table_.metres_per_unit[static_cast<std::size_t>(*column)] = metres_in(Heading(heading).unit);
        }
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

double LightRows::decoded(double value, Encoding encoding) {
    switch (encoding) {
        case Encoding::cosine: return glm::degrees(std::acos(std::clamp(value, -1.0, 1.0)));
        case Encoding::radians:
            return glm::degrees(std::abs(value - std::numbers::pi) < 1e-3 ? std::numbers::pi : value);
        case Encoding::inverse: return 1 / value;
        default: return 1 / std::sqrt(value);
    }
}

bool LightRows::set_word(Column column, std::string_view word) {
    if (column != Column::type && column != Column::shadow) return false;
    if (is_mapped(column) && word.find_first_not_of("0123456789.") == std::string_view::npos) return false;
    const std::string lower = lower_case(word);
    if (column == Column::shadow) {
        const bool casts = lower == "true" || lower == "yes";
        if (!casts && lower != "false" && lower != "no") return false;
        set(column, casts ? 1 : 0);
        return true;
    }
    const auto* const type = std::ranges::find(light_type_names, lower);
    if (type == light_type_names.end())
        refuse(column, std::format("must be point, spot or rect, but is {}", in_quotes(word)));
    set(column, static_cast<double>(type - light_type_names.begin()));
    return true;
}

double LightRows::value(Column column, double absent, double least, double most) const {
    if (!has(column)) return absent;
    const double given = values_[static_cast<std::size_t>(column)];
    if (!(given >= least && given <= most)) refuse_value(column, given, least, most);
    return given;
}

void LightRows::refuse_value(Column column, double given, double least, double most) {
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
    const bool is_spot =
        has(Column::outer_angle) && !(is_mapped(Column::outer_angle) && direction(Column::dx) == glm::vec3(0));
    light.type = static_cast<LightType>(value(Column::type, is_spot ? 1 : 0, 0, 2));
    if (light.type != LightType::point) read_shape(light);

    const double frame = table_.has_motion ? needed(Column::frame, 0, max_frames - 1) : 0;
    if (frame != std::floor(frame)) refuse(Column::frame, std::format("must be a whole number, but is {:g}", frame));
    Lights& lights = frames_[static_cast<std::size_t>(frame)];
    check_light_count(lights.size() + 1);
    lights.push_back(light);
    given_.reset();
}

void LightRows::add_rows(std::size_t count, std::string_view noun, const std::function<void(std::size_t)>& fill) {
    if (!table_.has_motion) {
        check_light_count(count);
        frames_[0].reserve(count);
    }
    for (std::size_t row = 0; row < count; ++row) {
        try {
            fill(row);
            end_row();
        } catch (const Error& error) {
            throw Error(std::format("{} {} (from 0): {}", noun, row, error.what()));
        }
    }
}

void LightRows::append(std::span<LightRows> parts) {
    std::map<std::size_t, std::size_t> counts;
    for (const LightRows& part : parts) {
        for (const auto& [frame, lights] : part.frames_) check_light_count(counts[frame] += lights.size());
    }
    for (const auto& [frame, count] : counts) frames_[frame].reserve(count);
    for (LightRows& part : parts) {
        for (const auto& [frame, lights] : std::exchange(part.frames_, {}))
            frames_[frame].insert(frames_[frame].end(), lights.begin(), lights.end());
    }
}

LightTable LightRows::finish() {
    table_.frames.resize(frames_.empty() ? 1 : frames_.rbegin()->first + 1, std::make_shared<const Lights>());
    for (auto& [frame, lights] : frames_) table_.frames[frame] = std::make_shared<const Lights>(std::move(lights));
    return std::move(table_);
}

}  // namespace froxel
