// The Stanford polygon format's container: a header, and then elements of records, as text or in either byte order.
#pragma once

#include <functional>

#include "base/input_file.hpp"
#include "base/text/text.hpp"

namespace froxel::ply {

enum class Type : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

struct Property {
    std::string name;  ///< It is in lower case.
    Type type = Type::float32;
    std::optional<Type> count_type;  ///< Only a list has one.
};

struct Stretch {
    std::size_t first = 0;
    std::size_t count = 0;
    std::string_view bytes;
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;
    std::vector<Stretch> stretches;

    /// Returns the place of the first of these that it has, as a list or not.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                                  bool is_list = false) const;
};

/// One record's values, by the property's place.
struct Record {
    std::vector<double> scalars;
    std::vector<std::vector<double>> lists;
};

class File {
public:
    /// Throws Error unless the vertices and faces that the header claims are all there.
    explicit File(const InputFile& file);

    /// Returns null if there is no such element.
    [[nodiscard]] const Element* element(std::string_view name) const;
    [[nodiscard]] const std::vector<std::string>& texture_names() const { return texture_names_; }
    /// Adds a warning for the elements that have records and are neither the vertices nor named `drawn`.
    void name_other_elements(std::string_view drawn, std::vector<std::string>& warnings) const;

    /// Calls `visit` with each record's number and values. Any thread may call it.
    void read(const Element& element, const Stretch& stretch,
              const std::function<void(std::size_t, const Record&)>& visit) const;

private:
    enum class Format : std::uint8_t { text, little_endian, big_endian };

    std::string_view read_header(std::string_view bytes);
    void read_header_line(std::string_view line);
    double take(std::string_view& bytes, Type type) const;
    /// Takes the element's records off `rest`.
    void find_stretches(Element& element, std::string_view& rest) const;
    void skip_lines(const Element& element, std::size_t count, std::string_view& rest) const;
    void skip_records(const Element& element, std::size_t count, std::string_view& rest) const;

    const InputFile* file_;
    std::optional<Format> format_;
    std::vector<Element> elements_;
    std::vector<std::string> element_names_;  ///< It lists every element that has records.
    std::vector<std::string> texture_names_;
};

}  // namespace froxel::ply
