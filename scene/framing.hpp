#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// Returns a camera that just holds all of the subject, from above and to one side.
Camera framing_camera(const Scene& subject, const glm::dvec3& up, glm::ivec2 picture);
Camera framing_camera(const Bounds& subject, const glm::dvec3& up, glm::ivec2 picture);

}  // namespace froxel
