// Cameras as JSON. docs/formats.md describes them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "builder/camera.hpp"
#include "scene/files.hpp"

namespace froxel {

/// One object, or an array of them. `up` is for cameras that give none.
std::vector<Camera> parse_cameras(const nlohmann::json& json, const glm::dvec3& up = {0, 1, 0});
std::vector<Camera> read_cameras(const Path& path, const glm::dvec3& up = {0, 1, 0});

/// As `view` and `projection`, which can say all that a camera is.
nlohmann::json format_camera(const Camera& camera, glm::ivec2 picture);
/// As a position and a target `distance` away where those say it all, which people can read and which suits any
/// picture.
nlohmann::json format_pose(const Camera& camera, glm::ivec2 picture, double distance = 1);

}  // namespace froxel
