// Tells what a file is, by its extension if that settles it and otherwise by its bytes. To add a format, name it in
// FileFormat and give it a row in the table in file_format.cpp.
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

/// What the files of a format hold.
enum class Content : std::uint8_t { scene, lights, cameras, setup, capture, environment, material, nothing };

/// Throws Error, which names the file, if it has to be looked into and cannot be read.
/// With `expects_records`, any file whose extension does not say otherwise is taken for raw records of lights.
FileFormat format_of(const Path& path, bool expects_records = false);
/// Returns the format whose magic number the bytes start with, or `unknown`.
FileFormat format_by_signature(std::string_view bytes);

Content content_of(FileFormat format);
inline bool is_scene(FileFormat format) { return content_of(format) == Content::scene; }

/// Returns whether files with this content may have the path's extension. It does not open the file.
bool has_extension_for(const Path& path, Content content);
inline bool has_table_extension(const Path& path) { return has_extension_for(path, Content::lights); }

/// Lists the formats with this content for help and messages, as in "glTF, OBJ or PLY".
std::string format_names(Content content, std::string_view last_separator = ", ");

/// Says what to do with a file of this format instead of giving it as an INPUT. It is empty if the file can be one.
std::string advice_on(const Path& path, FileFormat format);

}  // namespace froxel
