#include "viewer/shadows/shadow_casters.hpp"

#include <algorithm>
#include <numbers>

#include "base/parallel.hpp"

namespace froxel {
namespace {

constexpr double widest_narrow_spot = 50;   // One map covers a cone of up to so many degrees.
constexpr double face_corner_degrees = 61;  // A cube face, with its guard, reaches so far from its axis.
constexpr std::size_t lights_per_task = 16384;

struct Candidate {
    double importance = 0;
    std::uint32_t light = 0;

    bool operator<(const Candidate& other) const {
        return importance != other.importance ? importance > other.importance : light < other.light;
    }
};

// Importance is flux over the square of distance. It falls to 0 as the range leaves the view, and does so gently, so
// that a lamp passes the others one at a time.
double importance_of(const Light& light, const CasterView& view) {
    if (light.range == 0) return 0;
    const double in_view = std::max(1 - view.frustum.distance_to(light.position) / light.range, 0.0);
    if (in_view == 0) return 0;
    const double reach = std::min(light.range, view.scene.radius());
    const double flux = (light.color.r + light.color.g + light.color.b) * double(light.intensity_candela) *
                        (1 - std::cos(glm::radians(light.reach_degrees())));
    return std::pow(in_view, 6) * flux / (std::pow(distance(light.position, view.eye), 2) + reach * reach / 4);
}

void keep_first(std::vector<Candidate>& candidates, std::size_t count) {
    count = std::min(count, candidates.size());
    std::ranges::partial_sort(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(count), std::less());
    candidates.resize(count);
}

// Returns the candidates in order, without any of importance 0.
std::vector<Candidate> most_important(const LightSummary& lights, const CasterView& view, std::size_t count) {
    std::vector<std::vector<Candidate>> of_tasks((lights.may_cast.size() + lights_per_task - 1) / lights_per_task);
    parallel_for(of_tasks.size(), 1, [&](std::size_t task) {
        for (std::size_t i = task * lights_per_task; i < std::min((task + 1) * lights_per_task, lights.may_cast.size());
             ++i) {
            const double importance = importance_of((*lights.lights)[lights.may_cast[i]], view);
            if (importance > 0) of_tasks[task].push_back({importance, lights.may_cast[i]});
        }
        keep_first(of_tasks[task], count);
    });
    std::vector<Candidate> all;
    for (const std::vector<Candidate>& found : of_tasks) all.insert(all.end(), found.begin(), found.end());
    keep_first(all, count);
    return all;
}

gpu::ShadowCaster caster_of(const Light& light, const Look& look, const Bounds& scene) {
    const float usual =
        gpu::lamp_radius(lamp_size({.metres_per_unit = look.metres_per_unit}, scene), static_cast<float>(light.range));
    const float radius = gpu::lamp_radius(lamp_size(look, scene), static_cast<float>(light.range));
    gpu::ShadowCaster caster{.radius = light.type == LightType::rect
                                           ? std::sqrt(light.size.x * light.size.y / std::numbers::pi_v<float>)
                                           : radius,
                             .near_depth = std::max(radius, usual)};
    // One map does for a narrow spot, and for any lamp that sees the whole scene within a narrow cone.
    const glm::dvec3 to_scene = scene.centre() - light.position;
    const double scene_degrees = glm::degrees(std::asin(std::min(scene.radius() / length(to_scene), 1.0)));
    const double degrees = std::min(scene_degrees, light.reach_degrees());
    if (degrees <= widest_narrow_spot) {
        caster.from_world =
            gpu::rotation_to_z(normalize(degrees == scene_degrees ? to_scene : glm::dvec3(light.direction)));
        caster.half_width = static_cast<float>(gpu::caster_guard * std::tan(glm::radians(std::max(degrees, 0.1))));
    }
    return caster;
}

MapLayer maps_of(const Light& light, const gpu::ShadowCaster& caster) {
    const auto looking_along = [&](const glm::mat3& from_world, double half_width, glm::ivec2 tile, int tiles) {
        const glm::dmat4 projection(1 / half_width, 0, 0, 0, 0, 1 / half_width, 0, 0, 0, 0, 0, 1, 0, 0,
                                    caster.near_depth, 0);
        return MapView{.clip_from_local = projection * glm::dmat4(glm::dmat3(from_world)),
                       .origin = light.position,
                       .reach = light.range,
                       .corner = tile * gpu::caster_tile_side,
                       .side = tiles * gpu::caster_tile_side};
    };
    if (caster.half_width > 0) return {looking_along(caster.from_world, caster.half_width, {0, 0}, 2)};
    const double widest = light.reach_degrees() + face_corner_degrees;
    MapLayer faces;
    for (int face = 0; face < 6; ++face) {
        const glm::mat3 from_world(gpu::to_cube_face(face, {1, 0, 0}), gpu::to_cube_face(face, {0, 1, 0}),
                                   gpu::to_cube_face(face, {0, 0, 1}));
        if (widest >= 180 ||
            normalize(glm::dmat3(from_world) * glm::dvec3(light.direction)).z > std::cos(glm::radians(widest)))
            faces.push_back(looking_along(from_world, gpu::caster_guard, {face % 3, face / 3}, 1));
    }
    return faces;
}

}  // namespace

LightSummary summarise_lights(std::shared_ptr<const Lights> lights) {
    LightSummary summary{.lights = std::move(lights)};
    for (std::uint32_t i = 0; i < summary.lights->size(); ++i) {
        const Light& light = (*summary.lights)[i];
        if (light.shadow) summary.may_cast.push_back(i);
        summary.has_rectangles |= light.type == LightType::rect;
    }
    return summary;
}

ShadowCasters choose_casters(const LightSummary& lights, const Look& look, const CasterView& view) {
    const std::size_t full = std::min(look.shadowed_lamps, most_shadowed_lamps);
    if (full == 0 || view.scene.is_empty()) return {};
    const std::size_t most = full + fading_casters;
    const std::vector<Candidate> ranked = most_important(lights, view, most + 1);
    // Strength runs from 1 at the last of the full ones to 0 at the first that is left out.
    const double cutoff = ranked.size() > most ? ranked[most].importance : 0;
    ShadowCasters chosen;
    for (std::size_t rank = 0; rank < std::min(ranked.size(), most); ++rank) {
        const auto [importance, index] = ranked[rank];
        const double strength = rank < full ? 1 : (importance - cutoff) / (ranked[full - 1].importance - cutoff);
        if (!(strength > 0)) break;
        const Light& light = (*lights.lights)[index];
        gpu::ShadowCaster caster = caster_of(light, look, view.scene);
        caster.from_eye = light.position - view.eye;
        caster.light = index;
        caster.strength = static_cast<float>(strength);
        chosen.casters.push_back(caster);
        chosen.layers.push_back(maps_of(light, caster));
    }
    return chosen;
}

void write_caster_table(std::span<const gpu::ShadowCaster> casters, const vk::Buffer& to) {
    std::array<std::uint32_t, gpu::caster_table_size> table{};
    table.fill(gpu::no_caster);
    for (std::uint32_t caster = 0; caster < casters.size(); ++caster) {
        std::uint32_t place = casters[caster].light % gpu::caster_table_size;
        while (table[place] != gpu::no_caster) place = gpu::next_table_place(place);
        table[place] = casters[caster].light * gpu::most_casters + caster;
    }
    to.write(std::as_bytes(std::span(table)));
}

}  // namespace froxel
