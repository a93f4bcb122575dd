// What a file is: by its extension where that says, and else by its content.
#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace froxel {

enum class FileFormat : std::uint8_t {
    gltf,
    obj,
    ply,
    las,
    text_cloud,
    light_text,
    light_npy,
    light_records,
    cameras,
    setup,
    capture,
    environment,
    material,
    unknown
};

/// Throws Error, which names the file, if it has to be looked into and cannot be read.
/// With `expects_records`, any file whose extension does not say otherwise is taken for raw records of lights.
FileFormat format_of(const Path& path, bool expects_records = false);

inline bool is_scene(FileFormat format) { return format <= FileFormat::text_cloud; }
inline bool is_light_table(FileFormat format) {
    return format >= FileFormat::light_text && format <= FileFormat::light_records;
}

/// Whether the extension is one that light tables with headings have. All but `.npy` may hold a cloud as well.
bool has_table_extension(const Path& path);

/// What to do about a file whose format is unknown.
std::string advice_on(const Path& path);

}  // namespace froxel
