#include "setup/input_files.hpp"

#include <algorithm>
#include <format>

#include "base/files_read.hpp"
#include "setup/provenance.hpp"

namespace froxel {
namespace {

// Puts each of `given` in the place of a missing file of the same name. Returns false if one has no such place, which
// means that it is another scene.
bool replace_missing(std::vector<Path>& files, std::span<const Path> given) {
    for (const Path& moved : given) {
        const auto missing = std::ranges::find_if(
            files, [&](const Path& file) { return file.filename() == moved.filename() && !file_exists(file); });
        if (missing == files.end()) return false;
        *missing = moved;
    }
    return true;
}

}  // namespace

FileFormat input_format(const Path& path, const InputOptions& options) {
    const bool are_raw = options.columns && options.columns->stride != 0;
    const FileFormat format = format_of(path, are_raw);
    if (const std::string advice = advice_on(path, format); !advice.empty()) throw Error(path.string() + ": " + advice);
    // Headings that --columns maps may be anything, so the text cannot show that it is a table of lights.
    const bool is_mapped = options.columns && !are_raw && format == FileFormat::text_cloud && has_table_extension(path);
    return is_mapped && !options.light_table ? FileFormat::light_text : format;
}

InputFiles::InputFiles(const InputOptions& options, std::vector<std::string>& warnings) {
    std::vector<Path> cameras;
    for (const Path& path : options.paths) {
        const Content content = content_of(input_format(path, options));
        if (content == Content::scene) scenes.push_back(path);
        if (content == Content::lights) lights.push_back({path});
        if (content == Content::cameras) cameras.push_back(path);
        if (content != Content::capture) continue;
        if (capture)
            warnings.push_back("taking only the lights of " + capture_path.string() + "; `froxel merge` joins shards");
        capture = std::make_shared<CaptureReader>(capture_path = path);
        lights.push_back({path, capture});
    }
    if (options.light_table) lights.push_back({*options.light_table});
    if (options.camera) cameras.push_back(*options.camera);
    if (cameras.empty() || (options.edits.camera && !options.camera)) return;
    camera = cameras.back();
    for (const Path& path : std::span(cameras).first(cameras.size() - 1)) {
        FilesRead::note(path);
        warnings.push_back(
            std::format("{}: not used, as {} gives the camera; a path is one file with an array of cameras",
                        path.string(), camera->string()));
    }
}

std::vector<Path> InputFiles::find_scenes(bool needs_surfaces, std::vector<std::string>& warnings) {
    if (!capture) return scenes;
    std::vector<std::string> guesses;
    std::vector<Path> captured = captured_scene_files(capture->info(), capture_path, guesses);
    has_captured_scene = replace_missing(captured, scenes);
    if (!has_captured_scene) return scenes;
    append(warnings, guesses);
    std::vector<Path> present;
    for (const Path& path : needs_surfaces || !scenes.empty() ? captured : std::vector<Path>()) {
        if (file_exists(path)) {
            present.push_back(path);
        } else {
            warnings.push_back("the capture's scene " + in_quotes(path.string()) +
                               " is not there; give it as another input");
        }
    }
    scenes = captured;
    lacks_captured_scene = present.size() < captured.size();
    return present;
}

}  // namespace froxel
