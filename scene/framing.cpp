#include "scene/framing.hpp"

#include <algorithm>

namespace froxel {
namespace {

constexpr double fov_degrees = 40;
constexpr double filled_share = 0.92;
constexpr std::uint64_t most_fitted_triangles = 5'000'000;  // Past this, the scene's box stands in for it.

// From the subject to the camera.
glm::dvec3 usual_side(const Bounds& box, const glm::dvec3& up) {
    const glm::dvec3 right(1, 0, 0);
    const glm::dvec3 front = cross(right, up);
    const glm::dvec3 sides = box.high - box.low;
    // A flat thing that stands upright, such as a chart, is best seen from the front, and a low one from higher up.
    if (dot(abs(front), sides) < 0.25 * dot(up, sides)) return front;
    const bool is_low = dot(up, sides) < 0.3 * std::min(sides.x, dot(abs(front), sides));
    return normalize(front + 0.5 * right + (is_low ? 1.2 : 0.6) * up);
}

// The usual side, unless the subject is mostly a one-sided sheet that shows little or nothing there.
glm::dvec3 visible_side(const Scene& subject, const Bounds& box, const glm::dvec3& up) {
    glm::dvec3 facing(0);
    double area = 0;
    subject.for_each_triangle([&](const Instance& instance, const auto& /*corners*/, const glm::dvec3& area_normal) {
        if ((subject.materials[subject.material_of(instance)].flags & gpu::material_two_sided) == 0)
            facing += area_normal;
        area += length(area_normal);
    });
    const glm::dvec3 usual = usual_side(box, up);
    if (length(facing) <= 0.8 * area || dot(usual, normalize(facing)) > 0.3) return usual;
    return normalize(normalize(facing) + 0.1 * cross(glm::dvec3(1, 0, 0), up));
}

// Pushes the four sides of a frustum against the points that it is given.
class Fit {
public:
    Fit(const Bounds& box, const glm::dvec3& back, const glm::dvec3& up, glm::ivec2 picture)
        : box_(box),
          up_(up),
          slopes_(filled_share * Lens::perspective(fov_degrees).half_size(picture)),
          back_(back),
          view_from_world_(look_at({back, glm::dvec3(0), up}, {}, 1, {}).view_from_world) {}

    void add(const glm::dvec3& point) {
        const glm::dvec3 seen = view_from_world_ * (point - box_.centre());
        high_ = max(high_, glm::dvec2(seen) + slopes_ * seen.z);
        low_ = min(low_, glm::dvec2(seen) - slopes_ * seen.z);
        nearest_ = std::max(nearest_, seen.z);
    }

    [[nodiscard]] Camera camera() const {
        const glm::dvec2 distances = (high_ - low_) / (2.0 * slopes_);
        const glm::dvec3 eye((low_ + high_) / 2.0,
                             std::max({distances.x, distances.y, nearest_ + 0.1 * box_.radius()}));
        const glm::dvec3 position = box_.centre() + transpose(view_from_world_) * eye;
        return look_at({position, position - box_.radius() * back_, up_}, Lens::perspective(fov_degrees),
                       0.01 * box_.radius(), {});
    }

private:
    Bounds box_;
    glm::dvec3 up_;
    glm::dvec2 slopes_;
    glm::dvec3 back_;
    glm::dmat3 view_from_world_;
    glm::dvec2 low_{HUGE_VAL};
    glm::dvec2 high_{-HUGE_VAL};
    double nearest_ = -HUGE_VAL;
};

}  // namespace

Camera framing_camera(const Scene& subject, const glm::dvec3& up, glm::ivec2 picture) {
    const Bounds box = subject.bounds();
    if (box.is_empty() || box.radius() == 0 || subject.triangle_count() > most_fitted_triangles)
        return framing_camera(box, up, picture);
    Fit fit(box, visible_side(subject, box, up), up, picture);
    for (const Instance& instance : subject.instances) {
        const Mesh& mesh = subject.meshes[instance.mesh];
        for (const std::uint32_t index : mesh.indices)
            fit.add(instance.world_from_mesh * glm::dvec4(mesh.positions[index], 1));
    }
    return fit.camera();
}

Camera framing_camera(const Bounds& subject, const glm::dvec3& up, glm::ivec2 picture) {
    const glm::dvec3 lone_point = subject.is_empty() ? glm::dvec3(0) : subject.low;
    const Bounds box =
        subject.is_empty() || subject.radius() == 0 ? Bounds{lone_point - 1.0, lone_point + 1.0} : subject;
    Fit fit(box, usual_side(box, up), up, picture);
    for (int corner = 0; corner < 8; ++corner) fit.add(box.corner(corner));
    return fit.camera();
}

}  // namespace froxel
