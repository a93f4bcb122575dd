#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <string>
#include <vector>

namespace froxel::test {

/// A LAS file for a test to fill in.
struct LasFile {
    struct Point {
        glm::dvec3 position;
        std::uint16_t intensity = 0;
        std::uint8_t class_number = 2;
        bool is_withheld = false;
    };

    std::vector<Point> points;
    std::vector<std::array<std::uint16_t, 2>> geo_keys;  ///< Each a key and its value.
    std::string well_known_text;
    bool is_extended = false;  ///< Version 1.4 with point format 6, and else 1.2 with format 0.

    /// Ten by ten points, one unit apart, whose height and intensity rise along x.
    static LasFile tile(const glm::dvec3& corner, std::vector<std::array<std::uint16_t, 2>> geo_keys = {});
    [[nodiscard]] std::string bytes() const;
};

}  // namespace froxel::test
