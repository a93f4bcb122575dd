#include "viewer/shadows/cascades.hpp"

#include <algorithm>
#include <glm/gtc/matrix_access.hpp>

namespace froxel {
namespace {

constexpr double depth_ratio = 3;       // A slice ends at so many times its near depth, if the cascades suffice.
constexpr double nearest_in_nears = 8;  // Little is seen nearer than so many times the near plane.
constexpr double strides_across = 8;    // A cascade moves in strides of its side over this.
constexpr int side_step = 512;          // A map is half as wide again as the picture, in steps of so many texels.
constexpr int least_side = 1024;
constexpr int most_side = 4096;
constexpr double least_gain = 1.5;  // A cascade is drawn only if it is so much finer than the whole scene's map.

// A square in the light's axes, from the scene's centre.
struct Square {
    glm::dvec2 centre{0};
    double half_side = 0;
};

class Fitter {
public:
    Fitter(const glm::dvec3& toward, const Bounds& scene, const glm::dvec3& eye, int side)
        : axes_(gpu::rotation_to_z(toward)),
          origin_(scene.centre()),
          eye_(axes_ * (eye - origin_)),
          result_{.side = side} {
        for (int axis = 0; axis < 3; ++axis)
            half_size_[axis] =
                0.505 * dot(abs(row(axes_, axis)), scene.high - scene.low) + 1e-3 * scene.radius() + 1e-20;
        result_.map = {.from_world = axes_,
                       .depth_at_eye = static_cast<float>(0.5 + 0.5 * eye_.z / half_size_.z),
                       .depth_per_length = static_cast<float>(0.5 / half_size_.z)};
    }

    [[nodiscard]] Square whole_scene() const { return {.half_side = std::max(half_size_.x, half_size_.y)}; }

    [[nodiscard]] Square about(const glm::dvec3& centre, double radius) const {
        const double needed = radius / (0.95 - 1 / strides_across);
        const double half_side = std::exp2(std::ceil(2 * std::log2(needed)) / 2);
        const double stride = 2 * half_side / strides_across;
        return {round(glm::dvec2(axes_ * (centre - origin_)) / stride) * stride, half_side};
    }

    void add(const Square& square) {
        const glm::dvec3 scale(1 / square.half_side, 1 / square.half_side, 0.5 / half_size_.z);
        glm::dmat4 clip_from_local(glm::dmat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z) * axes_);
        clip_from_local[3] = glm::dvec4(-square.centre / square.half_side, 0.5, 1);
        result_.layers.push_back({{.clip_from_local = clip_from_local, .origin = origin_, .side = result_.side}});
        result_.map.cascades[result_.map.cascade_count++] = {
            .corner = square.centre - square.half_side - glm::dvec2(eye_),
            .per_length = static_cast<float>(0.5 / square.half_side)};
    }

    Cascades finish() {
        add(whole_scene());
        return std::move(result_);
    }

private:
    glm::dmat3 axes_;
    glm::dvec3 origin_;
    glm::dvec3 eye_;
    glm::dvec3 half_size_{};
    Cascades result_;
};

// The middle line of the view, and how far the picture's corners lie from it.
struct Beam {
    glm::dvec3 eye;
    glm::dvec3 per_depth;
    double spread;
    bool is_parallel;

    [[nodiscard]] double radius_at(double depth) const { return is_parallel ? spread : spread * depth; }
};

// For a wide view, the depths depend on where the camera is but not on where it looks.
glm::dvec2 depths_to_cover(const Beam& beam, const Camera& camera, const Bounds& scene, const Bounds& visible) {
    glm::dvec2 depths = depth_range(camera, visible);
    if (!beam.is_parallel) {
        depths = {std::max(distance(beam.eye, clamp(beam.eye, scene.low, scene.high)) / std::hypot(1, beam.spread),
                           nearest_in_nears * camera.near),
                  length(max(abs(scene.low - beam.eye), abs(scene.high - beam.eye)))};
    }
    // A narrow view may cross the scene within a short stretch.
    const double margin = beam.radius_at(depths.y);
    for (int axis = 0; axis < 3; ++axis) {
        if (beam.per_depth[axis] == 0) continue;
        const double first = (visible.low[axis] - margin - beam.eye[axis]) / beam.per_depth[axis];
        const double second = (visible.high[axis] + margin - beam.eye[axis]) / beam.per_depth[axis];
        depths = {std::max(depths.x, std::min(first, second)), std::min(depths.y, std::max(first, second))};
    }
    return depths;
}

}  // namespace

Cascades whole_scene_map(const glm::dvec3& toward, const Bounds& scene, const glm::dvec3& eye, int side) {
    return Fitter(toward, scene, eye, side).finish();
}

Cascades sun_cascades(const glm::dvec3& toward, const Bounds& scene, const Bounds& visible, const FroxelGrid& grid) {
    const Camera& camera = grid.camera();
    const int texels = std::max(grid.picture().x, grid.picture().y) * 3 / 2;
    const int side = std::clamp((texels + side_step - 1) / side_step * side_step, least_side, most_side);
    Fitter fitter(toward, scene, camera.eye(), side);
    if (visible.is_empty()) return fitter.finish();
    const Beam beam{.eye = camera.eye(),
                    .per_depth = glm::dvec3(camera.lens.slope * glm::dvec2(1, -1), 1) * camera.grid_from_world(),
                    .spread = length(camera.lens.half_size(grid.picture())),
                    .is_parallel = camera.lens.orthographic};
    const glm::dvec2 depths = depths_to_cover(beam, camera, scene, visible);
    if (!(depths.y >= depths.x)) return fitter.finish();

    // Each slice is about as long as it is wide.
    const double wanted = beam.is_parallel
                              ? (depths.y - depths.x) / (2 * beam.spread)
                              : std::log(depths.y / depths.x) / std::log(std::min(depth_ratio, 1 + 2 * beam.spread));
    const int count = static_cast<int>(std::clamp(std::ceil(wanted), 1.0, gpu::most_cascades - 1.0));
    const auto depth_at = [&](int slice) {
        const double share = double(slice) / count;
        return beam.is_parallel ? std::lerp(depths.x, depths.y, share)
                                : depths.x * std::pow(depths.y / depths.x, share);
    };
    for (int slice = 0; slice < count; ++slice) {
        const double middle = (depth_at(slice) + depth_at(slice + 1)) / 2;
        const double radius =
            std::hypot(beam.radius_at(depth_at(slice + 1)), (depth_at(slice + 1) - middle) * length(beam.per_depth));
        const Square square = fitter.about(beam.eye + middle * beam.per_depth, radius);
        if (least_gain * square.half_side < fitter.whole_scene().half_side) fitter.add(square);
    }
    return fitter.finish();
}

}  // namespace froxel
