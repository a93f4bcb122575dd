#pragma once

#include <glm/glm.hpp>
#include <optional>

namespace froxel {

/// Where the picture lies in view space. At depth d, its point n in [-1, 1]^2 is at
///
///     shift + d * (slope + n * half_size)    in perspective,
///     shift + d * slope + n * half_size      in an orthographic view.
struct Lens {
    bool orthographic = false;
    double half_height = 1;
    std::optional<double> half_width;  ///< Without it, the width follows the picture's shape.
    glm::dvec2 slope{0};
    glm::dvec2 shift{0};

    static Lens perspective(double fov_y_degrees);
    static Lens parallel(double height);

    [[nodiscard]] glm::dvec2 half_size(glm::ivec2 picture) const;
};

struct Camera {
    glm::dvec3 position{0};
    glm::dmat3 view_from_world{1};  ///< A rotation, perhaps mirrored.
    double forward_z = -1;          ///< It is +1 in a left-handed view space.
    Lens lens;
    double near = 0.1;
    std::optional<double> far;  ///< Without it, the lights or the scene decide.

    /// The axes (right, down, depth) that the grid is laid out in.
    [[nodiscard]] glm::dmat3 grid_from_world() const;
    /// The centre of projection: `position`, moved by the lens's shift.
    [[nodiscard]] glm::dvec3 eye() const;
    [[nodiscard]] glm::dvec3 forward() const;
    [[nodiscard]] double depth_of(const glm::dvec3& point) const { return dot(forward(), point - position); }
};

struct Pose {
    glm::dvec3 position{0};
    glm::dvec3 target{0, 0, -1};
    glm::dvec3 up{0, 1, 0};
};

/// Throws Error when the pose gives no direction or no up.
Camera look_at(const Pose& pose, const Lens& lens, double near, std::optional<double> far);

/// The camera with its near and far planes drawn in to `depths`, where those lie between them. It must have a far
/// plane.
Camera narrowed(Camera camera, glm::dvec2 depths);

/// A frame as an engine describes it. Only the projection's x, y and w rows are read.
struct EngineMatrices {
    glm::dmat4 view_from_world{1};
    glm::dmat4 clip_from_view{1};
    bool forward_is_plus_z = false;  ///< An orthographic projection does not show this itself.
};

/// Throws Error unless the view is rigid and the projection is a perspective or an orthographic one.
Camera camera_from_matrices(const EngineMatrices& matrices, double near, std::optional<double> far);

/// The inverse of camera_from_matrices. The projection's z row is 0.
EngineMatrices matrices_of(const Camera& camera, glm::ivec2 picture);

/// How far `matrix` is from a rotation or a mirrored one: the largest relative change of a length.
double distortion_of(const glm::dmat3& matrix);

}  // namespace froxel
