#pragma once

#include <glm/glm.hpp>

#include "scene/formats/scans/las_projection.hpp"

namespace froxel::las {

struct Header {
    std::size_t first_point = 0;
    std::size_t format = 0;
    bool is_compressed = false;
    std::size_t record_bytes = 0;
    std::size_t color_offset = 0;  ///< In a record; 0 if it has none.
    std::uint64_t count = 0;
    glm::dvec3 scale{1};
    glm::dvec3 offset{0};
    bool has_flags = true;  ///< In version 1.0 the class fills its byte.
    Projection projection;
    std::vector<std::string> warnings;

    [[nodiscard]] bool is_extended() const { return format >= 6; }
};

/// Throws Error unless the file can hold all that its header claims. See ProjectionRecords for `uses_codes`.
Header read_header(std::string_view file, bool uses_codes);

}  // namespace froxel::las
