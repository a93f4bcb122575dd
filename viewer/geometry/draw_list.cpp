#include "viewer/geometry/draw_list.hpp"

#include <glm/gtc/matrix_access.hpp>

namespace froxel {

Frustum::Frustum(const glm::dmat4& clip_from_local, const glm::dvec3& origin) : origin_(origin) {
    const auto axis = [&](int index) { return row(clip_from_local, index); };
    planes_ = {axis(3) + axis(0), axis(3) - axis(0), axis(3) + axis(1), axis(3) - axis(1), axis(2), axis(3) - axis(2)};
    for (glm::dvec4& plane : planes_) plane /= std::max(length(glm::dvec3(plane)), 1e-100);
}

bool Frustum::may_touch(const Bounds& bounds) const {
    const glm::dvec4 centre(bounds.centre() - origin_, 1);
    const glm::dvec3 half_size = (bounds.high - bounds.low) / 2.0;
    return std::ranges::all_of(planes_, [&](const glm::dvec4& plane) {
        return dot(plane, centre) + dot(abs(glm::dvec3(plane)), half_size) >= 0;
    });
}

double Frustum::distance_to(const glm::dvec3& point) const {
    double farthest = 0;
    for (const glm::dvec4& plane : planes_) farthest = std::max(farthest, -dot(plane, glm::dvec4(point - origin_, 1)));
    return farthest;
}

DrawList visible_draws(const DeviceScene& scene, const Camera& camera, const glm::dmat4& clip_from_eye) {
    const Frustum frustum(clip_from_eye, camera.eye());
    const glm::dvec3 forward = camera.forward();
    DrawList list{.is_mirrored = determinant(camera.grid_from_world()) < 0};
    std::vector<std::tuple<Coverage, double, const Draw*>> sorted;
    for (const Draw& draw : scene.draws()) {
        if (!frustum.may_touch(draw.bounds)) continue;
        const bool is_opaque = draw.style.coverage != Coverage::transparent;
        const Bounds& bounds = is_opaque ? draw.bounds : scene.instance_bounds()[draw.instance];
        const double depth = dot(forward, bounds.centre() - camera.position);
        if (draw.style.uses_software_raster) {
            list.software.push_back(&draw);
        } else {
            sorted.emplace_back(draw.style.coverage, is_opaque ? depth : -depth, &draw);
        }
        list.bounds.add(draw.bounds);
    }
    std::ranges::sort(sorted);
    for (const auto& [coverage, depth, draw] : sorted)
        (coverage == Coverage::transparent ? list.transparent : list.opaque).push_back(draw);
    return list;
}

void record_draws(VkCommandBuffer commands, Draws draws, Faces faces, bool is_view_mirrored) {
    const auto state = [](const Draw& draw) { return std::pair(draw.is_mirrored, draw.style.is_two_sided); };
    for_each_run(draws, state, [&](Draws run) {
        const auto [is_mirrored, is_two_sided] = state(*run.front());
        if (faces == Faces::backs && !is_two_sided) return;
        const VkCullModeFlags one_side = faces == Faces::backs ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT;
        const bool takes_both = faces == Faces::all || (faces == Faces::visible && is_two_sided);
        vkCmdSetCullMode(commands, takes_both ? 0 : one_side);
        vkCmdSetFrontFace(commands,
                          is_mirrored == is_view_mirrored ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE);
        for (const Draw* draw : run)
            vkCmdDrawIndexed(commands, draw->index_count, 1, draw->first_index, 0, draw->meshlet);
    });
}

}  // namespace froxel
