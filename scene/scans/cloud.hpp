// What the readers of point clouds share, and the steps from a raw cloud to one that can be drawn.
//
// A raw point has a position, perhaps a normal and a radius, and in `color` what its mesh's `coloring` says: sRGB
// bytes, a float's bits for an intensity, or a class.
#pragma once

#include "scene/read_scene.hpp"

namespace froxel {

inline constexpr std::uint64_t most_points = std::uint64_t{1} << 31;

struct CloudFields {
    bool rgb = false;
    bool intensity = false;
    bool classes = false;
};

/// Throws Error if the options ask for something that the file lacks.
CloudColor choose_color(const SceneOptions& options, const CloudFields& fields);

/// Each channel runs from 0 to `white`, and is already sRGB.
inline std::uint32_t pack_color(const glm::dvec3& color, double white) {
    const auto byte = [&](int i) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround is a call for each point.
        return color[i] > 0 ? static_cast<std::uint32_t>(std::min(color[i] / white, 1.0) * 255 + 0.5) : 0;
    };
    return byte(0) | byte(1) << 8U | byte(2) << 16U;
}

inline std::uint32_t pack_intensity(double intensity) { return std::bit_cast<std::uint32_t>(to_float(intensity)); }
inline std::uint32_t pack_class(double value) {
    return value > 0 ? static_cast<std::uint32_t>(std::min(value, 4e9)) : 0;
}

/// 1, 255 or 65535, by the largest channel that a file holds. Files keep bytes in floats and in 16 bits, too.
double white_for(double largest, bool is_float);

/// What to measure a file's positions from, so that floats hold them: the median of a sample, which a stray point does
/// not move.
glm::dvec3 origin_for(std::vector<glm::dvec3> sample);

/// Frees the pieces as it goes. Throws Error past most_points.
CloudPoints join_pieces(std::vector<CloudPoints> pieces);

/// A scene of one raw cloud.
Scene cloud_scene(CloudPoints points, const glm::dvec3& origin, CloudColor coloring);

/// Drops points outside the box, and those with no finite position, which scanners write where a ray hit nothing.
void clip_clouds(Scene& scene, const std::optional<Bounds>& box);
/// Orders each raw cloud, and gives its points their discs and colours.
void finish_clouds(Scene& scene);

/// Along a space-filling curve, so that any run of points is a compact patch and every k-th point an even sample of it.
void order_points(CloudPoints& points);
/// Gives ordered points the normal and the radius that they lack, from their neighbours.
void fit_discs(std::span<CloudPoint> points);
/// Makes the colours sRGB. `up` is in the cloud's own axes.
void color_points(std::span<CloudPoint> points, CloudColor coloring, const glm::vec3& up);

}  // namespace froxel
