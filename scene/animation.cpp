#include "scene/animation.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace froxel {
namespace {

glm::dquat quaternion(const glm::dvec4& value) { return normalize(glm::dquat(value.w, value.x, value.y, value.z)); }

}  // namespace

glm::dvec4 Track::at(double time, bool is_rotation) const {
    const bool is_cubic = interpolation == Interpolation::cubic;
    const auto value = [&](std::size_t key) { return values[is_cubic ? 3 * key + 1 : key]; };
    const auto next =
        static_cast<std::size_t>(std::ranges::upper_bound(seconds, static_cast<float>(time)) - seconds.begin());
    if (next == 0) return value(0);
    if (next == seconds.size() || interpolation == Interpolation::step) return value(next - 1);

    const double span = double(seconds[next]) - seconds[next - 1];
    const double t = std::clamp((time - seconds[next - 1]) / span, 0.0, 1.0);
    if (is_cubic) {  // This is a cubic Hermite spline.
        return mix(value(next - 1), value(next), t * t * (3 - 2 * t)) +
               span * t * (1 - t) * ((1 - t) * values[3 * next - 1] - t * values[3 * next]);
    }
    if (!is_rotation) return mix(value(next - 1), value(next), t);
    const glm::dquat turn = slerp(quaternion(value(next - 1)), quaternion(value(next)), t);
    return {turn.x, turn.y, turn.z, turn.w};
}

double Animation::duration_seconds() const {
    float end = 0;
    for (const AnimatedNode& node : nodes) {
        for (const Track* track : {&node.translation, &node.rotation, &node.scale})
            end = std::max(end, track->seconds.empty() ? 0 : track->seconds.back());
    }
    return end;
}

std::vector<glm::dmat4> Animation::nodes_at(double seconds) const {
    std::vector<glm::dmat4> world_from_nodes;
    world_from_nodes.reserve(nodes.size());
    for (const AnimatedNode& node : nodes) {
        world_from_nodes.push_back((node.parent ? world_from_nodes[*node.parent] : glm::dmat4(1)) *
                                   node.parent_from_place *
                                   transform_of(node.translation.at(seconds, false), node.rotation.at(seconds, true),
                                                node.scale.at(seconds, false)));
    }
    return world_from_nodes;
}

glm::dmat4 transform_of(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
    return glm::scale(translate(glm::dmat4(1), translation) * mat4_cast(quaternion(rotation)), scale);
}

}  // namespace froxel
