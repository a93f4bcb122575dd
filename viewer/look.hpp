// All that decides a picture besides the scene, its local lights and the camera.
#pragma once

#include <memory>

#include "scene/scene.hpp"
#include "shaders/shared/frame.h"
#include "viewer/lighting/environment.hpp"

namespace froxel {

struct Lighting {
    std::optional<DistantLight> sun;  ///< The one distant light that casts shadows.
    double sun_diameter_degrees = 0.53;
    std::vector<DistantLight> unshadowed;
    std::optional<DistantLight> rim;                 ///< Unshadowed, but dimmed by AO.
    std::shared_ptr<const Environment> environment;  ///< Uploaded again only when it is another object.
    glm::vec3 environment_scale{1};
    double environment_turn_degrees = 0;  ///< About `up`, in the sense of an azimuth.
    glm::dvec3 up{0, 1, 0};
    bool relights_unlit = false;  ///< Shade unlit materials as matte ones.

    /// The brightest of the scene's distant lights becomes the sun, unless there is one. Throws Error if they are too
    /// many.
    void add(std::vector<DistantLight> lights);
    /// A sky that suits a sun of this strength.
    void set_sky(double sun_lux);
    [[nodiscard]] glm::dmat3 environment_from_world() const;
};

/// So that white is about one nit, as glTF's emission and unlit colours assume.
inline constexpr double default_sun_lux = 3;

/// A key light, a rim light and a sky, for scenes that bring no light.
Lighting default_rig(const glm::dvec3& up);

/// Azimuth 0 is toward +X, and 90 toward +Z (-Y when Z is up).
glm::dvec3 direction_at(double azimuth_degrees, double elevation_degrees, const glm::dvec3& up);

enum class Occlusion : std::uint8_t { off, screen, height };

/// Where opaque surfaces are shaded: in a fragment shader, or in a compute pass over their triangles' ids.
enum class ShadingPath : std::uint8_t { forward, resolve };

struct Look {
    Lighting lighting;
    std::uint32_t shadowed_lamps = 0;   ///< How many local lights get a shadow. At most most_shadowed_lamps.
    std::optional<double> lamp_radius;  ///< Of points and spots, in scene units.
    double metres_per_unit = 1;
    Occlusion occlusion = Occlusion::screen;
    std::optional<ShadingPath> path;        ///< Without it, the one that suits the card.
    std::optional<bool> has_visible_cells;  ///< Without it, whichever is faster.
    std::uint32_t debug_view = gpu::debug_none;
    int samples = 1;           ///< Positions within each pixel.
    bool is_temporal = false;  ///< One position a frame instead, blended with the frames before.
    bool has_background = true;
    std::optional<float> exposure;  ///< The factor from nits to display values; metered if there is none.
    std::uint32_t tone_map = gpu::tone_neutral;
    float bloom = 0;  ///< The share of what is too bright for the display that spreads.
    float glow = 0;   ///< The share of each local light's intensity that is seen at its place.
};

/// Whether a debug view takes the place of the shaded picture.
bool is_unshaded(const Look& look);

gpu::LampSize lamp_size(const Look& look, const Bounds& scene);

float exposure_at(double ev100);

}  // namespace froxel
