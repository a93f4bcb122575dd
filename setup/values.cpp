#include "setup/values.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "builder/limits.hpp"
#include "scene/formats/file_format.hpp"

namespace froxel {
namespace {

constexpr double most_sun_lux = 1e9;

void check_range(std::string_view text, double value, double least, double most) {
    if (!(value >= least && value <= most))
        throw Error(std::format("{} is not a number from {:.10g} to {:.10g}", in_quotes(text), least, most));
}

}  // namespace

bool is_number(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos &&
           text.find_first_not_of("0123456789.,+-e") == std::string_view::npos;
}

double parse_number(std::string_view text, double least, double most) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    check_range(text, error == std::errc() && end == text.data() + text.size() ? value : NAN, least, most);
    return value;
}

std::string format_number(std::optional<double> value, double least, double most) {
    // A count needs all of its digits, and no slider is finer than six.
    const int digits = value == std::floor(value.value()) ? 10 : 6;
    std::string text = std::format("{:.{}g}", *value, digits);
    check_range(text, *value, least, most);
    return text;
}

std::size_t parse_count(std::string_view text, std::size_t most, std::size_t least) {
    const double value = parse_number(text, double(least), double(most));
    // A point is refused, because 10.000 means ten thousand to many people.
    if (value != std::floor(value) ||
        (text.find('.') != std::string_view::npos && text.find('e') == std::string_view::npos)) {
        throw Error(in_quotes(text) + " is not a whole number in plain digits");
    }
    return static_cast<std::size_t>(value);
}

std::size_t check_among(std::span<const std::string> words, const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) throw Error(std::format("{} is not one of {}", in_quotes(word), joined(words, ", ")));
    return found - words.begin();
}

glm::ivec2 parse_size(std::string_view text) {
    const auto sides = split(lower_case(text), 'x');
    if (sides.size() != 2) throw Error(in_quotes(text) + " is not a size such as 1920x1080");
    const glm::ivec2 size(parse_count(sides[0], max_picture_side), parse_count(sides[1], max_picture_side));
    if (size.x == 0 || size.y == 0) throw Error(std::format("a {} picture has no pixels", text));
    return size;
}

FrameRange parse_frames(std::string_view text) {
    const auto ends = split(text, ':');
    if (ends.size() != 2) throw Error(in_quotes(text) + " is not a range such as 0:100");
    const FrameRange frames{ends[0].empty() ? 0 : parse_count(ends[0], max_frames),
                            ends[1].empty() ? SIZE_MAX : parse_count(ends[1], max_frames)};
    if (frames.end <= frames.first) throw Error(std::format("{} holds no frame; the end is left out", text));
    return frames;
}

Bounds parse_box(std::string_view text) {
    const auto ranges = split(text, ',');
    Bounds box{glm::dvec3(-HUGE_VAL), glm::dvec3(HUGE_VAL)};
    for (int axis = 0; axis < 3; ++axis) {
        const auto ends = split(ranges.size() == 3 ? ranges[axis] : "", ':');
        if (ends.size() != 2) throw Error(in_quotes(text) + " is not three ranges such as 0:10,-5:5,:2.5");
        if (!ends[0].empty()) box.low[axis] = parse_number(ends[0], -max_coordinate, max_coordinate);
        if (!ends[1].empty())
            box.high[axis] = parse_number(ends[1], std::max(box.low[axis], -max_coordinate), max_coordinate);
    }
    return box;
}

SunOption parse_sun(std::string_view text) {
    if (text == "off") return {.is_on = false};
    const auto parts = split(text, ',');
    if (parts.size() != 2 && parts.size() != 3)
        throw Error(in_quotes(text) + " is not off, or AZIMUTH,ELEVATION[,LUX]");
    return {.azimuth_degrees = parse_number(parts[0], -most_turn_degrees, most_turn_degrees),
            .elevation_degrees = parse_number(parts[1], -90, 90),
            .lux = parts.size() == 3 ? parse_number(parts[2], 0, most_sun_lux) : default_sun_lux};
}

std::string format_sun(const SunOption& sun) {
    if (!sun.is_on) return "off";
    return format_number(sun.azimuth_degrees, -most_turn_degrees, most_turn_degrees) + "," +
           format_number(sun.elevation_degrees, -90, 90) + "," + format_number(sun.lux, 0, most_sun_lux);
}

std::string parse_environment(const std::string& text) {
    if (!names_a_panorama(text) || has_extension_for(text, Content::environment)) return text;
    throw Error(in_quotes(text) + " is not none, sky, or an " + format_names(Content::environment, " or ") + " file");
}

std::size_t material_file_start(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    return equals == std::string::npos || file_exists(text) ? 0 : equals + 1;
}

MaterialOption parse_material(const std::string& text) {
    const std::size_t start = material_file_start(text);
    return {text.substr(start), start == 0 ? std::nullopt : std::optional(text.substr(0, start - 1))};
}

}  // namespace froxel
