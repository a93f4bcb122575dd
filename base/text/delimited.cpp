#include "base/text/delimited.hpp"

#include <algorithm>
#include <format>

#include "base/parallel.hpp"
#include "base/text/headings.hpp"
#include "base/text/text.hpp"

namespace froxel {
namespace {

constexpr std::size_t most_title_rows = 100;
constexpr std::size_t most_title_bytes = std::size_t{1} << 18;
constexpr std::size_t most_columns = 16384;  // A spreadsheet has the same limit.
constexpr std::size_t probed_rows = 200;

// Returns the start of the text, without a byte-order mark.
std::string_view top_of(std::string_view file) {
    const std::string_view text = Lines::of_file(file).rest();
    return text.substr(0, std::min(text.find_first_of("\r\n", most_title_bytes), 2 * most_title_bytes));
}

// Between blanks, "# Point ID X [m]" is two headings.
std::vector<std::string> headings_of(const Row& row, char delimiter) {
    std::vector<std::string> headings;
    for (std::size_t column = 0; column < row.size(); ++column) {
        const std::string_view word = row.text(column);
        if (delimiter == ' ' && column == 0 && (word == "#" || word == "//" || word == "%")) continue;
        const auto is_among = [](std::string_view text, std::initializer_list<std::string_view> names) {
            return std::ranges::count(names, Heading(text).name) > 0;
        };
        const bool goes_on = delimiter == ' ' && !headings.empty() &&
                             (word.starts_with('(') || word.starts_with('[') ||
                              (is_among(headings.back(), {"point", "pt", "light", "scalar"}) &&
                               is_among(word, {"id", "no", "no.", "number", "name", "field"})));
        if (goes_on) {
            headings.back().append(" ").append(word);
        } else {
            headings.emplace_back(word);
        }
    }
    while (!headings.empty() && headings.back().empty()) headings.pop_back();
    return headings;
}

std::size_t longest_run_of_numbers(Row& row) {
    std::size_t longest = 0;
    for (std::size_t column = 0, run = 0; column < row.size(); ++column) {
        run = row.number(column) ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    return longest;
}

// Returns the delimiter that finds three numbers in the most lines. Blanks come before commas, which may be decimal.
std::optional<char> delimiter_of_numbers(std::string_view text) {
    const std::vector<std::string_view> lines = Lines(text).sample(probed_rows);
    std::optional<char> best;
    std::ptrdiff_t most = 0;
    for (const char delimiter : {';', '\t', '|', ' ', ','}) {
        const std::ptrdiff_t count = std::ranges::count_if(lines, [delimiter](std::string_view line) {
            Row row(line.substr(0, most_columns - 1), delimiter);
            return row.next() && longest_run_of_numbers(row) >= 3;
        });
        if (count > most) best = delimiter;
        most = std::max(most, count);
    }
    return best;
}

bool is_count(std::string_view field) {
    return !field.empty() && field.find_first_not_of("0123456789") == std::string_view::npos;
}

// pandas heads the columns that have no names with their numbers, after an empty heading for its index.
bool numbers_the_columns(const Row& row) {
    const std::size_t first = row.text(0).empty() ? 1 : 0;
    for (std::size_t column = first; column < row.size(); ++column) {
        if (row.text(column) != std::to_string(column - first)) return false;
    }
    Row next = row;
    return first == 1 || (next.next() && !is_count(next.text(0)) && !is_count(next.text(1)));
}

// A full row that starts with a name such as #12, or with a spreadsheet's #N/A, is data.
bool is_comment(const Row& row, std::size_t columns) {
    const std::string_view first = row.text(0);
    return first.starts_with("//") || (first.starts_with('#') && (columns == 0 || row.size() < columns ||
                                                                  first == "#" || first.starts_with("# ")));
}

}  // namespace

bool Row::next() {
    if (at_ >= text_.size()) return false;
    ++number_;
    fields_.clear();
    read_field();
    while (at_ < text_.size() && separates(text_[at_])) {
        if (size() == most_columns) throw Error(std::format("its fields are past the limit of {}", most_columns));
        ++at_;
        read_field();
    }
    if (delimiter_ == ' ' && size() > 1 && fields_.back().empty()) fields_.pop_back();
    at_ += rest().starts_with("\r\n") ? 2 : 1;
    return true;
}

inline void Row::read_field() {
    const char* const end = text_.data() + text_.size();
    const char* at = text_.data() + at_;
    while (at != end && (*at == ' ' || (*at == '\t' && delimiter_ == ' '))) ++at;
    const char* const start = at;
    while (at != end && *at == '"') {  // A doubled quote closes and opens again.
        at = std::find(at + 1, end, '"');
        has_open_quote_ = at == end;
        if (at != end) ++at;
    }
    const bool is_quoted = at != start;
    // Digits, signs and points lie above all that can end a field, except the delimiter itself.
    while (at != end && *at != delimiter_ && (*at > '\r' || !(*at == '\n' || *at == '\r' || separates(*at)))) ++at;
    at_ = at - text_.data();
    std::string_view field(start, at);
    if (!field.empty() && (field.front() < '!' || field.back() < '!')) field = trimmed(field);
    if (is_quoted && field.size() > 1 && field.back() == '"') field = trimmed(field.substr(1, field.size() - 2));
    fields_.push_back(field);
}

bool Row::stands_for_none(std::string_view field) {
    const std::string word = lower_case(field);
    return word == "na" || word == "n/a" || word == "#n/a" || word == "null";
}

void Row::refuse_number(std::size_t column, std::string_view name) const {
    if (text(column).empty()) throw Error(std::format("column '{}' is empty", name));
    throw Error(std::format("column '{}' must be a number, but is {}", name, in_quotes(text(column))));
}

DelimitedText::DelimitedText(std::string_view file, const Row& before_first, std::vector<std::string> headings)
    : file_(file),
      body_(file.substr(before_first.rest().data() - file.data())),
      delimiter_(before_first.delimiter_),
      rows_before_(before_first.number_),
      headings_(std::move(headings)) {
    check_utf8(file, file.substr(0, file.size() - body_.size()));
    drop_row_of_totals();
}

// Some programs put each column's unit in a row of its own, under the header.
void DelimitedText::take_row_of_units() {
    Row row(body_, delimiter_, rows_before_);
    if (!row.next() || row.size() > headings_.size()) return;
    std::vector<std::string> units;
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (row.number(column)) return;
        std::string& unit = units.emplace_back(lower_case(row.text(column)));
        std::erase_if(unit, [](char letter) { return std::string_view("()[]-").find(letter) != std::string::npos; });
    }
    const auto is_length = [](const std::string& unit) { return metres_in(unit).has_value(); };
    if (std::ranges::none_of(units, is_length) && !std::ranges::all_of(units, &std::string::empty)) return;
    for (std::size_t column = 0; column < units.size(); ++column) {
        if (!units[column].empty() && Heading(headings_[column]).unit.empty())
            headings_[column] += " (" + units[column] + ")";
    }
    body_ = row.rest();
    rows_before_ = row.number_;
}

// CloudCompare may write the number of points under the header.
void DelimitedText::drop_count_of_rows() {
    Row row(body_, delimiter_, rows_before_);
    if (!row.next() || row.size() != 1 || !is_count(row.text(0))) return;
    body_ = row.rest();
    rows_before_ = row.number_;
}

// R and pandas start each row with a label, which is a whole number or a name, and give that column no heading. Between
// commas, one field too many is as likely to come from a comma in a number, and is refused.
void DelimitedText::add_heading_for_labels() {
    bool are_labelled = delimiter_ != ',';
    double last = -1;
    std::size_t rows = 0;
    sample(probed_rows, [&](Row& row) {
        const std::optional<double> number = row.number(0);
        are_labelled &= row.size() == headings_.size() + 1 && !row.text(headings_.size()).empty() &&
                        (!number || (is_count(row.text(0)) && *number != last));
        last = number.value_or(-1);
        ++rows;
    });
    if (!are_labelled || rows == 0) return;
    headings_.insert(headings_.begin(), "");
    warnings_.emplace_back("its rows have one field more than its header, so the first is taken for a label");
}

// A spreadsheet's sums would pass for one more point or light.
void DelimitedText::drop_row_of_totals() {
    const std::string_view text = body_.substr(0, body_.find_last_not_of(" \t\r\n,;|") + 1);
    const std::size_t start = text.find_last_of("\r\n") + 1;
    Row row(text.substr(start, most_columns - 1), delimiter_);
    if (start == 0 || !row.next()) return;
    const auto label = std::ranges::find_if_not(row.fields_, &std::string_view::empty);
    const std::string name = label == row.fields_.end() ? "" : Heading(label->substr(0, label->find(':'))).name;
    if (name != "total" && name != "totals" && name != "grandtotal" && name != "sum") return;
    warnings_.push_back("leaving out the last row, which is labelled " + in_quotes(*label));
    body_ = body_.substr(0, start);
}

std::optional<DelimitedText> DelimitedText::with_header(std::string_view file, const Score& score, int least,
                                                        int whole) {
    std::optional<Row> best;
    int best_score = least - 1;
    for (const char delimiter : {',', ';', '\t', '|', ' '}) {
        Row row(top_of(file), delimiter);
        while (best_score < whole && row.number_ < most_title_rows && row.next()) {
            const int own = score(headings_of(row, delimiter));
            if (own > best_score) best = row;
            best_score = std::max(best_score, own);
        }
    }
    if (!best) return std::nullopt;
    DelimitedText table(file, *best, headings_of(*best, best->delimiter_));
    table.take_row_of_units();
    table.drop_count_of_rows();
    // Some programs put commas in the header, and blanks in the rows.
    if (Row first(table.body_, table.delimiter_); table.next_data(first) && first.size() == 1)
        table.delimiter_ = delimiter_of_numbers(table.body_).value_or(table.delimiter_);
    table.add_heading_for_labels();
    return table;
}

std::optional<DelimitedText> DelimitedText::of_numbers(std::string_view file) {
    const std::optional<char> delimiter = delimiter_of_numbers(Lines::of_file(file).rest());
    if (!delimiter) return std::nullopt;
    Row above(top_of(file), *delimiter);
    for (Row row = above; row.number_ < most_title_rows && row.next(); above = row) {
        // A first point that is damaged must be refused by the reader, and not passed over as a title.
        const bool is_data = longest_run_of_numbers(row) >= 3 || (row.number(0) && (row.number(1) || row.number(2)));
        if (!is_data || is_comment(row, 0) || (row.number_ == 1 && *delimiter != ' ' && numbers_the_columns(row)))
            continue;
        std::vector<std::string> words = headings_of(above, *delimiter);
        if (words.size() != row.size() || is_comment(above, 0)) words.clear();
        return DelimitedText(file, above, std::move(words));
    }
    return std::nullopt;
}

bool DelimitedText::next_data(Row& row) const {
    while (row.next()) {
        if (row.has_open_quote_) throw Error("a quote is never closed");
        const bool repeats_header = !headings_.empty() && row.text(0) == headings_.front() &&
                                    std::ranges::equal(headings_of(row, delimiter_), headings_);
        if (!repeats_header && !is_comment(row, headings_.size()) &&
            !std::ranges::all_of(row.fields_, &std::string_view::empty))
            return true;
    }
    return false;
}

void DelimitedText::sample(std::size_t count, const std::function<void(Row&)>& visit) const {
    for (const std::string_view line : Lines(body_).sample(count)) {
        Row row(line, delimiter_);
        try {
            if (next_data(row)) visit(row);
        } catch (const Error&) {
            continue;  // The line may be part of a quoted field. A real fault is named when all rows are read.
        }
    }
}

void DelimitedText::read_once(std::span<const std::string_view> pieces, char group_mark, const Start& start,
                              const ReadPiece& read_piece, Numbers& seen) const {
    start(pieces.size());
    std::vector<Numbers> of_pieces(pieces.size());
    parallel_for(pieces.size(), 1, [&](std::size_t i) {
        check_utf8(file_, pieces[i]);
        Row row(pieces[i], delimiter_, rows_before_, group_mark);
        try {
            read_piece(i, row);
        } catch (const Error& error) {
            throw Error(std::format("row {}: {}", row.number_, error.what()));
        }
        of_pieces[i] = row.numbers_;
    });
    seen = Numbers(group_mark);
    for (const Numbers& later : of_pieces) seen.add(later);
}

void DelimitedText::read_pieces(const Start& start, const ReadPiece& read_piece) const {
    const auto read_all = [&](std::span<const std::string_view> pieces) {
        Numbers seen;
        read_once(pieces, 0, start, read_piece, seen);
        if (const char mark = seen.misread_mark(); mark != 0) read_once(pieces, mark, start, read_piece, seen);
        // Spreadsheets write semicolons where the comma is decimal.
        if (const std::optional<Numbers::Ambiguity> ambiguity = seen.ambiguity(delimiter_ == ';')) {
            const auto [row, column] = ambiguity->place;
            const std::string name =
                column < headings_.size() ? in_quotes(headings_[column]) : std::to_string(column + 1);
            throw Error(std::format("row {}: column {}: {}", row, name, ambiguity->message));
        }
    };
    std::vector<std::string_view> pieces;
    for (const Lines& piece : Lines(body_).split()) pieces.push_back(piece.rest());
    try {
        return read_all(pieces);
    } catch (const Error&) {
        // A piece does not know its rows' numbers, and may have been cut within a quoted field.
        if (pieces.size() < 2) throw;
    }
    read_all(std::array{body_});
}

}  // namespace froxel
