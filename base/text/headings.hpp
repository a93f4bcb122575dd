// Interprets the headings of a table's columns, for both light tables and text clouds.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>

namespace froxel {

struct Heading {
    std::string name;  ///< It is in lower case, without blanks, underscores, hyphens or the marks of a comment.
    std::string unit;  ///< It is in lower case too, and comes from `x (m)`, `X[m]` or `x_m`. It may be empty.

    explicit Heading(std::string_view text);
};

/// Returns the length of a unit such as `ft`, if it is a unit of length.
std::optional<double> metres_in(std::string_view unit);

/// `ft` is written for the US survey foot too. The two differ by two millionths, which is metres in map coordinates, so
/// a unit that is given by name is not converted to one that is so nearly the same.
inline bool is_same_unit(double metres, double other_metres) { return std::abs(metres / other_metres - 1) < 1e-5; }

/// Returns the first column that has the first of these names, or else the second, and so on.
std::optional<std::size_t> find_column(std::span<const std::string> headings,
                                       std::initializer_list<std::string_view> names);

struct PositionColumns {
    std::array<std::optional<std::size_t>, 3> axes;
    bool are_on_a_map = false;  ///< They are easting, northing and height, so Z is up.

    /// Finds the columns in any order, also under the names that surveyors and other programs use.
    explicit PositionColumns(std::span<const std::string> headings);
    [[nodiscard]] int count() const;
};

}  // namespace froxel
