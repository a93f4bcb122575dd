// Turns the values of options from text and back. Each function throws Error for a value that is not allowed.
#pragma once

#include <ranges>

#include "base/text/text.hpp"
#include "setup/settings.hpp"

namespace froxel {

inline constexpr std::size_t most_seed = std::size_t{1} << 53;  ///< Every seed up to this is exact as a double.
inline constexpr double most_turn_degrees = 720;

/// Returns whether `text` is written as a number, and not as the name of a file.
bool is_number(std::string_view text);
double parse_number(std::string_view text, double least, double most);
std::string format_number(std::optional<double> value, double least, double most);
std::size_t parse_count(std::string_view text, std::size_t most, std::size_t least = 0);

/// Returns the index of `word` among `words`.
std::size_t check_among(std::span<const std::string> words, const std::string& word);

template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

std::vector<std::string> words_of(const auto& choices) {
    const auto words = std::views::keys(choices);
    return {words.begin(), words.end()};
}
auto parse_choice(const auto& choices, const std::string& word) {
    return choices[check_among(words_of(choices), word)].second;
}

glm::ivec2 parse_size(std::string_view text);
FrameRange parse_frames(std::string_view text);
Bounds parse_box(std::string_view text);
SunOption parse_sun(std::string_view text);
std::string format_sun(const SunOption& sun);
inline bool names_a_panorama(std::string_view environment) { return environment != "none" && environment != "sky"; }
std::string parse_environment(const std::string& text);
/// Returns where FILE starts in [NAME=]FILE.
std::size_t material_file_start(const std::string& text);
MaterialOption parse_material(const std::string& text);

}  // namespace froxel
