// Maps the columns of another program's light buffer to ours. docs/formats.md gives the notation.
#pragma once

#include "scene/lights/light_rows.hpp"

namespace froxel {

struct ColumnSource {
    Column column = Column::x;
    std::string place;  ///< This is a heading, or in raw records a byte offset.
    std::string type = "f32";
};

struct ColumnMap {
    std::vector<ColumnSource> sources;
    Encodings encodings{};
    std::size_t stride = 0;  ///< Raw records are this many bytes apart. It is 0 for a table with headings.
    std::size_t start = 0;
    std::optional<std::size_t> count;

    static ColumnMap parse(std::string_view text);

    /// Puts our names in place of the headings that are mapped. Throws Error if one of them is not there.
    [[nodiscard]] std::vector<std::string> renamed(std::vector<std::string> headings) const;
    [[nodiscard]] bool maps(std::string_view heading) const;
};

/// Reads little-endian records, as a frame debugger saves a buffer. Errors name the record and the column.
LightTable parse_light_records(std::string_view file, const ColumnMap& columns);

}  // namespace froxel
