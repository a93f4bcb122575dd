#include "viewer/orbit.hpp"

#include <algorithm>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/quaternion.hpp>

namespace froxel {
namespace {

constexpr double radians_per_height = 3;
constexpr double steepest_radians = 1.55;
constexpr double zoom_per_step = 0.88;

}  // namespace

Orbit::Orbit(const Camera& camera, const Bounds& scene, const glm::dvec3& up)
    : camera_(camera),
      radius_(scene.is_empty() || scene.radius() == 0 ? 1 : scene.radius()),
      up_(up),
      distance_(scene.is_empty() ? 1 : std::max(camera.depth_of(scene.centre()), 0.1 * radius_)) {}

void Orbit::turn(glm::dvec2 drag) {
    const glm::dvec3 centre = pivot();
    const glm::dmat3 axes = camera_.grid_from_world();
    const double handedness = determinant(axes) < 0 ? -1 : 1;
    const double pitch = std::asin(std::clamp(-dot(camera_.forward(), up_), -1.0, 1.0));
    const double limit = std::max(steepest_radians, std::abs(pitch));
    const double tilt = std::clamp(pitch + radians_per_height * drag.y, -limit, limit) - pitch;
    const glm::dmat3 rotation = mat3_cast(angleAxis(-handedness * radians_per_height * drag.x, up_) *
                                          angleAxis(-handedness * tilt, normalize(row(axes, 0))));
    camera_.view_from_world *= transpose(rotation);
    camera_.position = centre - distance_ * camera_.forward();
    fit_clip_planes();
}

void Orbit::pan(glm::dvec2 drag) {
    const double height = 2 * camera_.lens.half_height * (camera_.lens.orthographic ? 1 : distance_);
    camera_.position -= transpose(camera_.grid_from_world()) * glm::dvec3(drag * height, 0);
    fit_clip_planes();
}

void Orbit::zoom(double steps) {
    const glm::dvec3 centre = pivot();
    const double factor =
        std::clamp(distance_ * std::pow(zoom_per_step, steps), 1e-4 * radius_, 1e3 * radius_) / distance_;
    distance_ *= factor;
    camera_.position = centre - distance_ * camera_.forward();
    if (Lens& lens = camera_.lens; lens.orthographic) {
        lens.half_height *= factor;
        if (lens.half_width) *lens.half_width *= factor;
    }
    fit_clip_planes();
}

void Orbit::fit_clip_planes() {
    camera_.near = camera_.lens.orthographic ? distance_ - 2 * radius_ : 0.01 * distance_;
    camera_.far.reset();
}

}  // namespace froxel
