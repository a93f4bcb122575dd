// What a file's positions show of its coordinate system, and the change from one system to another.
#pragma once

#include "scene/scene.hpp"

namespace froxel {

inline constexpr const char* points_are_in_degrees =
    "its points are in degrees of longitude and latitude; project them first, as PDAL or las2las can";

/// Among positions that are farther out than this, one at 0 0 0 may stand for a ray that hit nothing.
inline constexpr double far_from_zero = 1000;

/// Returns what to measure a file's positions from, so that floats hold them: the median of a sample of the whole file.
/// A stray point does not move it, and nor do any number at 0 0 0 if others are far_from_zero.
glm::dvec3 origin_for(std::vector<glm::dvec3> sample);

/// Returns some thousands of corners and points, from all over a scene.
std::vector<glm::dvec3> sample_positions(const Scene& scene);

/// Returns whether a position is an easting, a northing and a height.
bool lies_on_a_map(const glm::dvec3& position);
/// Returns Z for positions on a map, the local vertical for Earth-centred ones, and nothing near the origin.
std::optional<glm::dvec3> up_by_position(const std::vector<glm::dvec3>& sample);
/// Returns whether x and y are a small patch of longitudes and latitudes, under heights that are of another order.
bool look_like_degrees(const Bounds& bounds);

/// Scales and turns all that a scene holds about the origin. Throws Error if that takes something past max_coordinate.
void convert_coordinates(Scene& scene, double scale, const glm::dmat3& rotation);

}  // namespace froxel
