// Which columns of a text cloud hold what: by its header, or else by its values.
#pragma once

#include <glm/glm.hpp>

#include "base/text/delimited.hpp"

namespace froxel {

struct TextColumns {
    using Triple = std::array<std::size_t, 3>;

    Triple position{0, 1, 2};
    std::optional<Triple> rgb, normal;
    std::optional<std::size_t> intensity, classes;
    std::size_t width = 3;                  ///< The header has so many columns, or else most rows do.
    double white = 255;                     ///< A full channel of `rgb` has this value.
    std::optional<double> metres_per_unit;  ///< This is the unit of x, if its heading gives one.
    glm::dvec3 stretch{1};                  ///< These factors bring y and z to the unit of x.
    glm::dvec3 origin{0};                   ///< See origin_for. It is in the unit of x.
    std::vector<std::string> warnings;

    /// Returns the columns that are read, rising.
    [[nodiscard]] std::vector<std::size_t> used() const;
};

/// Returns the header that names a position, if the text has one.
std::optional<DelimitedText> find_cloud_header(std::string_view file);

/// Both throw Error where the columns could be misread. PTS has its intensity before its colour.
TextColumns columns_by_header(const DelimitedText& table);
TextColumns columns_by_values(const DelimitedText& table, bool is_pts);

}  // namespace froxel
