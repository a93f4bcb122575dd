// Points as lines of text: XYZ in its many forms, and Leica's PTS.
#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "builder/parallel.hpp"
#include "scene/scans/cloud.hpp"
#include "scene/scans/readers.hpp"
#include "scene/text.hpp"

namespace froxel {
namespace {

constexpr std::size_t most_columns = 32;
constexpr std::size_t sample_rows = 1000;
constexpr std::size_t most_title_lines = 100;

struct Row {
    std::array<double, most_columns> values;
    std::size_t count = 0;

    [[nodiscard]] glm::dvec3 triple(std::size_t first) const {
        return {values[first], values[first + 1], values[first + 2]};
    }
};

// Where each field's first column is.
struct Layout {
    bool has_decimal_commas = false;
    std::size_t width = 3;
    std::size_t position = 0;
    std::optional<std::size_t> rgb, normal, intensity, classes;
    double white = 255;
};

// As in "1,5 2,25 0" and "1,5;2,25;0", but not in "1, 2, 3".
bool has_decimal_commas(std::string_view line) {
    Words words(line, true);
    return words.number() && words.number() && words.number() && line.find(", ") == std::string_view::npos;
}

Row row_of(Words& words) {
    Row row;
    for (std::optional<double> value; row.count < most_columns && (value = words.number());)
        row.values[row.count++] = *value;
    return row;
}

bool is_comment(std::string_view line) { return line.starts_with('#') || line.starts_with("//"); }

// Returns whether the line names x, y and z.
bool read_headings(std::string_view line, Layout& layout) {
    std::map<std::string, std::size_t> columns;
    Words words(line.substr(std::min(line.find_first_not_of("#/ "), line.size())), false);
    for (std::size_t column = 0; column + 2 < most_columns; ++column) {
        std::string name = lower_case(words.next());
        std::erase(name, '"');
        columns.try_emplace(name, column);
    }
    const auto find = [&](std::initializer_list<const char*> names) -> std::optional<std::size_t> {
        for (const char* name : names) {
            if (columns.contains(name)) return columns[name];
        }
        return std::nullopt;
    };
    const auto triple = [&](std::initializer_list<const char*> first, std::initializer_list<const char*> last) {
        if (find(first) && find(last) && find(last) != *find(first) + 2)
            throw Error(std::format("the columns from {} to {} must stand side by side, in that order", *first.begin(),
                                    *last.begin()));
        return find(last) ? find(first) : std::nullopt;
    };
    const auto position = triple({"x", "easting"}, {"z", "elevation"});
    if (!position) return false;
    layout.position = *position;
    layout.rgb = triple({"r", "red", "rf"}, {"b", "blue", "bf"});
    layout.normal = triple({"nx", "normalx", "normal_x"}, {"nz", "normalz", "normal_z"});
    layout.intensity = find({"intensity", "i", "scalar_intensity", "reflectance"});
    layout.classes = find({"classification", "class", "label"});
    return true;
}

// Three columns of unit length are a normal, and three more that could be a colour are one. PTS has its intensity
// first.
void guess_columns(std::span<const Row> sample, bool is_pts, Layout& layout) {
    const auto mostly = [&](const auto& holds) {
        return 10 * std::ranges::count_if(sample, holds) >= 9 * std::ssize(sample);
    };
    std::vector<std::size_t> free;
    for (std::size_t column = 3; column < layout.width; ++column) {
        const auto is_unit = [&](const Row& row) { return std::abs(length(row.triple(column)) - 1) < 0.02; };
        if (!layout.normal && column + 2 < layout.width && mostly(is_unit)) {
            layout.normal = std::exchange(column, column + 2);
        } else {
            free.push_back(column);
        }
    }
    for (std::size_t i = is_pts && free.size() > 3 ? 1 : 0; !layout.rgb && i + 2 < free.size(); ++i) {
        const auto all_rows = [&](const auto& holds) {
            return std::ranges::all_of(sample, [&](const Row& row) { return all(holds(row.triple(free[i]))); });
        };
        const auto are_shares = [](const glm::dvec3& each) { return equal(each, clamp(each, 0.0, 1.0)); };
        const auto are_whole = [](const glm::dvec3& each) { return equal(each, clamp(round(each), 0.0, 65535.0)); };
        const auto are_bytes = [](const glm::dvec3& each) { return equal(each, clamp(round(each), 0.0, 255.0)); };
        const bool is_last = i + 3 == free.size();
        if (free[i + 2] == free[i] + 2 &&
            (all_rows(are_shares) || all_rows(are_bytes) || (is_last && all_rows(are_whole))))
            layout.rgb = free[i];
    }
    std::erase_if(free, [&](std::size_t column) { return layout.rgb && column - *layout.rgb < 3; });
    if (!free.empty()) layout.intensity = free.front();
}

// Moves `lines` to the first point.
Layout read_layout(Lines& lines, bool is_pts, std::vector<glm::dvec3>& positions) {
    Layout layout;
    bool has_headings = false;
    for (std::size_t skipped = 0;; ++skipped) {
        if (lines.empty() || skipped == most_title_lines)
            throw Error("no line starts with three numbers, for x, y and z");
        const std::string_view line = Lines(lines).next();
        Words words(line, false);
        if (row_of(words).count >= 3) break;
        has_headings |= read_headings(lines.next(), layout);
    }
    std::vector<std::string_view> first_lines;
    for (Lines ahead = lines; !ahead.empty() && first_lines.size() < sample_rows;) first_lines.push_back(ahead.next());
    layout.has_decimal_commas = has_decimal_commas(first_lines.front());
    std::vector<Row> sample;
    for (const std::string_view line : first_lines) {
        Words words(line, layout.has_decimal_commas);
        const Row row = row_of(words);
        if (sample.empty()) layout.width = row.count;
        if (row.count >= layout.width) sample.push_back(row);
    }
    if (!has_headings) guess_columns(sample, is_pts, layout);
    const auto last_of = [](std::optional<std::size_t> first, std::size_t count) { return first ? *first + count : 0; };
    const std::size_t needed = std::max({layout.position + 3, last_of(layout.rgb, 3), last_of(layout.normal, 3),
                                         last_of(layout.intensity, 1), last_of(layout.classes, 1)});
    if (needed > layout.width) throw Error("its points have fewer numbers than its header has columns");
    layout.width = needed;

    double largest = 0;
    for (const Row& row : sample) {
        positions.push_back(row.triple(layout.position));
        for (std::size_t i = 0; layout.rgb && i < 3; ++i) largest = std::max(largest, row.values[*layout.rgb + i]);
    }
    layout.white = largest == 0 ? 255 : white_for(largest, true);
    return layout;
}

std::uint32_t color_of(const Row& row, const Layout& layout, CloudColor coloring) {
    if (coloring == CloudColor::rgb) return pack_color(row.triple(layout.rgb.value()), layout.white);
    if (coloring == CloudColor::intensity) return pack_intensity(row.values[layout.intensity.value()]);
    return coloring == CloudColor::classes ? pack_class(row.values[layout.classes.value()]) : 0;
}

}  // namespace

Scene read_xyz(const InputFile& file, const SceneOptions& options) {
    Lines lines = Lines::of_file(file.bytes());
    const bool is_pts = extension_of(file.path()) == ".pts";
    std::vector<glm::dvec3> sample;
    const Layout layout = read_layout(lines, is_pts, sample);
    const glm::dvec3 origin = origin_for(std::move(sample));
    const CloudColor coloring =
        choose_color(options, {layout.rgb.has_value(), layout.intensity.has_value(), layout.classes.has_value()});

    const std::vector<Lines> texts = lines.split();
    std::vector<CloudPoints> pieces(texts.size());
    parallel_for(texts.size(), 1, [&](std::size_t i) {
        texts[i].for_each(file.bytes(), [&](std::string_view line) {
            Words words(line, layout.has_decimal_commas);
            const Row row = row_of(words);
            if (row.count < layout.width) {
                // Each scan of a PTS starts with its number of points.
                if (is_comment(words.rest()) ? row.count == 0 : words.rest().empty() && row.count <= (is_pts ? 1U : 0U))
                    return;
                words.needed_number();
            }
            pieces[i].push_back({to_floats(row.triple(layout.position) - origin), color_of(row, layout, coloring),
                                 layout.normal ? gpu::pack_normal(to_floats(row.triple(*layout.normal))) : 0});
        });
        pieces[i].shrink_to_fit();
        file.finish(texts[i].rest());
    });
    Scene scene = cloud_scene(join_pieces(std::move(pieces)), origin, coloring);
    scene.up = glm::dvec3(0, 0, 1);
    return scene;
}

}  // namespace froxel
