#include "window/orbit.hpp"

#include <algorithm>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/quaternion.hpp>

namespace froxel {
namespace {

constexpr double radians_per_height = 3;
constexpr double steepest_radians = 1.55;
constexpr double usual_fov_degrees = 40;
constexpr double zoom_per_step = 0.88;
constexpr double nearest_radii = 1e-4;  // The pivot stays between these two distances, in radii of the scene.
constexpr double farthest_radii = 1e3;

}  // namespace

Orbit::Orbit(const Camera& camera, const Bounds& scene, const glm::dvec3& up)
    : camera_(camera),
      radius_(scene.is_empty() || scene.radius() == 0 ? 1 : scene.radius()),
      up_(up),
      distance_(scene.is_empty() ? 1 : std::max(camera.depth_of(scene.centre()), 0.1 * radius_)) {}

void Orbit::turn(glm::dvec2 drag) {
    const glm::dvec3 centre = pivot();
    look(drag);
    camera_.position = centre - distance_ * camera_.forward();
}

void Orbit::look(glm::dvec2 drag) {
    const glm::dmat3 axes = camera_.grid_from_world();
    const double handedness = determinant(axes) < 0 ? -1 : 1;
    const double pitch = std::asin(std::clamp(-dot(camera_.forward(), up_), -1.0, 1.0));
    const double limit = std::max(steepest_radians, std::abs(pitch));
    const double tilt = std::clamp(pitch + radians_per_height * drag.y, -limit, limit) - pitch;
    const glm::dmat3 rotation = mat3_cast(angleAxis(-handedness * radians_per_height * drag.x, up_) *
                                          angleAxis(-handedness * tilt, normalize(row(axes, 0))));
    camera_.view_from_world *= transpose(rotation);
    fit_clip_planes();
}

void Orbit::pan(glm::dvec2 drag) {
    const double height = 2 * camera_.lens.half_height * (camera_.lens.orthographic ? 1 : distance_);
    camera_.position -= transpose(camera_.grid_from_world()) * glm::dvec3(drag * height, 0);
    fit_clip_planes();
}

void Orbit::zoom(double steps, const glm::dvec3& point) {
    if (!camera_.lens.orthographic) distance_ = std::max(camera_.depth_of(point), nearest_radii * radius_);
    const double factor =
        std::clamp(distance_ * std::pow(zoom_per_step, steps), nearest_radii * radius_, farthest_radii * radius_) /
        distance_;
    const glm::dvec3 aim = point + (distance_ - camera_.depth_of(point)) * camera_.forward();
    distance_ *= factor;
    camera_.position = mix(aim, camera_.position, factor);
    if (camera_.lens.orthographic) camera_.lens.half_height *= factor;
    fit_clip_planes();
}

void Orbit::fly(const glm::dvec3& step) {
    const glm::dvec3 right = row(camera_.grid_from_world(), 0);
    camera_.position += 0.6 * std::clamp(distance_, 0.01 * radius_, 2 * radius_) *
                        (step.x * right + step.y * up_ + step.z * camera_.forward());
    fit_clip_planes();
}

void Orbit::focus(const glm::dvec3& point) {
    if (!camera_.lens.orthographic) distance_ = std::max(0.6 * camera_.depth_of(point), nearest_radii * radius_);
    camera_.position = point - distance_ * camera_.forward();
    fit_clip_planes();
}

void Orbit::set_orthographic(bool is_orthographic) {
    if (is_orthographic == camera_.lens.orthographic) return;
    const glm::dvec3 centre = pivot();
    const double half_height = camera_.lens.half_height;
    camera_.lens = is_orthographic ? Lens::parallel(2 * half_height * distance_) : Lens::perspective(usual_fov_degrees);
    if (!is_orthographic) distance_ = half_height / camera_.lens.half_height;
    camera_.position = centre - distance_ * camera_.forward();
    fit_clip_planes();
}

void Orbit::fit_clip_planes() {
    camera_.near = camera_.lens.orthographic ? distance_ - 2 * radius_ : 0.01 * distance_;
    camera_.far.reset();
    camera_.lens.half_width.reset();
}

}  // namespace froxel
