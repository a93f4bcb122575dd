#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "builder/camera.hpp"
#include "builder/limits.hpp"
#include "shaders/shared/light.h"

namespace froxel {

enum class LightType : std::uint8_t { point, spot, rect };

/// A light in the scene's own coordinates and units.
struct Light {
    glm::dvec3 position{0};
    double range = 0;  ///< It is infinite for an unbounded light.
    glm::vec3 color{1};
    float intensity_candela = 1;
    glm::vec3 direction{0};  ///< A spot or a rectangle shines this way. It may have any length above 0.
    float inner_degrees = 0;
    float outer_degrees = 180;
    glm::vec2 size{0};  ///< A rectangle's width and height.
    glm::vec3 up{0};    ///< A rectangle's height runs this way, or any way if this is 0.
    LightType type = LightType::point;
    bool shadow = true;  ///< The viewer chooses its shadow casters among the lights that have this.

    /// The half-angle of the cone that the light reaches.
    [[nodiscard]] double reach_degrees() const;
    bool operator==(const Light&) const = default;
};

using Lights = std::vector<Light>;

/// What binning reads of the lights, as floats measured from a grid's origin.
struct LightGeometry {
    std::vector<gpu::LightSphere> spheres;
    std::vector<gpu::LightCone> cones;  ///< It is empty when all lights are points.
};

/// Both throw Error past max_lights.
void check_light_count(std::size_t count);
LightGeometry pack_geometry(std::span<const Light> lights, const glm::dvec3& origin);

/// Packs what only shading reads of the lights. `out` holds one element for each.
void pack_emission(std::span<const Light> lights, double metres_per_unit, std::span<gpu::LightEmission> out);

/// The view depths that some lights reach.
struct LitDepths {
    std::size_t count = 0;
    glm::dvec2 reached{HUGE_VAL, -HUGE_VAL};
    double bounded_end = -HUGE_VAL;           ///< No light that has a range reaches deeper.
    std::optional<double> deepest_unbounded;  ///< The depth of the farthest of those that have none.

    void add(double depth, double range) {
        ++count;
        reached = {std::min(reached.x, depth - range), std::max(reached.y, depth + range)};
        if (range <= max_coordinate) {
            bounded_end = std::max(bounded_end, depth + range);
        } else {
            deepest_unbounded = std::max(depth, deepest_unbounded.value_or(depth));
        }
    }
};

LitDepths lit_depths(const Camera& camera, std::span<const Light> lights);

/// The camera's far plane or, if it has none, the end of the farthest bounded light. If some light
/// is unbounded or none is ahead, `scene_end` (the depth where the scene ends) counts too. Throws Error if
/// only unbounded lights are ahead and there is no scene, as nothing then says where the grid should end.
double far_depth(const Camera& camera, const LitDepths& lit, std::optional<double> scene_end);

}  // namespace froxel
