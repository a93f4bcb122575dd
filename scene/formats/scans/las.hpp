// A LAS file's header, and what its coordinate reference system says of its units.
#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <vector>

namespace froxel::las {

/// The bodies of the `LASF_Projection` records. Those that a file lacks are empty.
struct ProjectionRecords {
    std::string_view well_known_text;
    std::string_view geo_keys;
    std::string_view geo_doubles;
    bool prefers_text = false;  ///< This is the header's WKT bit.
    bool uses_codes = true;     ///< Whether a system's EPSG code gives the unit, where no key does outright.
};

struct Projection {
    enum class Kind : std::uint8_t { unknown, projected, geographic, geocentric };

    Kind kind = Kind::unknown;
    std::optional<double> metres_per_unit;
    std::optional<double> metres_per_height;
    std::vector<std::string> warnings;
};

/// The form that the header prefers comes first, and the other fills in what that does not say.
Projection read_projection(const ProjectionRecords& records);

struct Header {
    std::size_t first_point = 0;
    std::size_t format = 0;
    bool is_compressed = false;
    std::size_t record_bytes = 0;
    std::size_t color_offset = 0;  ///< It counts from a record's start, and is 0 if there is no colour.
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

/// These return the metres in an EPSG unit, such as 9002 for the foot, or in the unit of a projected or a vertical
/// coordinate system, such as 2263 in US survey feet. They return nothing for a code that they do not know.
std::optional<double> metres_in_unit(int code);
std::optional<double> metres_in_system(int code);

}  // namespace froxel::las
