#include "scene/formats/file_format.hpp"

#include <algorithm>
#include <map>

#include "base/input_file.hpp"
#include "base/text/delimited.hpp"
#include "base/text/headings.hpp"
#include "base/text/text.hpp"

namespace froxel {
namespace {

using enum FileFormat;

constexpr std::size_t probed_bytes = 4096;
constexpr std::string_view unread_meshes =
    " .fbx .dae .3ds .stl .usd .usda .usdc .usdz .blend .abc .x3d .wrl .3mf .off .drc ";
constexpr std::string_view unread_clouds = " .e57 .pcd .ptx .rcp .rcs .fls .zfs .splat .spz ";

bool is_among(const std::string& extension, std::string_view list) {
    return list.find(" " + extension + " ") != std::string_view::npos;
}

std::optional<FileFormat> by_extension(const std::string& extension) {
    static const std::map<std::string, FileFormat> formats{
        {".glb", gltf},          {".gltf", gltf},       {".obj", obj},         {".ply", ply},
        {".las", las},           {".laz", las},         {".xyz", text_cloud},  {".xyzn", text_cloud},
        {".xyzrgb", text_cloud}, {".pts", text_cloud},  {".asc", text_cloud},  {".npy", light_npy},
        {".npz", capture},       {".hdr", environment}, {".exr", environment}, {".mtlx", material},
        {".mtl", unknown}};
    if (is_among(extension, unread_meshes) || is_among(extension, unread_clouds)) return unknown;
    const auto found = formats.find(extension);
    return found == formats.end() ? std::nullopt : std::optional(found->second);
}

std::optional<FileFormat> by_signature(std::string_view bytes) {
    constexpr auto signatures = std::to_array<std::pair<std::string_view, FileFormat>>(
        {{"glTF", gltf}, {"LASF", las}, {"ply\n", ply}, {"ply\r", ply}, {"\x93NUMPY", light_npy}, {"PK\3\4", capture}});
    for (const auto& [signature, format] : signatures) {
        if (bytes.starts_with(signature)) return format;
    }
    return std::nullopt;
}

FileFormat of_json(std::string_view text) {
    const auto has = [text](std::string_view word) { return text.find(word) != std::string_view::npos; };
    if (has("\"froxel-setup\"")) return setup;
    return has("\"asset\"") && (has("\"nodes\"") || has("\"meshes\"")) ? gltf : cameras;
}

// Lights have a range, and a table that has their other columns is meant to. A spinning lidar's points have one too.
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
        if (!key.empty() && !key.starts_with('#')) return is_among(std::string(key), " v o g mtllib ");
    }
    return false;
}

FileFormat by_content(const InputFile& file) {
    const std::string_view bytes = file.bytes();
    if (const std::optional<FileFormat> format = by_signature(bytes)) return *format;
    if (extension_of(file.path()) == ".json") return of_json(bytes);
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
    if (const std::optional<FileFormat> format = by_extension(extension_of(path))) return *format;
    if (expects_records && !has_table_extension(path) && extension_of(path) != ".json") return light_records;
    return within(path.string(), [&] { return by_content(InputFile(path)); });
}

bool has_table_extension(const Path& path) { return is_among(extension_of(path), " .csv .tsv .txt .npy "); }

std::string advice_on(const Path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".mtl") return "give the .obj file, which names its materials";
    if (is_among(extension, unread_meshes))
        return extension + " files are not read; convert it to glTF (.glb), as Blender can";
    if (is_among(extension, unread_clouds))
        return extension + " files are not read; convert it to LAZ or PLY, as CloudCompare can for most";
    return "this kind of file is not read; scenes are glTF, OBJ, PLY, LAS, LAZ, XYZ or PTS, lights .csv, .npy or raw "
           "with --columns, cameras .json and captures .npz";
}

}  // namespace froxel
