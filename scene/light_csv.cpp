#include <algorithm>
#include <charconv>
#include <format>

#include "builder/parallel.hpp"
#include "scene/light_table.hpp"
#include "scene/text.hpp"

namespace froxel {
namespace {

constexpr int most_title_rows = 100;
constexpr std::string_view delimiters = ",;\t| ";

// Splits text into rows of fields, as RFC 4180 does but with any delimiter and any line ending.
class Records {
public:
    Records(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

    // Moves to the next row; false at the end.
    bool next() {
        if (at_ >= text_.size()) return false;
        ++row_;
        fields_.clear();
        read_field();
        while (at_ < text_.size() && text_[at_] == delimiter_) {
            ++at_;
            read_field();
        }
        at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
        return true;
    }

    // From 1, as a spreadsheet numbers them.
    [[nodiscard]] std::size_t row() const { return row_; }
    [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }
    [[nodiscard]] bool has_open_quote() const { return has_open_quote_; }
    [[nodiscard]] char delimiter() const { return delimiter_; }
    [[nodiscard]] std::string_view rest() const { return text_.substr(std::min(at_, text_.size())); }

private:
    void read_field() {
        while (at_ < text_.size() && text_[at_] == ' ') ++at_;
        const std::size_t start = at_;
        const bool is_quoted = at_ < text_.size() && text_[at_] == '"';
        while (at_ < text_.size() && text_[at_] == '"') {  // A doubled quote closes and opens again.
            const std::size_t close = text_.find('"', at_ + 1);
            has_open_quote_ = close == std::string_view::npos;
            at_ = has_open_quote_ ? text_.size() : close + 1;
        }
        while (at_ < text_.size() && text_[at_] != delimiter_ && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
        const std::string_view field = trimmed(text_.substr(start, at_ - start));
        fields_.push_back(
            is_quoted && field.size() > 1 && field.back() == '"' ? trimmed(field.substr(1, field.size() - 2)) : field);
    }

    std::string_view text_;
    char delimiter_;
    std::size_t at_ = 0;
    std::size_t row_ = 0;
    bool has_open_quote_ = false;
    std::vector<std::string_view> fields_;
};

// The header is the first row that some delimiter splits into at least two of x, y, z and range.
Records find_header(std::string_view text, const ColumnMap& columns) {
    if (text.starts_with("\ufeff")) text.remove_prefix(3);
    if (text.substr(0, 1024).find('\0') != std::string_view::npos)
        throw Error("this is not UTF-8 text; save the table as CSV in UTF-8");
    std::optional<Records> best;
    std::ptrdiff_t most_names = 1;
    for (const char delimiter : delimiters) {
        Records records(text, delimiter);
        while (records.row() < most_title_rows && records.next()) {
            const auto names = std::ranges::count_if(records.fields(), [&](std::string_view heading) {
                if (columns.maps(heading)) return true;
                const auto column = column_named(heading.substr(0, heading.find_first_of("([")));
                return column && *column <= Column::range;
            });
            if (names > most_names) best = records;
            most_names = std::max(most_names, names);
            if (names >= 4) return records;
        }
    }
    if (!best) throw Error("no header row names the columns x, y, z and range; --columns maps other names to those");
    return *best;
}

// Reads numbers with a decimal point or a decimal comma, and refuses a file where a mark could group thousands.
class Numbers {
public:
    explicit Numbers(char delimiter) : expects_commas_(delimiter == ';') {}

    double parse(Column column, std::string_view field, std::size_t row) {
        double value = 0;
        const auto plain = std::from_chars(field.data(), field.data() + field.size(), value);
        const bool tells_nothing =
            !point_example_.empty() || (has_point_ && (field.size() < 4 || field[field.size() - 4] != '.'));
        if (plain.ec == std::errc() && plain.ptr == field.data() + field.size() && tells_nothing) return value;

        const std::size_t comma = field.find(',');
        std::string_view digits = field.starts_with('+') ? field.substr(1) : field;
        if (comma != std::string_view::npos || field.starts_with(minus_sign)) digits = respell(digits);
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error != std::errc() || end != digits.data() + digits.size()) {
            const bool is_grouped = std::ranges::count(digits, '.') > 1;
            LightRows::refuse(column, std::format("must be a number{}, but is {}",
                                                  is_grouped ? " without thousands separators" : "", in_quotes(field)));
        }
        if (comma != std::string_view::npos) {
            comma_is_decimal_ |= !could_group_thousands(field, comma);
            if (comma_example_.empty()) comma_example_ = example(column, field, row);
        } else if (const std::size_t point = field.find('.'); point != std::string_view::npos) {
            has_point_ = true;
            if (point_example_.empty() && could_group_thousands(field, point))
                point_example_ = example(column, field, row);
        }
        return value;
    }

    void add(const Numbers& later) {
        comma_is_decimal_ |= later.comma_is_decimal_;
        has_point_ |= later.has_point_;
        if (comma_example_.empty()) comma_example_ = later.comma_example_;
        if (point_example_.empty()) point_example_ = later.point_example_;
    }

    void check_unambiguous() const {
        if (comma_example_.empty()) return;
        if (!point_example_.empty())
            throw Error(
                point_example_ +
                " may group thousands, as other rows have decimal commas; use one decimal mark and no separators");
        if (!comma_is_decimal_ && (has_point_ || !expects_commas_)) {
            throw Error(comma_example_ +
                        " may be a decimal comma or group thousands; write it with a decimal point and no separators");
        }
    }

private:
    static constexpr std::string_view minus_sign = "\u2212";

    static bool could_group_thousands(std::string_view field, std::size_t mark) {
        const std::size_t first_digit = field.find_first_of("0123456789");
        return field.size() == mark + 4 && first_digit < mark && mark - first_digit <= 3 && field[first_digit] != '0';
    }
    static std::string example(Column column, std::string_view field, std::size_t row) {
        return std::format("row {}: column '{}': {}", row, name_of(column), in_quotes(field));
    }
    std::string_view respell(std::string_view field) {
        spelling_ =
            field.starts_with(minus_sign) ? "-" + std::string(field.substr(minus_sign.size())) : std::string(field);
        std::ranges::replace(spelling_, ',', '.');
        return spelling_;
    }

    bool expects_commas_;  // Spreadsheets write semicolons where the comma is decimal.
    bool comma_is_decimal_ = false;
    bool has_point_ = false;
    std::string comma_example_;
    std::string point_example_;
    std::string spelling_;
};

// A full row that starts with a name such as #12, or with a spreadsheet's #N/A, is data.
bool is_comment(std::span<const std::string_view> fields, std::size_t columns) {
    return fields.front().starts_with('#') &&
           (fields.size() < columns || fields.front() == "#" || fields.front().starts_with("# "));
}

void read_row(const Records& records, std::size_t columns, Numbers& numbers, LightRows& rows) {
    const auto& fields = records.fields();
    if (records.has_open_quote()) throw Error("a quote is never closed");
    for (std::size_t i = 0; i < std::max(columns, fields.size()); ++i) {
        const std::optional<Column> column = i < columns ? rows.column(i) : std::nullopt;
        const bool is_cut_short = i >= fields.size() && column && *column < Column::type;
        if (is_cut_short || (i >= columns && !fields[i].empty())) {
            throw Error(std::format("it has {} fields, but the header has {}{}", fields.size(), columns,
                                    is_cut_short ? std::format(", so column '{}' is missing", name_of(*column)) : ""));
        }
        if (!column || i >= fields.size() || fields[i].empty() || rows.set_word(*column, fields[i])) continue;
        rows.set(*column, numbers.parse(*column, fields[i], records.row()));
    }
    rows.end_row();
}

void read_rows(Records records, std::size_t columns, Numbers& numbers, LightRows& rows) {
    while (records.next()) {
        if (is_comment(records.fields(), columns) || std::ranges::all_of(records.fields(), &std::string_view::empty))
            continue;
        try {
            read_row(records, columns, numbers, rows);
        } catch (const Error& error) {
            throw Error(std::format("row {}: {}", records.row(), error.what()));
        }
    }
}

// False if anything is amiss. A piece does not know its rows' numbers, and may have been cut within a quoted field.
bool read_in_pieces(const Records& records, std::size_t columns, LightRows& rows) {
    const std::vector<Lines> pieces = Lines(records.rest()).split();
    if (pieces.size() < 2) return false;
    std::vector parts(pieces.size(), rows);
    std::vector numbers(pieces.size(), Numbers(records.delimiter()));
    try {
        parallel_for(pieces.size(), 1, [&](std::size_t i) {
            LightRows part = rows;  // On this thread's stack, apart from its neighbours.
            read_rows(Records(pieces[i].rest(), records.delimiter()), columns, numbers[i], part);
            parts[i] = std::move(part);
        });
        for (const Numbers& later : numbers) numbers.front().add(later);
        numbers.front().check_unambiguous();
    } catch (const Error&) {
        return false;
    }
    rows.append(parts);
    return true;
}

}  // namespace

LightTable parse_light_csv(std::string_view text, const ColumnMap& columns) {
    const Records records = find_header(text, columns);
    std::vector<std::string> headings(records.fields().begin(), records.fields().end());
    if (records.delimiter() == ' ' && headings.front() == "#")
        headings.erase(headings.begin());  // As numpy.savetxt writes.
    while (!headings.empty() && headings.back().empty()) headings.pop_back();
    LightRows rows = within(std::format("row {}", records.row()),
                            [&] { return LightRows(columns.renamed(headings), columns.encodings); });
    if (!read_in_pieces(records, headings.size(), rows)) {
        Numbers numbers(records.delimiter());
        read_rows(records, headings.size(), numbers, rows);
        numbers.check_unambiguous();
    }
    return rows.finish();
}

}  // namespace froxel
