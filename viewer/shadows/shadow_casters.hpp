// Chooses the local lights that cast shadows in a frame.
#pragma once

#include "viewer/geometry/draw_list.hpp"
#include "viewer/look.hpp"
#include "viewer/shadows/depth_maps.hpp"

namespace froxel {

/// So many more have a shadow that is fading, so that none appears or goes at once.
inline constexpr std::uint32_t fading_lamps = 4;
inline constexpr std::uint32_t most_shadowed_lamps = gpu::most_lamps - fading_lamps;

inline constexpr glm::ivec2 lamp_layer_size{3 * gpu::lamp_tile_side, 2 * gpu::lamp_tile_side};

/// What a renderer must know of a set of lights, which is worth keeping while they stay the same.
struct LightSummary {
    std::shared_ptr<const Lights> lights;
    std::vector<std::uint32_t> may_cast;
    bool has_rectangles = false;
};

LightSummary summarise_lights(std::shared_ptr<const Lights> lights);

struct Lamps {
    std::vector<gpu::Lamp> lamps;  ///< But for their layers, which DepthMaps::hold gives.
    std::vector<MapLayer> layers;
};

struct LampView {
    Frustum frustum;
    glm::dvec3 eye;
    Bounds scene;
};

/// Those that are brightest as seen from the eye. The choice, and each shadow's strength, are continuous in the view
/// and depend on no earlier frame.
Lamps choose_lamps(const LightSummary& lights, const Look& look, const LampView& view);

std::array<std::uint32_t, gpu::lamp_table_size> make_lamp_table(std::span<const gpu::Lamp> lamps);

}  // namespace froxel
