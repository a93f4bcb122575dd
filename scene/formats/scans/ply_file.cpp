#include "scene/formats/scans/ply_file.hpp"

#include <algorithm>
#include <format>

#include "scene/formats/omissions.hpp"
#include "scene/formats/scans/cloud.hpp"

namespace froxel::ply {
namespace {

constexpr std::size_t stretch_records = 32768;
constexpr std::size_t most_header_lines = 10'000;

constexpr std::array<std::size_t, 8> sizes{1, 1, 2, 2, 4, 4, 4, 8};

std::size_t size_of(Type type) { return sizes[static_cast<std::size_t>(type)]; }

Type type_named(std::string_view name) {
    constexpr std::array<std::string_view, 16> names{"char",  "uchar",  "short",   "ushort", "int",   "uint",
                                                     "float", "double", "int8",    "uint8",  "int16", "uint16",
                                                     "int32", "uint32", "float32", "float64"};
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) throw Error("there is no type " + in_quotes(name));
    return static_cast<Type>((found - names.begin()) % 8);
}

template <class Number>
double value_at(const char* bytes, bool is_swapped) {
    auto raw = load<std::array<char, sizeof(Number)>>(bytes);
    if (is_swapped) std::ranges::reverse(raw);
    return std::bit_cast<Number>(raw);
}

std::size_t checked_count(double count, std::size_t most) {
    if (!(count >= 0 && count <= double(most))) throw Error(std::format("a list cannot have {:g} values here", count));
    return static_cast<std::size_t>(count);
}

[[noreturn]] void fail_short(const Element& element) {
    throw Error(std::format("the file is cut short: it does not hold the {} records of {}", element.count,
                            in_quotes(element.name)));
}

bool is_blank(std::string_view line) { return line.find_first_not_of(" \t\r") == std::string_view::npos; }

}  // namespace

std::optional<std::size_t> Element::find(std::initializer_list<std::string_view> names, bool is_list) const {
    for (const std::string_view wanted : names) {
        const auto found = std::ranges::find(properties, wanted, &Property::name);
        if (found != properties.end() && found->count_type.has_value() == is_list) return found - properties.begin();
    }
    return std::nullopt;
}

File::File(const InputFile& file) : file_(&file) {
    std::string_view rest = read_header(file.bytes());
    // What follows the last element that is drawn need not be whole.
    const auto is_drawn = [](const Element& each) {
        return each.name == "vertex" || each.name == "face" || each.name == "tristrips";
    };
    while (!elements_.empty() && !is_drawn(elements_.back())) elements_.pop_back();
    for (Element& each : elements_) find_stretches(each, rest);
}

void File::name_other_elements(std::string_view drawn, std::vector<std::string>& warnings) const {
    Omissions omissions;
    for (const std::string& name : element_names_) {
        if (name != "vertex" && name != drawn) omissions.add("leaving out these elements", in_quotes(name));
    }
    omissions.report(warnings);
}

std::string_view File::read_header(std::string_view bytes) {
    if (bytes.starts_with("\ufeff")) bytes.remove_prefix(3);
    if (lower_case(bytes.substr(0, 3)) != "ply") throw Error("not a PLY file");
    Lines lines(bytes.substr(0, std::min(bytes.find("end_header"), bytes.size())));
    const std::size_t end = lines.rest().size() + std::string_view("end_header").size();
    if (end > bytes.size()) throw Error("the file ends within its header");
    if (std::ranges::count_if(lines.rest(), [](char letter) { return letter == '\n' || letter == '\r'; }) >
        std::ptrdiff_t{most_header_lines})
        throw Error("its header is too long");
    lines.for_each(bytes, [this](std::string_view line) { read_header_line(line); });
    if (!format_) throw Error("its header gives no format");
    // Binary data may start with a byte that looks like a line's end, so this line ends as the one before it did.
    std::string_view rest = bytes.substr(std::min(bytes.find_first_not_of(' ', end), bytes.size()));
    const bool has_two = rest.starts_with("\r\n") && !lines.rest().ends_with('\r');
    return rest.substr(std::min<std::size_t>(has_two ? 2 : 1, rest.size()));
}

void File::read_header_line(std::string_view line) {
    Words words(line);
    const std::string_view key = words.next();
    if (key == "format") {
        constexpr std::array<std::string_view, 3> names{"ascii", "binary_little_endian", "binary_big_endian"};
        const std::string_view name = words.next();
        const auto* const found = std::ranges::find(names, name);
        if (found == names.end()) throw Error("there is no format " + in_quotes(name));
        format_ = static_cast<Format>(found - names.begin());
    } else if (key == "element") {
        Element added{.name = lower_case(words.next())};
        const double count = words.needed_number();
        if (!(count >= 0 && count <= double(most_points)))
            throw Error(std::format("an element must have 0 to {} records", most_points));
        added.count = static_cast<std::size_t>(count);
        if (added.count > 0) element_names_.push_back(added.name);
        elements_.push_back(std::move(added));
    } else if (key == "property") {
        if (elements_.empty()) throw Error("a property comes before any element");
        Property added;
        std::string_view type = words.next();
        if (type == "list") {
            added.count_type = type_named(words.next());
            type = words.next();
        }
        added.type = type_named(type);
        added.name = lower_case(words.rest());
        elements_.back().properties.push_back(std::move(added));
    } else if (key == "comment" && lower_case(words.next()) == "texturefile") {
        texture_names_.emplace_back(words.rest());
    }
}

const Element* File::element(std::string_view name) const {
    const auto found = std::ranges::find(elements_, name, &Element::name);
    return found == elements_.end() || found->stretches.empty() ? nullptr : &*found;
}

// The bytes must be there.
inline double File::take(std::string_view& bytes, Type type) const {
    const char* at = bytes.data();
    const bool is_swapped = format_ == Format::big_endian;
    bytes.remove_prefix(size_of(type));
    switch (type) {
        case Type::int8: return value_at<std::int8_t>(at, false);
        case Type::uint8: return value_at<std::uint8_t>(at, false);
        case Type::int16: return value_at<std::int16_t>(at, is_swapped);
        case Type::uint16: return value_at<std::uint16_t>(at, is_swapped);
        case Type::int32: return value_at<std::int32_t>(at, is_swapped);
        case Type::uint32: return value_at<std::uint32_t>(at, is_swapped);
        case Type::float32: return value_at<float>(at, is_swapped);
        case Type::float64: break;
    }
    return value_at<double>(at, is_swapped);
}

void File::skip_lines(const Element& element, std::size_t count, std::string_view& rest) const {
    Lines lines(rest);
    for (; count > 0 && !lines.empty(); count -= is_blank(lines.next()) ? 0 : 1) continue;
    if (count > 0) fail_short(element);
    rest = lines.rest();
}

void File::skip_records(const Element& element, std::size_t count, std::string_view& rest) const {
    // Without lists, all the records are passed in one step.
    const bool has_lists =
        std::ranges::any_of(element.properties, [](const Property& each) { return each.count_type.has_value(); });
    for (std::size_t record = 0; record < (has_lists ? count : 1); ++record) {
        for (const Property& property : element.properties) {
            std::size_t values = has_lists ? 1 : count;
            if (property.count_type) {
                if (rest.size() < size_of(*property.count_type)) fail_short(element);
                const double length = take(rest, *property.count_type);
                if (!(length >= 0 && length <= double(rest.size()))) fail_short(element);
                values = static_cast<std::size_t>(length);
            }
            if (rest.size() < values * size_of(property.type)) fail_short(element);
            rest.remove_prefix(values * size_of(property.type));
        }
    }
}

void File::find_stretches(Element& element, std::string_view& rest) const {
    if (element.properties.empty()) return;
    if (element.count > rest.size() / element.properties.size()) fail_short(element);
    for (std::size_t first = 0; first < element.count; first += stretch_records) {
        const std::string_view from = rest;
        const std::size_t count = std::min(stretch_records, element.count - first);
        format_ == Format::text ? skip_lines(element, count, rest) : skip_records(element, count, rest);
        element.stretches.push_back({first, count, from.substr(0, from.size() - rest.size())});
        file_->release(element.stretches.back().bytes);
    }
}

void File::read(const Element& element, const Stretch& stretch,
                const std::function<void(std::size_t, const Record&)>& visit) const {
    Record record{std::vector<double>(element.properties.size()),
                  std::vector<std::vector<double>>(element.properties.size())};
    std::size_t number = stretch.first;
    const auto read_record = [&](const auto& next, std::size_t most_values) {
        for (std::size_t i = 0; const Property& property : element.properties) {
            if (property.count_type) {
                record.lists[i].resize(checked_count(next(*property.count_type), most_values));
                for (double& value : record.lists[i]) value = next(property.type);
            } else {
                record.scalars[i] = next(property.type);
            }
            ++i;
        }
        visit(number++, record);
    };
    if (format_ == Format::text) {
        Lines(stretch.bytes).for_each(file_->bytes(), [&](std::string_view line) {
            Words words(line);
            if (!is_blank(line) && number < stretch.first + stretch.count)
                read_record([&](Type /*type*/) { return words.needed_number(); }, line.size());
        });
    } else {
        std::string_view bytes = stretch.bytes;
        for (std::size_t i = 0; i < stretch.count; ++i)
            read_record([&](Type type) { return take(bytes, type); }, bytes.size());
    }
    if (number != stretch.first + stretch.count) fail_short(element);
    file_->finish(stretch.bytes);
}

}  // namespace froxel::ply
