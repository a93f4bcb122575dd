#include "builder/camera.hpp"

#include <algorithm>
#include <format>
#include <glm/gtc/matrix_access.hpp>

#include "base/error.hpp"
#include "builder/limits.hpp"

namespace froxel {
namespace {

constexpr double typed_tolerance = 2e-3;  // Admits a matrix that was printed with three decimals.

void check_placement(const Camera& camera) {
    if (!all(lessThanEqual(abs(camera.position), glm::dvec3(max_coordinate)))) {
        throw Error(std::format("the position must be within {:g} of the origin", max_coordinate));
    }
    if (!camera.lens.orthographic && !(camera.near >= 1 / max_coordinate)) {
        throw Error(std::format("near must be above 0 for a perspective camera, but is {:g}", camera.near));
    }
    if (camera.far && !(*camera.far > camera.near)) {
        throw Error(std::format("far ({:g}) must be beyond near ({:g})", *camera.far, camera.near));
    }
    if (!(std::abs(camera.near) < max_coordinate && camera.far.value_or(0) <= max_coordinate)) {
        throw Error(std::format("near and far must be within {:g}; leave far out for no limit", max_coordinate));
    }
}

Lens lens_from_projection(const glm::dmat4& clip_from_view, double forward_z) {
    const glm::dvec4 w = row(clip_from_view, 3);
    Lens lens;
    lens.orthographic = w.z == 0;
    const double w_scale = lens.orthographic ? w.w : std::abs(w.z);
    const bool transposed_perspective = std::abs(clip_from_view[3][2]) == 1 && std::abs(w_scale - 1) > 1e-6;
    if (w.x != 0 || w.y != 0 || !(w_scale > 0) || (!lens.orthographic && (w.w != 0 || transposed_perspective))) {
        throw Error("the projection's w row must be (0, 0, -1, 0), (0, 0, 1, 0) or (0, 0, 0, 1); is it transposed?");
    }
    glm::dvec2 half_size;
    for (int axis = 0; axis < 2; ++axis) {
        const glm::dvec4 clip = row(clip_from_view, axis);
        if (!(std::abs(clip[axis]) > 1e6 * std::abs(clip[1 - axis]))) {
            throw Error("the projection must scale x and y without turning or skewing the picture");
        }
        half_size[axis] = w_scale / std::abs(clip[axis]);
        lens.slope[axis] = -clip.z * forward_z / clip[axis];
        lens.shift[axis] = -clip.w / clip[axis];
    }
    lens.half_width = half_size.x;
    lens.half_height = half_size.y;
    return lens;
}

}  // namespace

Lens Lens::perspective(double fov_y_degrees) {
    if (!(fov_y_degrees > 0 && fov_y_degrees < 180)) {
        throw Error(std::format("fov_y must be between 0 and 180 degrees, but is {:g}", fov_y_degrees));
    }
    return {.half_height = std::tan(glm::radians(fov_y_degrees) / 2)};
}

Lens Lens::parallel(double height) {
    if (!(height > 0 && height <= max_coordinate)) {
        throw Error(std::format("ortho_height must be above 0 and at most {:g}, but is {:g}", max_coordinate, height));
    }
    return {.orthographic = true, .half_height = height / 2};
}

glm::dvec2 Lens::half_size(glm::ivec2 picture) const {
    return {half_width.value_or(half_height * picture.x / picture.y), half_height};
}

glm::dmat3 Camera::grid_from_world() const { return glm::dmat3(1, 0, 0, 0, -1, 0, 0, 0, forward_z) * view_from_world; }

glm::dvec3 Camera::eye() const { return position + inverse(view_from_world) * glm::dvec3(lens.shift, 0); }

glm::dvec3 Camera::forward() const { return forward_z * row(view_from_world, 2); }

Camera look_at(const Pose& pose, const Lens& lens, double near, std::optional<double> far) {
    if (pose.position == pose.target) throw Error("position and target are the same point");
    const glm::dvec3 back = normalize(pose.position - pose.target);
    const glm::dvec3 side = cross(pose.up, back);
    if (!(length(side) > 1e-9 * length(pose.up))) throw Error("up must not lie along the line of sight");
    const glm::dvec3 right = normalize(side);
    const Camera camera{.position = pose.position,
                        .view_from_world = transpose(glm::dmat3(right, cross(back, right), back)),
                        .lens = lens,
                        .near = near,
                        .far = far};
    check_placement(camera);
    return camera;
}

Camera narrowed(Camera camera, glm::dvec2 depths) {
    const double near = std::max(camera.near, depths.x);
    const double far = std::min(camera.far.value(), depths.y);
    if (far - near > 1e-4 * std::abs(far)) {  // Thinner slices would be lost in a float's rounding.
        camera.near = near;
        camera.far = far;
    }
    return camera;
}

Camera camera_from_matrices(const EngineMatrices& matrices, double near, std::optional<double> far) {
    if (!(distance(row(matrices.view_from_world, 3), glm::dvec4(0, 0, 0, 1)) < 1e-5)) {
        throw Error("the view's last row must be (0, 0, 0, 1); is it transposed? Matrices are column-major");
    }
    Camera camera{.view_from_world = glm::dmat3(matrices.view_from_world), .near = near, .far = far};
    if (!(distortion_of(camera.view_from_world) < typed_tolerance)) {
        throw Error("the view must only turn and move the scene, not scale or shear it");
    }
    camera.position = -(inverse(camera.view_from_world) * glm::dvec3(matrices.view_from_world[3]));
    const double w_from_z = matrices.clip_from_view[2][3];
    camera.forward_z = w_from_z > 0 || (w_from_z == 0 && matrices.forward_is_plus_z) ? 1 : -1;
    camera.lens = lens_from_projection(matrices.clip_from_view, camera.forward_z);
    check_placement(camera);
    return camera;
}

EngineMatrices matrices_of(const Camera& camera, glm::ivec2 picture) {
    EngineMatrices matrices{.view_from_world = glm::dmat4(camera.view_from_world),
                            .clip_from_view = glm::dmat4(0),
                            .forward_is_plus_z = camera.forward_z > 0};
    matrices.view_from_world[3] = glm::dvec4(-(camera.view_from_world * camera.position), 1);
    const glm::dvec2 half_size = camera.lens.half_size(picture);
    for (int axis = 0; axis < 2; ++axis) {
        matrices.clip_from_view[axis][axis] = 1 / half_size[axis];
        matrices.clip_from_view[2][axis] = -camera.lens.slope[axis] * camera.forward_z / half_size[axis];
        matrices.clip_from_view[3][axis] = -camera.lens.shift[axis] / half_size[axis];
    }
    matrices.clip_from_view[2][3] = camera.lens.orthographic ? 0 : camera.forward_z;
    matrices.clip_from_view[3][3] = camera.lens.orthographic ? 1 : 0;
    return matrices;
}

double distortion_of(const glm::dmat3& matrix) {
    const glm::dmat3 error = transpose(matrix) * matrix - glm::dmat3(1);
    return std::sqrt(dot(error[0], error[0]) + dot(error[1], error[1]) + dot(error[2], error[2])) / 2;
}

}  // namespace froxel
