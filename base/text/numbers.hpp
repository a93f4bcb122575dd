// Reads numbers as people and spreadsheets write them, with a decimal point or comma and perhaps grouped thousands.
#pragma once

#include <array>
#include <bitset>
#include <charconv>
#include <optional>
#include <string>

namespace froxel {

/// Reads the numbers of one table, and gathers what they show of its marks. A lone `1,234` could be either kind of
/// number, so it is read as a decimal and judged by the rest of the table afterwards.
class Numbers {
public:
    /// Where a number stands, for messages.
    struct Place {
        std::size_t row = 0;
        std::size_t column = 0;
    };
    /// A number that could be read in two ways, and what to tell the user of it.
    struct Ambiguity {
        Place place;
        std::string message;
    };

    /// `group_mark` is a comma or a point that is known to group thousands, or 0.
    explicit Numbers(char group_mark = 0) : group_mark_(group_mark) {}

    /// Returns whether the field is a number. GCC copies a std::optional through memory, which would double its time.
    bool parse(std::string_view field, const Place& place, double& value) {
        const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
        const bool is_plain = error == std::errc() && end == field.data() + field.size() && group_mark_ != '.';
        if (!is_plain) return parse_respelt(field, place, value);
        const bool tells_nothing = point_.is_decimal && (point_.ambiguous || !could_group(field, field.size() - 4));
        if (!tells_nothing) note_decimal(point_, field, field.find('.'), place);
        return true;
    }

    /// Takes in what a later part of the table showed.
    void add(const Numbers& later);
    /// Returns a mark that was read as decimal in some numbers, though others prove that it groups thousands. The table
    /// must then be read again with it. Returns 0 if there is none.
    [[nodiscard]] char misread_mark() const;
    /// `expects_commas` is for a table whose delimiter suggests that commas are decimal.
    [[nodiscard]] std::optional<Ambiguity> ambiguity(bool expects_commas) const;

private:
    struct Mark {
        bool is_decimal = false;
        bool groups = false;
        std::optional<Ambiguity> ambiguous;  ///< This is the first number in which it could be either.
        /// These are the columns, modulo 64, that have such a number, and those that have one with no mark at all.
        std::bitset<64> ambiguous_columns, unmarked_columns;
    };

    static bool could_group(std::string_view field, std::size_t mark);
    static void note_decimal(Mark& kind, std::string_view field, std::size_t mark, const Place& place);
    bool parse_respelt(std::string_view field, const Place& place, double& value);

    char group_mark_;
    Mark point_, comma_;
};

}  // namespace froxel
