#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// A camera that circles a pivot, with its up axis kept upright.
class Orbit {
public:
    /// Starts as `camera` exactly, with the pivot as deep as the middle of the scene.
    Orbit(const Camera& camera, const Bounds& scene, const glm::dvec3& up);

    [[nodiscard]] const Camera& camera() const { return camera_; }

    /// A drag is measured in heights of the picture, to the right and down. The scene follows the pointer.
    void turn(glm::dvec2 drag);
    void pan(glm::dvec2 drag);
    /// Positive steps move in.
    void zoom(double steps);

private:
    [[nodiscard]] glm::dvec3 pivot() const { return camera_.position + distance_ * camera_.forward(); }
    /// A file's clip planes suit only the file's own viewpoint.
    void fit_clip_planes();

    Camera camera_;
    double radius_;
    glm::dvec3 up_;
    double distance_;
};

}  // namespace froxel
