// What the readers of point clouds share, and the steps from a raw cloud to one that can be drawn.
//
// A raw point has a position, perhaps a normal and a radius, and in `color` what its cloud's `coloring` says: sRGB
// bytes, or what pack_measure gives.
#pragma once

#include "scene/formats/coordinates.hpp"
#include "scene/formats/read_scene.hpp"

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

inline std::uint32_t pack_class(double value) {
    return value > 0 ? static_cast<std::uint32_t>(std::min(value, 4e9)) : 0;
}

/// Marks a point of one of LAS's two classes of noise, which must not stretch a ramp of colours.
inline constexpr std::uint32_t noise_bit = 1;

/// Packs what every colouring but `rgb` needs: the class, or else the intensity's bits with noise_bit as the last.
inline std::uint32_t pack_measure(CloudColor coloring, double intensity, double class_number) {
    if (coloring == CloudColor::classes) return pack_class(class_number);
    const bool is_noise = class_number == 7 || class_number == 18;
    return (std::bit_cast<std::uint32_t>(to_float(intensity)) & ~noise_bit) | (is_noise ? noise_bit : 0);
}

/// Returns 1, 255 or 65535, by the largest channel that a file holds. Files keep bytes in floats and in 16 bits, too.
double white_for(double largest, bool is_float);

/// Frees the pieces as it goes. Throws Error past most_points.
CloudPoints join_pieces(std::vector<CloudPoints> pieces);

/// Returns a scene of one raw cloud.
Scene cloud_scene(CloudPoints points, const glm::dvec3& origin, CloudColor coloring);

/// Returns each cloud that the scene shows, with its first instance.
std::vector<std::pair<PointCloud*, const Instance*>> clouds_of(Scene& scene);

/// Drops the points that scanners write where a ray hit nothing, and counts them in a warning: those with no finite
/// position, and those at 0 0 0 when the rest lie far from there. Throws Error if that leaves nothing.
void drop_missed_points(Scene& scene);
void clip_clouds(Scene& scene, const Bounds& box);
/// Orders each raw cloud, and gives its points their discs and colours.
void finish_clouds(Scene& scene);

/// Sorts along a space-filling curve, so that any run of points is a compact patch and every k-th an even sample.
void order_points(CloudPoints& points);
/// Gives ordered points the normal and the radius that they lack, from their neighbours.
void fit_discs(std::span<CloudPoint> points);
/// Makes the raw clouds' colours sRGB. All clouds share one ramp for heights, and one for intensities.
void color_clouds(Scene& scene);

}  // namespace froxel
