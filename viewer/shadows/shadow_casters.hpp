// Chooses a frame's shadow casters, which are the lamps that get a shadow map.
#pragma once

#include "viewer/shadows/depth_maps.hpp"

namespace froxel {

/// So many more casters have a shadow that is fading, so that none appears or goes at once.
inline constexpr std::uint32_t fading_casters = 4;
inline constexpr std::uint32_t most_shadowed_lamps = gpu::most_casters - fading_casters;

inline constexpr glm::ivec2 caster_layer_size{3 * gpu::caster_tile_side, 2 * gpu::caster_tile_side};

/// What a renderer must know of a set of lights, which is worth keeping while they stay the same.
struct LightSummary {
    std::shared_ptr<const Lights> lights;
    std::vector<std::uint32_t> may_cast;
    bool has_rectangles = false;
};

LightSummary summarise_lights(std::shared_ptr<const Lights> lights);

struct ShadowCasters {
    std::vector<gpu::ShadowCaster> casters;  ///< Their layers are not set until DepthMaps::hold finds them room.
    std::vector<MapLayer> layers;
};

struct CasterView {
    Frustum frustum;
    glm::dvec3 eye;
    Bounds scene;
};

/// Chooses the lamps that are brightest as seen from the eye. The choice, and each shadow's strength, are continuous in
/// the view and depend on no earlier frame.
ShadowCasters choose_casters(const LightSummary& lights, const Look& look, const CasterView& view);

/// Fills the hash table from a light's index to its caster; see gpu::next_table_place.
void write_caster_table(std::span<const gpu::ShadowCaster> casters, const vk::Buffer& to);

}  // namespace froxel
