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
    std::optional<DistantLight> rim;                 ///< It is unshadowed, but dimmed by AO.
    std::shared_ptr<const Environment> environment;  ///< It is uploaded again only when it is another object.
    glm::vec3 environment_scale{1};
    double environment_turn_degrees = 0;  ///< It turns about `up`, in the sense of an azimuth.
    glm::dvec3 up{0, 1, 0};
    bool relights_unlit = false;  ///< Whether unlit materials are shaded as matte ones.

    /// The brightest of the scene's distant lights becomes the sun, unless there is one. Throws Error if they are too
    /// many.
    void add(std::vector<DistantLight> lights);
    /// Sets a sky that suits a sun of this strength.
    void set_sky(double sun_lux);
    [[nodiscard]] glm::dmat3 environment_from_world() const;
};

/// Under this sun, white is about one nit, as glTF's emission and unlit colours assume.
inline constexpr double default_sun_lux = 3;

/// Returns a key light, a rim light and a sky, for scenes that bring no light.
Lighting default_rig(const glm::dvec3& up);

/// Azimuth 0 is toward +X, and 90 toward +Z (-Y when Z is up).
glm::dvec3 direction_at(double azimuth_degrees, double elevation_degrees, const glm::dvec3& up);

enum class Occlusion : std::uint8_t { off, screen, height };

/// Opaque surfaces are shaded in a fragment shader, or in a compute pass that resolves the visibility buffer.
enum class ShadingPath : std::uint8_t { forward, resolve };

struct Look {
    Lighting lighting;
    std::uint32_t shadowed_lamps = 0;   ///< So many lamps cast a full shadow, up to most_shadowed_lamps.
    std::optional<double> lamp_radius;  ///< Points and spots have this radius, in scene units.
    double metres_per_unit = 1;
    Occlusion occlusion = Occlusion::screen;
    std::optional<ShadingPath> path;        ///< By default it is the one that suits the card.
    std::optional<bool> has_visible_cells;  ///< By default it is whichever is faster.
    std::uint32_t debug_view = gpu::debug_none;
    int samples = 1;           ///< Each pixel is shaded at so many positions.
    bool is_temporal = false;  ///< Whether each frame takes one sample, and blends with the frames before.
    bool has_background = true;
    std::optional<float> exposure;  ///< It takes nits to display values. By default it is metered.
    std::uint32_t tone_map = gpu::tone_neutral;
    float bloom = 0;  ///< This share of what is too bright for the display spreads.
    float glow = 0;   ///< This share of each lamp's intensity is seen at its place.
};

/// Returns whether a debug view takes the place of the shaded picture.
bool is_unshaded(const Look& look);

gpu::LampSize lamp_size(const Look& look, const Bounds& scene);

float exposure_at(double ev100);

}  // namespace froxel
