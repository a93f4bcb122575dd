#include "scene/text.hpp"

#include <algorithm>
#include <format>

namespace froxel {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 20;
constexpr std::size_t probed_bytes = 4096;
constexpr std::size_t longest_number = 64;

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char letter : text) {
        if (letter == separator) {
            parts.emplace_back();
        } else {
            parts.back() += letter;
        }
    }
    return parts;
}

Lines Lines::of_file(std::string_view text) {
    if (text.substr(0, probed_bytes).find('\0') != std::string_view::npos) throw Error("this is not UTF-8 text");
    return Lines(text.starts_with("\ufeff") ? text.substr(3) : text);
}

Lines::Lines(std::string_view text) : rest_(text) {
    const std::string_view start = text.substr(0, probed_bytes);
    if (start.find('\n') == std::string_view::npos && start.find('\r') != std::string_view::npos) line_end_ = '\r';
}

std::vector<Lines> Lines::split() const {
    std::vector<Lines> pieces;
    for (std::string_view left = rest_; !left.empty(); left.remove_prefix(pieces.back().rest_.size())) {
        pieces.push_back(*this);
        pieces.back().rest_ = left.substr(0, std::min(left.find(line_end_, piece_bytes), left.size()) + 1);
    }
    return pieces;
}

std::string Lines::place_of(std::string_view file, std::string_view line) const {
    return std::format("line {}", 1 + std::ranges::count(file.substr(0, line.data() - file.data()), line_end_));
}

std::optional<double> Words::respelt_number() {
    Words after = *this;
    std::string word(after.next().substr(0, longest_number));
    std::erase(word, '"');
    if (word.starts_with('+')) word.erase(0, 1);
    std::ranges::replace(word, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    *this = after;
    return value;
}

double Words::needed_number() {
    if (const std::optional<double> value = number()) return *value;
    const std::string_view word = next();
    throw Error(word.empty() ? "it has too few numbers" : in_quotes(word) + " is not a number");
}

std::string_view Words::rest() {
    skip();
    return rest_.substr(0, rest_.find_last_not_of(" \t\r") + 1);
}

}  // namespace froxel
