// Reads and writes cameras as JSON. docs/formats.md describes them.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "base/files.hpp"
#include "builder/camera.hpp"

namespace froxel {

/// Takes one object or an array of them. `up` is for cameras that give none. Unused keys are named in `warnings`.
std::vector<Camera> parse_cameras(const nlohmann::json& json, const glm::dvec3& up = {0, 1, 0},
                                  std::vector<std::string>* warnings = nullptr);
/// Errors and warnings name the file.
std::vector<Camera> read_cameras(const Path& path, const glm::dvec3& up = {0, 1, 0},
                                 std::vector<std::string>* warnings = nullptr);

/// The warning for a camera whose lists are all empty, though there are lights.
inline constexpr const char* camera_sees_no_light =
    "the camera sees no light; it must be in the lights' coordinates, and a 'view' matrix must take the world to the "
    "camera, not the other way";

/// Writes `view` and `projection`, which can describe any camera. Far from the origin a matrix rounds the position, so
/// `exact_position` gives it too.
nlohmann::json format_camera(const Camera& camera, glm::ivec2 picture);
/// Writes a position and a target `distance` away, which people can read and which suit any picture. It falls back to
/// format_camera for a camera that those cannot describe.
nlohmann::json format_pose(const Camera& camera, glm::ivec2 picture, double distance = 1);

}  // namespace froxel
