// Reads and writes light tables as CSV and as .npy. docs/formats.md describes them.
#pragma once

#include "base/files.hpp"
#include "scene/lights/light_columns.hpp"

namespace froxel {

/// Errors name the row and the column.
LightTable parse_light_csv(std::string_view text, const ColumnMap& columns = {});
LightTable parse_light_npy(std::string_view file, const ColumnMap& columns = {});

/// Reads either of the two, or raw records if the columns have a stride. Errors and warnings name the file.
LightTable read_light_table(const Path& path, const std::optional<ColumnMap>& columns = {});

/// Both write every column but `frame`, and their parsers give the very same lights back.
std::string format_light_npy(std::span<const Light> lights);
std::string format_light_csv(std::span<const Light> lights);

}  // namespace froxel
