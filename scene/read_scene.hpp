#pragma once

#include "scene/input_file.hpp"
#include "scene/scene.hpp"

namespace froxel {

struct SceneOptions {
    std::optional<glm::dvec3> up;     ///< In place of the file's.
    std::optional<CloudColor> color;  ///< Without it, a cloud's own colours or else its height.
    std::optional<Bounds> clip;       ///< Points outside it are left out.
    Progress progress;
};

/// By the extension, in any letter case.
bool is_scene_file(const Path& path);

/// What to do about a file of a known format that is not read; empty for any other.
std::string advice_on(const Path& path);

/// A scene or a scan, ready to draw. Errors and warnings name the file.
Scene read_scene(const Path& path, const SceneOptions& options = {});

}  // namespace froxel
