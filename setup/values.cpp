#include "setup/values.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "builder/limits.hpp"
#include "scene/lights/light_rows.hpp"

namespace froxel {

bool is_number(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos &&
           text.find_first_not_of("0123456789.,+-e") == std::string_view::npos;
}

double parse_number(std::string_view text, double least, double most) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value >= least && value <= most)) {
        throw Error(std::format("{} is not a number from {:.10g} to {:.10g}", in_quotes(text), least, most));
    }
    return value;
}

std::size_t parse_count(std::string_view text, std::size_t most) {
    const double value = parse_number(text, 0, double(most));
    // 10.000 is ten thousand to many people.
    if (value != std::floor(value) ||
        (text.find('.') != std::string_view::npos && text.find('e') == std::string_view::npos)) {
        throw Error(in_quotes(text) + " is not a whole number in plain digits");
    }
    return static_cast<std::size_t>(value);
}

std::string joined(std::span<const std::string> words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
    return text;
}

void check_among(std::span<const std::string> words, const std::string& word) {
    if (std::ranges::find(words, word) == words.end())
        throw Error(std::format("{} is not one of {}", in_quotes(word), joined(words, ", ")));
}

glm::ivec2 parse_size(std::string_view text) {
    const auto sides = split(lower_case(text), 'x');
    if (sides.size() != 2) throw Error(in_quotes(text) + " is not a size such as 1920x1080");
    const glm::ivec2 size(parse_count(sides[0], max_picture_side), parse_count(sides[1], max_picture_side));
    if (size.x == 0 || size.y == 0) throw Error(std::format("a {} picture has no pixels", text));
    return size;
}

void parse_frames(std::string_view text, InputOptions& options) {
    const auto ends = split(text, ':');
    options.names_frames = true;
    if (ends.size() != 2) throw Error(in_quotes(text) + " is not a range such as 0:100");
    if (!ends[0].empty()) options.first_frame = parse_count(ends[0], max_frames);
    if (!ends[1].empty()) options.end_frame = parse_count(ends[1], max_frames);
    if (options.end_frame && *options.end_frame <= options.first_frame)
        throw Error(std::format("{} holds no frame; the end is left out", text));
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
    return {.azimuth_degrees = parse_number(parts[0], -720, 720),
            .elevation_degrees = parse_number(parts[1], -90, 90),
            .lux = parts.size() == 3 ? parse_number(parts[2], 0, 1e9) : default_sun_lux};
}

std::string parse_environment(const std::string& text) {
    const std::string extension = extension_of(text);
    if (text != "none" && text != "sky" && extension != ".hdr" && extension != ".exr")
        throw Error(in_quotes(text) + " is not none, sky, or an .hdr or .exr file");
    return text;
}

MaterialOption parse_material(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (std::error_code ignored; equals == std::string::npos || exists(Path(text), ignored)) return {.file = text};
    return {.file = text.substr(equals + 1), .name = text.substr(0, equals)};
}

}  // namespace froxel
