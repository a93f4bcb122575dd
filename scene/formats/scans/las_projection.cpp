#include <algorithm>
#include <format>
#include <map>

#include "base/text/text.hpp"
#include "scene/formats/scans/las.hpp"

namespace froxel::las {
namespace {

using Kind = Projection::Kind;

// The numbers come from OGC GeoTIFF 1.1.
enum class Key : std::uint16_t {
    model_type = 1024,
    geographic_system = 2048,
    projected_system = 3072,
    linear_unit = 3076,
    linear_unit_size = 3077,
    vertical_system = 4096,
    vertical_unit = 4099
};
constexpr int user_defined = 32767;
constexpr std::uint16_t in_the_doubles = 34736;

std::optional<double> if_plausible(double metres) {
    return metres >= 1e-3 && metres <= 2e3 ? std::optional(metres) : std::nullopt;
}

// Returns the factor in the last UNIT["name", factor].
std::optional<double> last_unit(std::string_view text) {
    const std::size_t unit = text.rfind("UNIT[");
    const std::size_t name_end = text.find("\",", std::min(unit, text.size()));
    if (name_end == std::string_view::npos) return std::nullopt;
    const std::string_view rest = text.substr(name_end + 2);
    return if_plausible(Words(rest.substr(0, rest.find_first_of("],"))).number().value_or(0));
}

// Reads either version of well-known text.
Projection from_text(std::string_view text) {
    text = text.substr(0, text.find("TARGETCRS["));  // What follows is a datum shift, with units of its own.
    const std::size_t vertical =
        std::min({text.find("VERT_CS["), text.find("VERTCS["), text.find("VERTCRS["), text.size()});
    const std::string_view level = text.substr(0, vertical);
    const auto has = [level](std::string_view word) { return level.find(word) != std::string_view::npos; };
    Projection projection{.metres_per_height = last_unit(text.substr(vertical))};
    if (has("PROJC") || has("LOCAL_CS[") || has("ENGCRS[")) {
        projection.kind = Kind::projected;
    } else if (has("GEOCCS[") || has("CS[Cartesian")) {
        projection.kind = Kind::geocentric;
    } else {
        projection.kind = has("GEOGC") || has("GEODCRS[") ? Kind::geographic : Kind::unknown;
        return projection;
    }
    projection.metres_per_unit = last_unit(level);
    return projection;
}

// Returns the keys that have a number. A value of 0 stands for none.
std::map<Key, double> numbers_of(const ProjectionRecords& records) {
    std::map<Key, double> numbers;
    for (std::size_t at = 8; at + 8 <= records.geo_keys.size(); at += 8) {
        const auto [key, place, count, value] = load<std::array<std::uint16_t, 4>>(&records.geo_keys[at]);
        if (place == 0 && value != 0) numbers[Key{key}] = value;
        if (place == in_the_doubles && Key{key} == Key::linear_unit_size &&
            std::size_t{value} < records.geo_doubles.size() / 8)
            numbers[Key{key}] = load<double>(&records.geo_doubles[std::size_t{8} * value]);
    }
    return numbers;
}

Kind kind_of(int model_type, int projected_system, int geographic_system) {
    if (model_type >= 1 && model_type <= 3) return static_cast<Kind>(model_type);
    if (projected_system != 0) return Kind::projected;
    return geographic_system != 0 ? Kind::geographic : Kind::unknown;
}

Projection from_keys(const ProjectionRecords& records) {
    const std::map<Key, double> numbers = numbers_of(records);
    const auto code = [&](Key key) { return numbers.contains(key) ? static_cast<int>(numbers.at(key)) : 0; };
    Projection projection{
        .kind = kind_of(code(Key::model_type), code(Key::projected_system), code(Key::geographic_system))};
    // A unit that is given outright comes before the one that the system implies.
    const auto metres_in = [&](Key unit, Key system, std::string_view what) {
        std::optional<double> metres = metres_in_unit(code(unit));
        if (!metres && unit == Key::linear_unit && numbers.contains(Key::linear_unit_size))
            metres = if_plausible(numbers.at(Key::linear_unit_size));
        if (!records.uses_codes) return metres;
        if (!metres) metres = metres_in_system(code(system));
        if (const int named = code(unit) != 0 ? code(unit) : code(system); !metres && named != 0) {
            projection.warnings.push_back(std::format(
                "the unit of its {} is not known from {}; {}", what,
                named == user_defined ? "its user-defined system" : std::format("EPSG:{}", named),
                unit == Key::linear_unit ? "give it with --units" : "they are taken to be in that of x and y"));
        }
        return metres;
    };
    projection.metres_per_unit = metres_in(Key::linear_unit, Key::projected_system, "coordinates");
    projection.metres_per_height = metres_in(Key::vertical_unit, Key::vertical_system, "heights");
    return projection;
}

}  // namespace

Projection read_projection(const ProjectionRecords& records) {
    Projection first = from_keys(records);
    Projection second = from_text(records.well_known_text);
    if (second.metres_per_unit) first.warnings.clear();
    const std::vector<std::string> warnings = first.warnings;
    if (records.prefers_text) std::swap(first, second);
    return {.kind = first.kind == Kind::unknown ? second.kind : first.kind,
            .metres_per_unit = first.metres_per_unit ? first.metres_per_unit : second.metres_per_unit,
            .metres_per_height = first.metres_per_height ? first.metres_per_height : second.metres_per_height,
            .warnings = warnings};
}

}  // namespace froxel::las
