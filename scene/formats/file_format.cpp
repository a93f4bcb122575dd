#include "scene/formats/file_format.hpp"

#include <algorithm>
#include <format>

#include "base/input_file.hpp"
#include "base/text/delimited.hpp"
#include "base/text/headings.hpp"
#include "base/text/text.hpp"

namespace froxel {
namespace {

using enum FileFormat;

constexpr std::size_t probed_bytes = 4096;

// Each list is separated by blanks.
struct FileKind {
    FileFormat format;
    Content content;
    std::string_view names;              // Help and messages show these.
    std::string_view extensions;         // These settle the format.
    std::string_view signatures;         // A file of this kind starts with one of these.
    std::string_view shared_extensions;  // Other formats have these too, so the bytes must decide.
    std::string_view advice;             // It is for a kind that cannot be an INPUT. Braces stand for the extension.
};

constexpr auto kinds = std::to_array<FileKind>({
    {gltf, Content::scene, "glTF", ".glb .gltf", "glTF"},
    {obj, Content::scene, "OBJ", ".obj"},
    {ply, Content::scene, "PLY", ".ply", "ply\n ply\r"},
    {las, Content::scene, "LAS LAZ", ".las .laz", "LASF"},
    {text_cloud, Content::scene, "XYZ PTS", ".xyz .xyzn .xyzrgb .pts .asc"},
    {light_text, Content::lights, ".csv", "", "", ".csv .tsv .txt"},
    {light_npy, Content::lights, ".npy", ".npy", "\x93NUMPY"},
    {light_records, Content::lights},
    {cameras, Content::cameras, ".json", "", "", ".json"},
    {setup, Content::setup, ".json", "", "", ".json", "a setup cannot be among the files of another"},
    {capture, Content::capture, ".npz", ".npz", "PK\3\4"},
    {environment, Content::environment, ".hdr .exr", ".hdr .exr", "", "", "give an environment with --env"},
    {material, Content::material, ".mtlx", ".mtlx", "", "", "give a material with --material"},
    {unknown, Content::nothing, "", ".mtl", "", "", "give the .obj file, which names its materials"},
    {unknown, Content::nothing, "", ".fbx .dae .3ds .stl .usd .usda .usdc .usdz .blend .abc .x3d .wrl .3mf .off .drc",
     "", "", "{} files are not read; convert it to glTF (.glb), as Blender can"},
    {unknown, Content::nothing, "", ".e57 .pcd .ptx .rcp .rcs .fls .zfs .splat .spz", "", "",
     "{} files are not read; convert it to LAZ or PLY, as CloudCompare can for most"},
});

std::vector<std::string> items_of(std::string_view list) {
    return list.empty() ? std::vector<std::string>() : split(list, ' ');
}

bool is_among(std::string_view word, std::string_view list) { return std::ranges::count(items_of(list), word) > 0; }

const FileKind* kind_by_extension(const Path& path) {
    const auto* const found = std::ranges::find_if(
        kinds, [&](const FileKind& kind) { return is_among(extension_of(path), kind.extensions); });
    return found == kinds.end() ? nullptr : found;
}

const FileKind& kind_of(FileFormat format) { return *std::ranges::find(kinds, format, &FileKind::format); }

FileFormat of_json(std::string_view text) {
    const auto has = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
    if (has("\"froxel-setup\"")) return setup;
    return has("\"asset\"") && (has("\"nodes\"") || has("\"meshes\"")) ? gltf : cameras;
}

// A table holds lights if it has a range or another column that only lights have. The points of a spinning lidar have a
// range too, but their other columns give them away.
FileFormat of_table(std::string_view text, FileFormat otherwise) {
    const auto score = [](std::span<const std::string> headings) {
        const bool has_degrees = find_column(headings, {"latitude", "lat"}).has_value();
        return has_degrees ? 3 : PositionColumns(headings).count();
    };
    const std::optional<DelimitedText> table = DelimitedText::with_header(text, score, 2, 3);
    if (!table) return DelimitedText::of_numbers(text) ? text_cloud : otherwise;
    const auto has = [&](std::initializer_list<std::string_view> names) {
        return find_column(table->headings(), names).has_value();
    };
    const bool is_of_lights = has({"range", "radius", "outerangle", "innerangle", "shadow"});
    return is_of_lights && !has({"ring", "reflectivity", "returnnumber"}) ? light_text : text_cloud;
}

bool starts_as_obj(Lines lines) {
    while (!lines.empty()) {
        const std::string_view key = Words(lines.next()).next();
        if (!key.empty() && !key.starts_with('#')) return is_among(key, "v o g mtllib");
    }
    return false;
}

FileFormat by_content(const InputFile& file) {
    const std::string_view bytes = file.bytes();
    if (const FileFormat format = format_by_signature(bytes); format != unknown) return format;
    if (has_extension_for(file.path(), Content::cameras)) return of_json(bytes);
    const std::string_view start = bytes.substr(0, probed_bytes);
    // The reader of light tables says best what is wrong with a file that ought to be a table.
    const FileFormat otherwise = has_table_extension(file.path()) ? light_text : unknown;
    if (start.find('\0') != std::string_view::npos) return otherwise;
    const Lines lines = Lines::of_file(start);
    const std::size_t first = lines.rest().find_first_not_of(" \t\r\n");
    if (first != std::string_view::npos && otherwise == unknown && lines.rest().find_first_of("{[") == first)
        return of_json(bytes);
    return otherwise == unknown && starts_as_obj(lines) ? obj : of_table(bytes, otherwise);
}

}  // namespace

FileFormat format_of(const Path& path, bool expects_records) {
    if (const FileKind* const kind = kind_by_extension(path)) return kind->format;
    if (expects_records && !has_table_extension(path) && !has_extension_for(path, Content::cameras))
        return light_records;
    return within(path.string(), [&] { return by_content(InputFile(path)); });
}

FileFormat format_by_signature(std::string_view bytes) {
    const auto matches = [&](const std::string& signature) { return bytes.starts_with(signature); };
    for (const FileKind& kind : kinds) {
        if (std::ranges::any_of(items_of(kind.signatures), matches)) return kind.format;
    }
    return unknown;
}

Content content_of(FileFormat format) { return kind_of(format).content; }

bool has_extension_for(const Path& path, Content content) {
    return std::ranges::any_of(kinds, [&, extension = extension_of(path)](const FileKind& kind) {
        return kind.content == content &&
               (is_among(extension, kind.extensions) || is_among(extension, kind.shared_extensions));
    });
}

std::string format_names(Content content, std::string_view last_separator) {
    std::vector<std::string> names;
    for (const FileKind& kind : kinds) {
        if (kind.content == content) std::ranges::copy(items_of(kind.names), std::back_inserter(names));
    }
    std::string text = joined(names, ", ");
    return names.size() > 1 ? text.replace(text.rfind(", "), 2, last_separator) : text;
}

std::string advice_on(const Path& path, FileFormat format) {
    const std::string extension = extension_of(path);
    if (const FileKind* const kind = format == unknown ? kind_by_extension(path) : &kind_of(format))
        return std::vformat(kind->advice, std::make_format_args(extension));
    return std::format(
        "this kind of file is not read; scenes are {}, lights {} or raw with --columns, cameras {} and captures {}",
        format_names(Content::scene, " or "), format_names(Content::lights), format_names(Content::cameras),
        format_names(Content::capture));
}

}  // namespace froxel
