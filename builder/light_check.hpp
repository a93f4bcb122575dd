// Lights as callers of the libraries hold them: rows of four floats, (x, y, z, range) and (direction, cos_outer).
#pragma once

#include "builder/lights.hpp"
#include "builder/method.hpp"

namespace froxel {

/// Throws Error about the light of this index.
[[noreturn]] void refuse_light(std::size_t index);

/// Measures the lights from `origin`, and gives their directions unit length. `cones` is empty or as long as
/// `spheres`. Throws Error for a light that is not sound.
template <class Number>  // float or double
LightGeometry checked_geometry(std::span<const Number> spheres, std::span<const Number> cones,
                               const glm::dvec3& origin);

struct CheckedArrays {
    Address given_spheres, given_cones, spheres, cones;
    Address bad_light;  ///< A word that gets the complement of the first unsound light's index.
};

/// Plans the same check on a device. There must be at least one light.
Plan plan_check(const CheckedArrays& arrays, std::uint32_t count, const glm::vec3& origin);

}  // namespace froxel
