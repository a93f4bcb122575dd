// Sorts a command's files by what they hold.
#pragma once

#include "scene/formats/file_format.hpp"
#include "setup/settings.hpp"

namespace froxel {

/// This is format_of with the options taken into account. It throws Error for a file that cannot be an INPUT.
FileFormat input_format(const Path& path, const InputOptions& options);

struct LightFile {
    Path path;
    std::shared_ptr<CaptureReader> capture;  ///< It is null for a table.
    LightTable table;                        ///< The loader fills this in.
};

struct InputFiles {
    std::vector<Path> scenes;
    std::vector<LightFile> lights;
    std::optional<Path> camera;
    std::shared_ptr<CaptureReader> capture;  ///< This is the last capture among the files.
    Path capture_path;
    bool has_captured_scene = false;    ///< The scene is the one that the capture was made with.
    bool lacks_captured_scene = false;  ///< Some of that scene's files are missing, or need not be read.

    /// Opens the captures, but reads no other file further than it takes to tell its format.
    InputFiles(const InputOptions& options, std::vector<std::string>& warnings);
    /// Makes `scenes` the capture's own, unless another scene was given, and returns those that are to be read.
    std::vector<Path> find_scenes(bool needs_surfaces, std::vector<std::string>& warnings);
};

}  // namespace froxel
