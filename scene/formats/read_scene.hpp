// Joins the scene files of a command into one scene. docs/formats.md says how they are fitted together.
#pragma once

#include "base/input_file.hpp"
#include "scene/scene.hpp"

namespace froxel {

struct SceneOptions {
    std::optional<glm::dvec3> up;           ///< This overrides the files' up axis.
    std::optional<double> metres_per_unit;  ///< This overrides the files' unit.
    /// Scans are scaled to this unit. It stands in for the unit of a first scan that is missing.
    std::optional<double> metres_per_scan_unit;
    bool converts = true;             ///< Whether files are brought to one unit and one up axis.
    std::optional<CloudColor> color;  ///< By default, a cloud shows its own colours or else its height.
    std::optional<Bounds> clip;       ///< Points outside it are left out.
    /// Gives what to tell of a file's progress, as the file is opened.
    std::function<Progress(const Path&)> progress_of;
};

/// Returns scenes and scans as one, ready to draw. Errors and warnings name the file.
Scene read_scenes(std::span<const Path> paths, const SceneOptions& options = {});
inline Scene read_scene(const Path& path, const SceneOptions& options = {}) { return read_scenes({&path, 1}, options); }

}  // namespace froxel
