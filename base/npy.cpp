#include "base/npy.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "base/files.hpp"
#include "base/text/json.hpp"

namespace froxel {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

std::size_t product(std::size_t a, std::size_t b) {
    std::size_t result = 0;
    if (__builtin_mul_overflow(a, b, &result) || result > std::size_t{1} << 48)
        throw Error("the array's size is impossible");
    return result;
}

// The literal becomes JSON with other quotes and brackets, and without its trailing commas.
nlohmann::json parse_literal(std::string_view literal) {
    std::string json;
    bool in_string = false;
    for (const char letter : literal) {
        in_string = in_string != (letter == '\'');
        if (in_string || letter == '\'') {
            json += letter == '\'' ? '"' : letter;
        } else if (letter == ')' || letter == ']' || letter == '}') {
            if (json.ends_with(',')) json.pop_back();
            json += letter == '}' ? '}' : ']';
        } else if (letter != ' ') {
            json += letter == '(' ? '[' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        }
    }
    return nlohmann::json::parse(json);
}

NpyField parse_type(const std::string& type) {
    if (type.size() < 3 || std::isdigit(static_cast<unsigned char>(type[2])) == 0)
        throw Error("the type " + in_quotes(type) + " is not read");
    return {.kind = type[1],
            .is_big_endian = type[0] == '>',
            .bytes = product(std::stoul(type.substr(2)), type[1] == 'U' ? 4 : 1)};
}

}  // namespace

std::string npy_header(std::string_view descr, std::span<const std::size_t> shape) {
    std::string literal = std::format("{{'descr': {}, 'fortran_order': False, 'shape': (", descr);
    for (const std::size_t extent : shape) literal += std::format("{},", extent);
    literal += ")}";
    literal.append(63 - (magic.size() + 4 + literal.size()) % 64, ' ').push_back('\n');
    const std::array version_and_length{'\1', '\0', static_cast<char>(literal.size()),
                                        static_cast<char>(literal.size() >> 8)};
    return std::string(magic).append(version_and_length.data(), version_and_length.size()) + literal;
}

std::string format_npy(std::string_view descr, std::span<const std::size_t> shape,
                       std::span<const std::byte> elements) {
    return std::move(npy_header(descr, shape).append(reinterpret_cast<const char*>(elements.data()), elements.size()));
}

NpyArray::NpyArray(std::string_view file) {
    if (file.size() < 12 || !file.starts_with(magic)) throw Error("not a .npy array");
    const bool is_first_version = file[magic.size()] == 1;
    const std::size_t start = is_first_version ? 10 : 12;
    const std::size_t length = is_first_version ? load<std::uint16_t>(&file[8]) : load<std::uint32_t>(&file[8]);
    if (start + length > file.size()) throw Error("the file ends within the array's header");
    within("the array's header", [&] {
        const nlohmann::json header = parse_literal(file.substr(start, length));
        is_column_major_ = header.at("fortran_order");
        header.at("shape").get_to(shape_);
        const nlohmann::json& descr = header.at("descr");
        for (const nlohmann::json& entry : descr) {
            NpyField field = parse_type(descr.is_array() ? entry.at(1) : entry);
            field.name = descr.is_array() ? entry.at(0).get<std::string>() : "";
            field.offset = element_bytes_;
            field.is_scalar = entry.size() < 3;
            if (!field.is_scalar) {
                for (const std::size_t extent : entry.at(2)) field.bytes = product(field.bytes, extent);
            }
            element_bytes_ += field.bytes;
            fields_.push_back(field);
        }
        if (element_bytes_ == 0) throw Error("its elements are empty");
    });
    for (const std::size_t extent : shape_) size_ = product(size_, extent);
    data_ = file.substr(start + length);
    if (product(size_, element_bytes_) > data_.size()) {
        throw Error(std::format("the array is cut short: it holds {} of its {} elements", data_.size() / element_bytes_,
                                size_));
    }
}

double NpyArray::number(std::size_t element, const NpyField& field) const {
    std::array<char, 8> bytes{};
    if (field.is_scalar && field.bytes <= bytes.size() && std::has_single_bit(field.bytes)) {
        std::copy_n(&data_[element * element_bytes_ + field.offset], field.bytes, bytes.begin());
        if (field.is_big_endian) std::reverse(bytes.begin(), bytes.begin() + field.bytes);
        const auto unused_bits = static_cast<int>(64 - 8 * field.bytes);
        if (field.kind == 'f' && field.bytes == 8) return load<double>(bytes.data());
        if (field.kind == 'f' && field.bytes == 4) return load<float>(bytes.data());
        if (field.kind == 'u' || field.kind == 'b') return static_cast<double>(load<std::uint64_t>(bytes.data()));
        if (field.kind == 'i')
            return static_cast<double>(load<std::int64_t>(bytes.data()) << unused_bits >> unused_bits);
    }
    throw Error("must be an integer, a float32 or a float64");
}

std::string NpyArray::text(std::size_t element, const NpyField& field) const {
    std::string text(data_.substr(element * element_bytes_ + field.offset, field.bytes));
    std::erase(text, '\0');  // This drops the padding and, in UTF-32, the high bytes of ASCII.
    return text;
}

std::vector<double> NpyArray::doubles() const {
    std::vector<double> values(size_);
    for (std::size_t i = 0; i < size_; ++i) values[i] = number(i, fields_.front());
    return values;
}

std::vector<std::uint32_t> NpyArray::uints() const {
    std::vector<std::uint32_t> values(size_);
    if (const NpyField& field = fields_.front();
        element_bytes_ == 4 && field.bytes == 4 && field.kind == 'u' && !field.is_big_endian) {
        std::ranges::copy(data_.substr(0, 4 * size_), reinterpret_cast<char*>(values.data()));
        return values;
    }
    for (std::size_t i = 0; i < size_; ++i) {
        const double value = number(i, fields_.front());
        if (!(value >= 0 && value <= UINT32_MAX && value == std::floor(value)))
            throw Error(std::format("{:g} is not an index", value));
        values[i] = static_cast<std::uint32_t>(value);
    }
    return values;
}

}  // namespace froxel
