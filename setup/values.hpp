// The values of options that are more than a number or a word. Each throws Error.
#pragma once

#include "base/text/text.hpp"
#include "setup/settings.hpp"

namespace froxel {

/// A finite number that fills all of `text`, within the limits.
double parse_number(std::string_view text, double least, double most);
/// Whether `text` is written as a number, not as a file's name.
bool is_number(std::string_view text);
std::size_t parse_count(std::string_view text, std::size_t most);

std::string joined(std::span<const std::string> words, std::string_view separator);
void check_among(std::span<const std::string> words, const std::string& word);

glm::ivec2 parse_size(std::string_view text);
void parse_frames(std::string_view text, InputOptions& options);
Bounds parse_box(std::string_view text);
SunOption parse_sun(std::string_view text);
std::string parse_environment(const std::string& text);
MaterialOption parse_material(const std::string& text);

}  // namespace froxel
