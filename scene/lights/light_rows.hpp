// Defines the columns of a light table and the rules that make a row a light, for every format that holds one.
#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "builder/lights.hpp"

namespace froxel {

enum class Column : std::uint8_t {
    x,
    y,
    z,
    range,
    r,
    g,
    b,
    intensity,
    shadow,
    frame,
    // A point light's row may end before any of these.
    type,
    dx,
    dy,
    dz,
    inner_angle,
    outer_angle,
    width,
    height,
    ux,
    uy,
    uz
};

inline constexpr std::array<std::string_view, 21> column_names{
    "x",  "y",  "z",  "range",       "r",           "g",     "b",      "intensity", "shadow", "frame", "type",
    "dx", "dy", "dz", "inner_angle", "outer_angle", "width", "height", "ux",        "uy",     "uz"};

inline constexpr std::array<const char*, 3> light_type_names{"point", "spot", "rect"};

inline std::string_view name_of(Column column) { return column_names[static_cast<std::size_t>(column)]; }

/// How a column's numbers are written. All but `plain` come from another program's buffer, where `type` is a number and
/// a point light has a cone with no direction.
enum class Encoding : std::uint8_t { plain, mapped, cosine, radians, inverse, inverse_square };
using Encodings = std::array<Encoding, column_names.size()>;

inline constexpr std::size_t max_frames = 1'000'000;

using LightFrames = std::vector<std::shared_ptr<const Lights>>;

struct LightTable {
    LightFrames frames;  ///< There is only one unless the lights move.
    bool has_motion = false;
    bool marks_shadows = false;  ///< If it has no `shadow` column, any of its lights may cast one.
    /// A heading may give the unit of its column. A length without one has the unit of the position.
    std::array<std::optional<double>, column_names.size()> metres_per_unit;
    bool is_on_a_map = false;  ///< Its headings are easting and northing, so Z is up.
    std::vector<std::string> warnings;

    [[nodiscard]] std::optional<double> metres_per_position() const;
    /// Brings the lengths that have a unit to that of the scene. Returns whether any changed.
    bool convert_to(double metres_per_scene_unit);
};

/// Returns the column that a heading names, whatever its case and spacing.
std::optional<Column> column_named(std::string_view heading);

/// Collects a table a value at a time. Its errors name the column; the caller adds the row.
class LightRows {
public:
    /// Throws Error if a needed column is missing, or one appears twice or has a unit of another kind.
    explicit LightRows(std::span<const std::string> headings, const Encodings& encodings = {});

    [[nodiscard]] std::optional<Column> column(std::size_t position) const { return columns_[position]; }
    [[nodiscard]] bool is_mapped(Column column) const {
        return encodings_[static_cast<std::size_t>(column)] != Encoding::plain;
    }
    void set(Column column, double value) {
        const auto index = static_cast<std::size_t>(column);
        values_[index] = encodings_[index] > Encoding::mapped ? decoded(value, encodings_[index]) : value;
        given_[index] = true;
    }
    /// Reads the words that `type` and `shadow` take, and returns false for other columns.
    bool set_word(Column column, std::string_view word);
    void end_row();
    /// Calls `fill` to set each row's values, and ends the row. Errors name it as `noun` and its number.
    void add_rows(std::size_t count, std::string_view noun, const std::function<void(std::size_t)>& fill);
    /// Moves in the rows of later parts of the same table.
    void append(std::span<LightRows> parts);
    [[nodiscard]] LightTable finish();

    [[noreturn]] static void refuse(Column column, std::string_view why);

private:
    static double decoded(double value, Encoding encoding);
    [[nodiscard]] bool has(Column column) const { return given_[static_cast<std::size_t>(column)]; }
    [[nodiscard]] double value(Column column, double absent, double least, double most) const;
    [[noreturn]] static void refuse_value(Column column, double given, double least, double most);
    [[nodiscard]] double needed(Column column, double least, double most) const;
    [[nodiscard]] glm::vec3 direction(Column first) const;
    void read_shape(Light& light) const;

    std::vector<std::optional<Column>> columns_;
    Encodings encodings_;
    std::array<double, column_names.size()> values_{};
    std::bitset<column_names.size()> given_;
    std::map<std::size_t, Lights> frames_;
    LightTable table_;
};

}  // namespace froxel
