// Reads delimited text as people, spreadsheets and scanners save it, for both light tables and text clouds.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/text/numbers.hpp"

namespace froxel {

/// Walks through text a row at a time, as RFC 4180 does but with any delimiter and any line ending. A blank as the
/// delimiter stands for any run of blanks and tabs.
class Row {
public:
    Row(std::string_view text, char delimiter, std::size_t rows_before = 0, char group_mark = 0)
        : text_(text), delimiter_(delimiter), number_(rows_before), numbers_(group_mark) {}

    /// Moves to the next row, and returns false at the end.
    bool next();

    [[nodiscard]] std::size_t size() const { return fields_.size(); }
    /// Returns the field without its quotes and the blanks about it. Past the row's end it is empty.
    [[nodiscard]] std::string_view text(std::size_t column) const { return column < size() ? fields_[column] : ""; }
    /// Returns whether the field is empty, or is a word for no value, such as R's `NA`.
    [[nodiscard]] bool is_missing(std::size_t column) const {
        const std::string_view field = text(column);
        return field.empty() || (field.back() > '9' && stands_for_none(field));
    }
    /// Returns nothing if the field is not a number.
    std::optional<double> number(std::size_t column) {
        double value = 0;
        return numbers_.parse(text(column), {number_, column}, value) ? std::optional(value) : std::nullopt;
    }
    /// Throws Error, which calls the column by `name`, if the field is not a number.
    double needed_number(std::size_t column, std::string_view name) {
        double value = 0;
        if (!numbers_.parse(text(column), {number_, column}, value)) refuse_number(column, name);
        return value;
    }

private:
    friend class DelimitedText;

    static bool stands_for_none(std::string_view field);
    void read_field();
    [[nodiscard]] bool separates(char letter) const {
        return letter == delimiter_ || (delimiter_ == ' ' && letter == '\t');
    }
    [[nodiscard]] std::string_view rest() const { return text_.substr(std::min(at_, text_.size())); }
    [[noreturn]] void refuse_number(std::size_t column, std::string_view name) const;

    std::string_view text_;
    char delimiter_;
    std::size_t at_ = 0;
    std::size_t number_;  ///< Rows count from 1, as in a spreadsheet.
    bool has_open_quote_ = false;
    std::vector<std::string_view> fields_;
    Numbers numbers_;
};

/// Finds a table's delimiter, header and rows. It views the file's text, which must outlive it.
class DelimitedText {
public:
    /// Returns how many of the columns that a table needs are among these headings.
    using Score = std::function<int(std::span<const std::string> headings)>;

    /// The header is the first row near the top that some delimiter gives a score of `whole`, or else the best that has
    /// at least `least`. Rows above it are a title.
    static std::optional<DelimitedText> with_header(std::string_view file, const Score& score, int least, int whole);
    /// Reads text that has no header. Its rows start at the first that has three numbers side by side.
    static std::optional<DelimitedText> of_numbers(std::string_view file);

    /// If there is no header, these are the words of the row above the first, if there is one for each column.
    [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
    [[nodiscard]] std::size_t header_row() const { return rows_before_; }
    [[nodiscard]] char delimiter() const { return delimiter_; }
    [[nodiscard]] std::string_view body() const { return body_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    /// Calls `visit` for about `count` rows from all over the table.
    void sample(std::size_t count, const std::function<void(Row&)>& visit) const;

    /// Reads pieces of the table side by side, each into a copy of `blank`, and returns those in order.
    /// `read_row(part, row)` gets every row but empty ones, comments and repeats of the header, and any Error that it
    /// throws gains the row's number. `finish(part, text)` is called after each piece.
    template <class Part, class ReadRow, class Finish>
    std::vector<Part> read(const Part& blank, const ReadRow& read_row, const Finish& finish) const {
        std::vector<Part> parts;
        read_pieces([&](std::size_t count) { parts.assign(count, blank); },
                    [&](std::size_t piece, Row& row) {
                        Part part = blank;  // On this thread's stack, apart from its neighbours.
                        const std::string_view text = row.rest();
                        while (next_data(row)) read_row(part, row);
                        finish(part, text);
                        parts[piece] = std::move(part);
                    });
        return parts;
    }

private:
    using Start = std::function<void(std::size_t pieces)>;
    using ReadPiece = std::function<void(std::size_t piece, Row& before_first)>;

    DelimitedText(std::string_view file, const Row& before_first, std::vector<std::string> headings);
    void take_row_of_units();
    void drop_count_of_rows();
    void add_heading_for_labels();
    void drop_row_of_totals();
    bool next_data(Row& row) const;
    void read_pieces(const Start& start, const ReadPiece& read_piece) const;
    void read_once(std::span<const std::string_view> pieces, char group_mark, const Start& start,
                   const ReadPiece& read_piece, Numbers& seen) const;

    std::string_view file_, body_;
    char delimiter_;
    std::size_t rows_before_;
    std::vector<std::string> headings_, warnings_;
};

}  // namespace froxel
