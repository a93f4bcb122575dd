#include "base/text/text.hpp"

#include <algorithm>
#include <format>
#include <locale>
#include <numeric>
#include <ranges>

namespace froxel {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 20;
constexpr std::size_t probed_bytes = 4096;
constexpr std::size_t longest_number = 64;
constexpr const char* not_utf8 = "this is not UTF-8 text; save the file as UTF-8";

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(text.empty() ? 1 : 0);
    for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
    return parts;
}

std::string joined(std::span<const std::string> words, std::string_view separator) {
    std::string text;
    for (const std::string& word : words) text.append(text.empty() ? "" : separator).append(word);
    return text;
}

std::string counted(std::size_t count, std::string_view noun) {
    return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void check_utf8(std::string_view file, std::string_view part) {
    if (part.substr(0, probed_bytes).find('\0') != std::string_view::npos) throw Error(not_utf8);  // UTF-16 has these.
    const auto* const bytes = reinterpret_cast<const char8_t*>(part.data());
    if (std::reduce(bytes, bytes + part.size(), char8_t{0}, [](char8_t a, char8_t b) -> char8_t { return a | b; }) <
        0x80)
        return;
    const auto& decoder = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
    std::mbstate_t state{};
    for (std::size_t at = 0; at < part.size();) {
        const int sound = decoder.length(state, bytes + at, bytes + part.size(), piece_bytes);
        if (sound == 0) throw Error(Lines(file).place_of(file, part.substr(at)) + ": " + not_utf8);
        at += sound;
    }
}

Lines Lines::of_file(std::string_view text) {
    if (text.substr(0, probed_bytes).find('\0') != std::string_view::npos) throw Error(not_utf8);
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

std::vector<std::string_view> Lines::sample(std::size_t count) const {
    std::vector<std::string_view> lines;
    for (Lines left = *this; !left.empty();) {
        const std::string_view line = lines.emplace_back(left.next());
        // The line in which the step ends is passed over, as only its tail is left.
        if (const std::size_t step = rest_.size() / count; step > 2 * line.size()) {
            left.rest_.remove_prefix(std::min(step - line.size(), left.rest_.size()));
            left.next();
        }
    }
    return lines;
}

std::string Lines::place_of(std::string_view file, std::string_view part) const {
    return std::format("line {}", 1 + std::ranges::count(file.substr(0, part.data() - file.data()), line_end_));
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
