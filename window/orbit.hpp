#pragma once

#include "scene/scene.hpp"

namespace froxel {

/// A camera that circles a pivot or flies, with its up axis kept upright.
class Orbit {
public:
    /// Starts as `camera` exactly, with the pivot as deep as the middle of the scene.
    Orbit(const Camera& camera, const Bounds& scene, const glm::dvec3& up);

    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] double distance() const { return distance_; }
    [[nodiscard]] glm::dvec3 pivot() const { return camera_.position + distance_ * camera_.forward(); }

    /// A drag is measured in heights of the picture, to the right and down. The scene follows the pointer.
    void turn(glm::dvec2 drag);
    /// Turns in the same way, but about the eye.
    void look(glm::dvec2 drag);
    void pan(glm::dvec2 drag);
    /// Positive steps move in, on a point that keeps its place in the picture.
    void zoom(double steps, const glm::dvec3& point);
    /// `step` is in seconds of flight to the right, up and forward. The speed suits the scene and the pivot's distance.
    void fly(const glm::dvec3& step);
    /// Moves so that the point is the pivot.
    void focus(const glm::dvec3& point);
    /// Things at the pivot's depth keep their size.
    void set_orthographic(bool is_orthographic);

private:
    /// A file's clip planes and width suit only the file's own viewpoint and picture.
    void fit_clip_planes();

    Camera camera_;
    double radius_;
    glm::dvec3 up_;
    double distance_;
};

}  // namespace froxel
