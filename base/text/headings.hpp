// The headings of a table's columns, as light tables and text clouds both understand them.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>

namespace froxel {

struct Heading {
    std::string name;  ///< In lower case, without blanks, underscores, hyphens or the marks of a comment.
    std::string unit;  ///< In lower case, from `x (m)`, `X[m]` or `x_m`. It is empty if there is none.

    explicit Heading(std::string_view text);
};

/// The length of a unit such as `ft`, if it is a unit of length.
std::optional<double> metres_in(std::string_view unit);

/// `ft` is written for the US survey foot too. The two differ by two millionths, which is metres in map coordinates, so
/// a unit that is given by name is not converted to one that is so nearly the same.
inline bool is_same_unit(double metres, double other_metres) { return std::abs(metres / other_metres - 1) < 1e-5; }

/// The first column that has the first of these names, or else the second, and so on.
std::optional<std::size_t> find_column(std::span<const std::string> headings,
                                       std::initializer_list<std::string_view> names);

struct PositionColumns {
    std::array<std::optional<std::size_t>, 3> axes;
    bool are_on_a_map = false;  ///< They are easting, northing and height, so Z is up.

    /// In any order, and under the names of surveyors and of other programs.
    explicit PositionColumns(std::span<const std::string> headings);
    [[nodiscard]] int count() const;
};

}  // namespace froxel
