// Makers of lights and grids, and the checks that binning tests share.
#pragma once

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "builder/reference.hpp"

namespace froxel::test {

bool reaches(const Light& light, const glm::dvec3& point);
Light point_light(const glm::dvec3& position, double range);
Light spot_light(const glm::dvec3& position, double range, const glm::vec3& direction, float outer_degrees);
/// Small lamps on the level ground below workload_camera(). Most of them lie in a few rows at the horizon.
Lights lights_on_the_ground(std::size_t count);

FroxelGrid grid_of(const Camera& camera, std::string_view spec, glm::ivec2 picture = {1920, 1080});
ReferenceGrid reference_of(const FroxelGrid& grid);
LightLists bin(Binner& binner, const FroxelGrid& grid, const Lights& lights);

/// Expects that nothing is missing or out of order by brute force, and that the shaders' look-up
/// finds each light from points that it reaches, those on the borders of cells included.
ListReport expect_complete(const FroxelGrid& grid, const Lights& lights, const LightLists& lists);

/// Perspective or orthographic, perhaps off-centre, left-handed or far from the origin, at any scale.
FroxelGrid random_grid(Random& random);
/// Points, spots and rectangles of all sizes, in and around the grid.
Lights random_lights(Random& random, const FroxelGrid& grid, std::size_t count);

}  // namespace froxel::test
