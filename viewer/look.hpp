// All that decides a picture besides the scene, its local lights and the camera.
#pragma once

#include "scene/scene.hpp"
#include "shaders/shared/frame.h"

namespace froxel {

struct Lighting {
    std::optional<DistantLight> sun;  ///< The one light that casts shadows.
    double sun_diameter_degrees = 0.53;
    std::vector<DistantLight> unshadowed;
    std::optional<DistantLight> rim;  ///< Unshadowed, but dimmed by AO.
    glm::vec3 sky_nits{0};
    glm::vec3 ground_nits{0};
    glm::dvec3 up{0, 1, 0};
    bool relights_unlit = false;  ///< Shade unlit materials as matte ones.

    /// The brightest of the scene's distant lights becomes the sun, unless there is one. Throws Error if they are too
    /// many.
    void add(std::vector<DistantLight> lights);
    /// A sky that suits a sun of this strength.
    void set_sky(double sun_lux);
};

/// So that white is about one nit, as glTF's emission and unlit colours assume.
inline constexpr double default_sun_lux = 3;

/// A key light, a rim light and a sky, for scenes that bring no light.
Lighting default_rig(const glm::dvec3& up);

/// Azimuth 0 is toward +X, and 90 toward +Z (-Y when Z is up).
glm::dvec3 direction_at(double azimuth_degrees, double elevation_degrees, const glm::dvec3& up);

struct Look {
    Lighting lighting;
    double metres_per_unit = 1;
    bool ambient_occlusion = true;
    std::uint32_t debug_view = gpu::debug_none;
    int samples = 1;                ///< Positions within each pixel.
    std::optional<float> exposure;  ///< The factor from nits to display values; metered if there is none.
    bool tone_maps = true;
};

float exposure_at(double ev100);

}  // namespace froxel
