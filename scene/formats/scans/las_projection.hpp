// What a LAS file's coordinate reference system says of its units, as well-known text or as GeoTIFF keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace froxel::las {

/// The bodies of the `LASF_Projection` records. Those that a file lacks are empty.
struct ProjectionRecords {
    std::string_view well_known_text;
    std::string_view geo_keys;
    std::string_view geo_doubles;
    bool prefers_text = false;  ///< The header's WKT bit.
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

}  // namespace froxel::las
