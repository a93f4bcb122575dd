// Input past these limits is refused. docs/limits.md lists them for users.
#pragma once

#include <cstdint>

namespace froxel {

inline constexpr std::uint32_t max_lights = (1U << 26) - 1;  // An index shares a word with its cell's place in a group.
inline constexpr std::uint32_t max_pairs = 1U << 31;         // (cell, light) pairs in a frame: 8 GiB of indices.
inline constexpr int max_axis_cells = 4096;
inline constexpr int max_rows = 1 << 18;  // Y * Z
inline constexpr int max_cells = 1 << 26;
inline constexpr std::uint32_t max_cameras = 1U << 16;  // This limits one call, and not a path.
inline constexpr int max_picture_side = 16384;
inline constexpr double max_coordinate = 1e11;  // The cube of a distance must fit a float.

}  // namespace froxel
