#include "scene/framing.hpp"

#include <algorithm>

namespace froxel {
namespace {

constexpr double fov_degrees = 40;
constexpr double filled_share = 0.92;
constexpr std::uint64_t most_fitted_facets = 200'000;  // A larger scene is fitted by a sample.
constexpr double stray_share = 0.02;
constexpr double stray_margin = 0.25;

bool is_a_speck(const Bounds& box) { return box.is_empty() || box.radius() < 1e-9; }

// Returns the direction from the subject to the camera.
glm::dvec3 usual_side(const Bounds& box, const glm::dvec3& up) {
    const glm::dmat3 axes = ground_axes(up);
    const auto side = [&](int axis) { return dot(abs(axes[axis]), box.high - box.low); };
    // A flat thing that stands upright, such as a chart, is best seen from the front, and a low one from higher up.
    if (side(2) < 0.25 * side(1)) return axes[2];
    const bool is_low = side(1) < 0.3 * std::min(side(0), side(2));
    return normalize(axes * glm::dvec3(0.5, is_low ? 1.2 : 0.6, 1));
}

struct Survey {
    std::vector<glm::dvec3> corners;
    glm::dvec3 facing{0};  // The mean normal of what is one-sided.
};

// Scans have stray points far from the rest, which would shrink the subject to a speck.
void add_without_strays(std::vector<glm::dvec3>& to, std::vector<glm::dvec3> points) {
    if (points.empty()) return;
    Bounds bulk;
    const auto skipped = static_cast<std::ptrdiff_t>(stray_share * double(points.size()));
    for (int axis = 0; axis < 3; ++axis) {
        const auto at_rank = [&](auto place) {
            std::ranges::nth_element(points, place, {}, [axis](const glm::dvec3& point) { return point[axis]; });
            return (*place)[axis];
        };
        bulk.low[axis] = at_rank(points.begin() + skipped);
        bulk.high[axis] = at_rank(points.end() - 1 - skipped);
    }
    const double margin = stray_margin * bulk.radius();
    const Bounds kept{bulk.low - margin, bulk.high + margin};
    std::ranges::copy_if(points, std::back_inserter(to), [&](const glm::dvec3& point) { return kept.holds(point); });
}

Survey survey_of(const Scene& subject) {
    Survey survey;
    std::vector<glm::dvec3> points;
    double area = 1e-300;
    const auto visit = [&](const Instance& instance, const Facet& facet) {
        area += length(facet.area_normal);
        if (facet.is_point) return points.push_back(facet.corners.front());
        if ((subject.materials[subject.material_of(instance)].flags & gpu::material_two_sided) == 0)
            survey.facing += facet.area_normal;
        survey.corners.insert(survey.corners.end(), facet.corners.begin(), facet.corners.end());
    };
    subject.for_each_facet(visit, 1 + (subject.triangle_count() + subject.point_count()) / most_fitted_facets);
    add_without_strays(survey.corners, std::move(points));
    survey.facing /= area;
    return survey;
}

// Returns the usual side, unless the subject is mostly a one-sided sheet that shows little or nothing there.
glm::dvec3 visible_side(const glm::dvec3& facing, const Bounds& box, const glm::dvec3& up) {
    const glm::dvec3 usual = usual_side(box, up);
    if (length(facing) <= 0.8 || dot(usual, normalize(facing)) > 0.3) return usual;
    return normalize(normalize(facing) + 0.1 * ground_axes(up)[2]);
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
    if (subject.instances.size() > most_fitted_facets / 16) return framing_camera(subject.bounds(), up, picture);
    const Survey survey = survey_of(subject);
    Bounds box;
    for (const glm::dvec3& corner : survey.corners) box.add(corner);
    if (is_a_speck(box)) return framing_camera(box, up, picture);
    Fit fit(box, visible_side(survey.facing, box, up), up, picture);
    for (const glm::dvec3& corner : survey.corners) fit.add(corner);
    return fit.camera();
}

Camera framing_camera(const Bounds& subject, const glm::dvec3& up, glm::ivec2 picture) {
    const glm::dvec3 lone_point = subject.is_empty() ? glm::dvec3(0) : subject.low;
    const Bounds box = is_a_speck(subject) ? Bounds{lone_point - 1.0, lone_point + 1.0} : subject;
    Fit fit(box, usual_side(box, up), up, picture);
    for (int corner = 0; corner < 8; ++corner) fit.add(box.corner(corner));
    return fit.camera();
}

}  // namespace froxel
