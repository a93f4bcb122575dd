#include "scene/lights/light_columns.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <glm/gtc/packing.hpp>
#include <map>

#include "base/text/text.hpp"

namespace froxel {
namespace {

struct RawType {
    std::size_t bytes;
    double (*read)(const char*);
};

template <class Number>
constexpr RawType plain{sizeof(Number), [](const char* bytes) -> double { return load<Number>(bytes); }};

const std::map<std::string, RawType>& raw_types() {
    static const std::map<std::string, RawType> types{
        {"f16", {2, [](const char* bytes) -> double { return glm::unpackHalf1x16(load<std::uint16_t>(bytes)); }}},
        {"f32", plain<float>},
        {"f64", plain<double>},
        {"i32", plain<std::int32_t>},
        {"u32", plain<std::uint32_t>},
        {"u16", plain<std::uint16_t>},
        {"u8", plain<std::uint8_t>},
        {"unorm8", {1, [](const char* bytes) { return load<std::uint8_t>(bytes) / 255.0; }}}};
    return types;
}

std::size_t whole_number(std::string_view text) {
    std::uint32_t value = 0;
    const bool is_hex = text.starts_with("0x");
    const auto [end, error] =
        std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), value, is_hex ? 16 : 10);
    if (error != std::errc() || end != text.data() + text.size())
        throw Error(in_quotes(text) + " is not a whole number");
    return value;
}

Encoding encoding_named(const std::string& name, Column column) {
    const bool is_angle = column == Column::inner_angle || column == Column::outer_angle;
    if (is_angle && name == "cos") return Encoding::cosine;
    if (is_angle && name == "rad") return Encoding::radians;
    if (column == Column::range && name == "inverse") return Encoding::inverse;
    if (column == Column::range && name == "inverse_square") return Encoding::inverse_square;
    throw Error(in_quotes(name) +
                " is not a type (f16, f32, f64, i32, u32, u16, u8, unorm8), an angle's cos or rad, or a "
                "range's inverse or inverse_square");
}

void add_source(ColumnMap& map, std::string_view name, std::string_view value) {
    const std::optional<Column> column = column_named(name);
    if (!column) throw Error(in_quotes(name) + " is not a light's column, nor stride, start or count");
    if (std::ranges::count(map.sources, *column, &ColumnSource::column) != 0)
        throw Error(in_quotes(name) + " is given twice");
    const std::vector<std::string> words = split(value, ':');
    ColumnSource& source = map.sources.emplace_back(*column, std::string(trimmed(words.front())));
    Encoding& encoding = map.encodings[static_cast<std::size_t>(*column)];
    encoding = Encoding::mapped;
    for (const std::string& word : std::span(words).subspan(1)) {
        const std::string lower = lower_case(trimmed(word));
        if (raw_types().contains(lower)) {
            source.type = lower;
        } else {
            encoding = encoding_named(lower, *column);
        }
    }
}

bool is_same_heading(std::string_view a, std::string_view b) { return lower_case(a) == lower_case(b); }

}  // namespace

ColumnMap ColumnMap::parse(std::string_view text) {
    ColumnMap map;
    for (const std::string_view item : split(text, ',')) {
        const std::size_t equals = item.find('=');
        if (equals == std::string_view::npos) throw Error(in_quotes(item) + " is not a pair such as range=radius");
        const std::string name = lower_case(trimmed(item.substr(0, equals)));
        const std::string_view value = trimmed(item.substr(equals + 1));
        if (name == "stride") {
            map.stride = whole_number(value);
        } else if (name == "start") {
            map.start = whole_number(value);
        } else if (name == "count") {
            map.count = whole_number(value);
        } else {
            add_source(map, name, value);
        }
    }
    if (map.stride == 0 && (map.start != 0 || map.count))
        throw Error("start and count are for raw records, which need a stride");
    for (const ColumnSource& source : map.sources) {
        if (map.stride != 0 && whole_number(source.place) + raw_types().at(source.type).bytes > map.stride)
            throw Error(std::format("'{}' at byte {} does not fit a stride of {}", name_of(source.column), source.place,
                                    map.stride));
    }
    return map;
}

bool ColumnMap::maps(std::string_view heading) const {
    return std::ranges::any_of(sources,
                               [&](const ColumnSource& source) { return is_same_heading(source.place, heading); });
}

std::vector<std::string> ColumnMap::renamed(std::vector<std::string> headings) const {
    const std::vector<std::string> given = headings;
    for (std::string& heading : headings) {
        const std::optional<Column> own = maps(heading) ? std::nullopt : column_named(heading);
        if (maps(heading) || (own && std::ranges::count(sources, *own, &ColumnSource::column) != 0)) heading.clear();
    }
    for (const ColumnSource& source : sources) {
        const auto is_source = [&](const std::string& heading) { return is_same_heading(heading, source.place); };
        if (const auto found = std::ranges::count_if(given, is_source); found != 1)
            throw Error(
                std::format("--columns names {}, but the header has it {} times", in_quotes(source.place), found));
        std::string& heading = headings[std::ranges::find_if(given, is_source) - given.begin()];
        if (!heading.empty()) throw Error(std::format("--columns names {} twice", in_quotes(source.place)));
        heading = name_of(source.column);
    }
    return headings;
}

LightTable parse_light_records(std::string_view file, const ColumnMap& columns) {
    const std::string_view records = file.substr(std::min(columns.start, file.size()));
    const std::size_t count = columns.count.value_or(records.size() / columns.stride);
    if (columns.count ? count > records.size() / columns.stride : records.size() % columns.stride != 0) {
        throw Error(std::format("its {} bytes of records are not {} records of {} bytes", records.size(),
                                columns.count ? std::to_string(count) : "whole", columns.stride));
    }
    std::vector<std::string> headings;
    std::vector<std::pair<std::size_t, RawType>> fields;
    for (const ColumnSource& source : columns.sources) {
        headings.emplace_back(name_of(source.column));
        fields.emplace_back(whole_number(source.place), raw_types().at(source.type));
    }
    LightRows rows(headings, columns.encodings);
    rows.add_rows(count, "record", [&](std::size_t row) {
        for (std::size_t i = 0; i < fields.size(); ++i)
            rows.set(columns.sources[i].column,
                     fields[i].second.read(&records[row * columns.stride + fields[i].first]));
    });
    return rows.finish();
}

}  // namespace froxel
