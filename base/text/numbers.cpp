#include "base/text/numbers.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace froxel {
namespace {

constexpr std::size_t longest_number = 400;  // This holds a double that is written out in full.
constexpr std::size_t npos = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Turns a minus sign into a hyphen, drops a plus, and turns marks that can only group thousands into blanks.
std::string in_ascii(std::string_view field) {
    std::string text(field.substr(field.starts_with('+') ? 1 : 0));
    constexpr auto others = std::to_array<std::array<std::string_view, 2>>(
        {{"\u2212", "-"}, {"\u00a0", " "}, {"\u202f", " "}, {"\u2019", " "}, {"'", " "}});
    for (const auto& [other, plain] : others) {
        for (std::size_t at = 0; (at = text.find(other, at)) != npos;) text.replace(at, other.size(), plain);
    }
    return text;
}

// Takes the marks out of the whole part, which ends at `end`. Returns false unless they cut it into threes.
bool ungroup(std::string& text, char mark, std::size_t end) {
    const std::size_t start = text.starts_with('-') ? 1 : 0;
    if (text.find(mark, end) != npos || text[start] == '0' || (end - start) % 4 == 0) return false;
    for (std::size_t at = start; at < end; ++at) {
        if ((end - at) % 4 == 0 ? text[at] != mark : !is_digit(text[at])) return false;
    }
    std::erase(text, mark);
    return true;
}

}  // namespace

bool Numbers::could_group(std::string_view field, std::size_t mark) {
    if (mark > 4 || field.size() != mark + 4 || is_digit(field[mark])) return false;
    const std::size_t first_digit = is_digit(field.front()) ? 0 : 1;
    return first_digit < mark && mark - first_digit <= 3 && field[first_digit] != '0' &&
           std::ranges::all_of(field.substr(mark + 1), is_digit);
}

void Numbers::note_decimal(Mark& kind, std::string_view field, std::size_t mark, const Place& place) {
    if (mark == npos) {
        kind.unmarked_columns.set(place.column % 64);
    } else if (!could_group(field, mark)) {
        kind.is_decimal = true;
    } else {
        kind.ambiguous_columns.set(place.column % 64);
        if (!kind.ambiguous) kind.ambiguous = {place, in_quotes(field)};
    }
}

bool Numbers::parse_respelt(std::string_view field, const Place& place, double& value) {
    if (field.empty() || field.size() > longest_number) return false;
    const std::string written = in_ascii(field);
    const std::size_t last = written.find_last_of(".,");
    const char last_mark = last == npos ? '\0' : written[last];
    const bool last_groups =
        last != npos && (written.find(last_mark) != last || (last_mark == group_mark_ && could_group(written, last)));
    const std::size_t decimal = last_groups ? npos : last;
    const std::size_t whole_end = std::min(decimal, written.size());
    const std::size_t group = written.find_first_of("., ");

    std::string text = written;
    if (decimal != npos) text[decimal] = '\0';  // It must not be taken for a group mark.
    const bool is_grouped = group < whole_end;
    if (is_grouped && !ungroup(text, written[group], whole_end)) return false;
    std::ranges::replace(text, '\0', '.');
    if (last_mark == ',' && (last == 0 || last + 1 == written.size())) return false;  // It is a list such as "1, 2".
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return false;

    if (is_grouped && written[group] != ' ') (written[group] == '.' ? point_ : comma_).groups = true;
    note_decimal(last_mark == '.' ? point_ : comma_, written, decimal, place);
    return true;
}

void Numbers::add(const Numbers& later) {
    for (const auto kind : {&Numbers::point_, &Numbers::comma_}) {
        Mark& own = this->*kind;
        own.is_decimal |= (later.*kind).is_decimal;
        own.groups |= (later.*kind).groups;
        own.ambiguous_columns |= (later.*kind).ambiguous_columns;
        own.unmarked_columns |= (later.*kind).unmarked_columns;
        if (!own.ambiguous) own.ambiguous = (later.*kind).ambiguous;
    }
}

char Numbers::misread_mark() const {
    const auto is_misread = [](const Mark& kind) { return kind.ambiguous && kind.groups && !kind.is_decimal; };
    if (group_mark_ != 0) return 0;
    return is_misread(comma_) ? ',' : is_misread(point_) ? '.' : '\0';
}

std::optional<Numbers::Ambiguity> Numbers::ambiguity(bool expects_commas) const {
    // A German spreadsheet's column of 800 and 1.200 is such a case.
    const bool looks_grouped =
        expects_commas && !point_.is_decimal && (point_.ambiguous_columns & point_.unmarked_columns).any();
    if (point_.ambiguous && (looks_grouped || point_.groups || comma_.is_decimal || comma_.ambiguous)) {
        return Ambiguity{
            point_.ambiguous->place,
            point_.ambiguous->message +
                " may group thousands, by the marks of other rows; use one decimal mark and no separators"};
    }
    const bool commas_are_decimal = comma_.is_decimal || point_.groups || (expects_commas && !point_.is_decimal);
    if (comma_.ambiguous && (comma_.groups || !commas_are_decimal)) {
        return Ambiguity{
            comma_.ambiguous->place,
            comma_.ambiguous->message +
                " may be a decimal comma or group thousands; write it with a decimal point and no separators"};
    }
    return std::nullopt;
}

}  // namespace froxel
