// Decides which of a scene's draws a view shows, and in what order.
#pragma once

#include <algorithm>
#include <functional>

#include "viewer/geometry/device_scene.hpp"

namespace froxel {

using Draws = std::span<const Draw* const>;

/// The inside of a projection's planes.
class Frustum {
public:
    /// `clip_from_local` takes positions that are measured from `origin`.
    Frustum(const glm::dmat4& clip_from_local, const glm::dvec3& origin);

    [[nodiscard]] bool may_touch(const Bounds& bounds) const;
    /// Returns a lower bound on the distance, which is 0 inside.
    [[nodiscard]] double distance_to(const glm::dvec3& point) const;

private:
    std::array<glm::dvec4, 6> planes_{};
    glm::dvec3 origin_;
};

struct DrawList {
    std::vector<const Draw*> opaque;       ///< Solid ones come before those with holes, each from near to far.
    std::vector<const Draw*> transparent;  ///< Their instances run from far to near.
    std::vector<const Draw*> software;
    Bounds bounds;
    bool is_mirrored = false;  ///< Whether the camera turns the winding round.
};

DrawList visible_draws(const DeviceScene& scene, const Camera& camera, const glm::dmat4& clip_from_eye);

enum class Faces : std::uint8_t {
    all,
    visible,  ///< Fronts are drawn, and the backs of what is two-sided.
    fronts,
    backs,  ///< Only the backs of what is two-sided are drawn.
};

/// A pipeline must be bound.
void record_draws(VkCommandBuffer commands, Draws draws, Faces faces, bool is_view_mirrored = false);

/// Calls `visit` with each run of draws that have the same key.
template <class Key>
void for_each_run(Draws draws, const Key& key, const std::function<void(Draws)>& visit) {
    for (auto first = draws.begin(); first != draws.end();) {
        const auto end = std::find_if(first, draws.end(), [&](const Draw* draw) { return key(*draw) != key(**first); });
        visit({first, end});
        first = end;
    }
}

}  // namespace froxel
