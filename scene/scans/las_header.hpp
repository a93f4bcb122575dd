#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string_view>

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
    std::optional<double> metres_per_unit;
    std::optional<double> metres_per_height;
    bool is_in_degrees = false;

    [[nodiscard]] bool is_extended() const { return format >= 6; }
};

/// Throws Error unless the file can hold all that its header claims.
Header read_header(std::string_view file);

}  // namespace froxel::las
