// Splits text into lines and words. Large files come in pieces that threads can read side by side.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

#include "base/files.hpp"

namespace froxel {

std::vector<std::string> split(std::string_view text, char separator);
std::string joined(std::span<const std::string> words, std::string_view separator);

/// Returns text such as "1 light" or "2 lights".
std::string counted(std::size_t count, std::string_view noun);

/// Throws Error, with the number of the line, unless the text is UTF-8. `part` is a view into `file`.
void check_utf8(std::string_view file, std::string_view part);
inline void check_utf8(std::string_view file) { check_utf8(file, file); }

/// Drops blanks and no-break spaces from both ends.
inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view no_break_space = "\u00a0";
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space)))
        text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
    while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space)))
        text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
    return text;
}

/// Walks through lines that end in LF, CR LF or CR alone.
class Lines {
public:
    /// Drops a byte-order mark. Throws Error if the text is UTF-16 or binary.
    static Lines of_file(std::string_view text);
    explicit Lines(std::string_view text);

    [[nodiscard]] bool empty() const { return rest_.empty(); }
    [[nodiscard]] std::string_view rest() const { return rest_; }
    /// Returns the next line without its line ending.
    std::string_view next() {
        const std::size_t end = std::min(rest_.find(line_end_), rest_.size());
        const std::string_view line = rest_.substr(0, end);
        rest_.remove_prefix(std::min(end + 1, rest_.size()));
        return line.ends_with('\r') ? line.substr(0, end - 1) : line;
    }
    /// Returns pieces of whole lines, of about a megabyte each.
    [[nodiscard]] std::vector<Lines> split() const;
    /// Returns about `count` lines from even steps through the text, or all lines if there are no more than that.
    [[nodiscard]] std::vector<std::string_view> sample(std::size_t count) const;

    /// Runs `read` on each line, and puts the line's number in `file` before the message of an Error that it throws.
    template <class Read>
    void for_each(std::string_view file, const Read& read) const {
        std::string_view line;
        try {
            for (Lines left = *this; !left.empty();) read(line = left.next());
        } catch (const Error& error) {
            throw Error(place_of(file, line) + ": " + error.what());
        }
    }

    /// Returns text such as "line 3" for the line of `file` where `part` starts.
    [[nodiscard]] std::string place_of(std::string_view file, std::string_view part) const;

private:
    std::string_view rest_;
    char line_end_ = '\n';
};

/// Walks through the words of a line. Blanks and semicolons separate them. Commas do not, as they may be decimal.
class Words {
public:
    explicit Words(std::string_view line) : rest_(line) {}

    /// Returns nothing at the line's end.
    std::string_view next() {
        skip();
        std::size_t end = 0;
        while (end < rest_.size() && !separates(rest_[end])) ++end;
        const std::string_view word = rest_.substr(0, end);
        rest_.remove_prefix(end);
        return word;
    }

    /// Takes the next word only if it is a number.
    std::optional<double> number() {
        skip();
        double value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        const auto length = static_cast<std::size_t>(end - rest_.data());
        if (error != std::errc() || (length < rest_.size() && !separates(*end))) return respelt_number();
        rest_.remove_prefix(length);
        return value;
    }

    /// Throws Error unless the next word is a number.
    double needed_number();

    /// Returns what is left, without blanks about it.
    std::string_view rest();

private:
    static bool separates(char letter) { return letter == ' ' || letter == '\t' || letter == ';' || letter == '\r'; }
    void skip() {
        while (!rest_.empty() && separates(rest_.front())) rest_.remove_prefix(1);
    }
    std::optional<double> respelt_number();

    std::string_view rest_;
};

}  // namespace froxel
