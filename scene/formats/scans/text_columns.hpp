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
    std::size_t width = 3;                  ///< Of the header, or else of most rows.
    double white = 255;                     ///< What a full channel of `rgb` is.
    std::optional<double> metres_per_unit;  ///< Of x, if its heading says.
    glm::dvec3 stretch{1};                  ///< What brings y and z to the unit of x.
    glm::dvec3 origin{0};                   ///< See origin_for. It is in the unit of x.
    std::vector<std::string> warnings;

    /// The columns that are read, rising.
    [[nodiscard]] std::vector<std::size_t> used() const;
};

/// The header that names a position, if the text has one.
std::optional<DelimitedText> find_cloud_header(std::string_view file);

/// Both throw Error where the columns could be misread. PTS has its intensity before its colour.
TextColumns columns_by_header(const DelimitedText& table);
TextColumns columns_by_values(const DelimitedText& table, bool is_pts);

}  // namespace froxel
