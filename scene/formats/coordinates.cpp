#include "scene/formats/coordinates.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"

namespace froxel {

constexpr std::size_t sample_size = 4096;
constexpr double highest_ground = 9e3;        // This is in metres.
constexpr double least_map_coordinate = 2e4;  // False origins keep eastings and northings above it.

glm::dvec3 origin_for(std::vector<glm::dvec3> sample) {
    std::erase_if(sample, [](const glm::dvec3& point) { return !is_in_bounds(point); });
    if (std::ranges::any_of(sample, [](const glm::dvec3& point) { return length(point) > far_from_zero; }))
        std::erase(sample, glm::dvec3(0));
    glm::dvec3 origin(0);
    for (int axis = 0; axis < 3 && !sample.empty(); ++axis) {
        const auto middle = sample.begin() + std::ssize(sample) / 2;
        std::ranges::nth_element(sample, middle, {}, [axis](const glm::dvec3& point) { return point[axis]; });
        origin[axis] = std::trunc((*middle)[axis]);
    }
    return origin;
}

std::vector<glm::dvec3> sample_positions(const Scene& scene) {
    std::vector<glm::dvec3> sample;
    const std::size_t instances = scene.instances.size();
    for (std::size_t i = 0; i < instances; i += 1 + instances / sample_size) {
        const Instance& instance = scene.instances[i];
        const auto add_corners = [&](const auto& kind) {
            const std::size_t count = kind.corner_count();
            for (std::size_t k = 0; k < count; k += 1 + count * std::min(instances, sample_size) / sample_size)
                sample.emplace_back(instance.world_from_mesh * glm::dvec4(kind.corner(k), 1));
        };
        std::visit(add_corners, scene.geometries[instance.geometry]);
    }
    return sample;
}

bool lies_on_a_map(const glm::dvec3& position) {
    const glm::dvec3 place = abs(position);
    return std::min(place.x, place.y) > least_map_coordinate && place.z < highest_ground;
}

std::optional<glm::dvec3> up_by_position(const std::vector<glm::dvec3>& sample) {
    const glm::dvec3 middle = origin_for(sample);
    const auto most_lie_within = [&](double reach) {
        const auto is_near = [&](const glm::dvec3& point) { return distance(point, middle) < reach; };
        return 10 * std::ranges::count_if(sample, is_near) >= 9 * std::ssize(sample);
    };
    // A large model in millimetres has such coordinates too, but reaches back to the origin.
    if (lies_on_a_map(middle) && most_lie_within(length(middle) / 2)) return glm::dvec3(0, 0, 1);
    const bool is_earth_centred = length(middle) > 6.35e6 && length(middle) < 6.39e6 &&
                                  std::abs(middle.z) > highest_ground && most_lie_within(2e5);
    return is_earth_centred ? std::optional(normalize(middle)) : std::nullopt;
}

bool look_like_degrees(const Bounds& bounds) {
    if (bounds.is_empty()) return false;
    const glm::dvec3 size = bounds.high - bounds.low;
    const glm::dvec2 farthest = max(abs(bounds.low), abs(bounds.high));
    const double width = std::max(size.x, size.y);
    const bool is_on_the_globe = std::max(farthest.x, farthest.y) <= 360 && std::min(farthest.x, farthest.y) <= 90;
    const bool is_a_patch = std::min(size.x, size.y) > 0 && length(farthest) > std::max(1.0, 5 * width);
    return is_on_the_globe && is_a_patch && size.z > 100 * width;
}

void convert_coordinates(Scene& scene, double scale, const glm::dmat3& rotation) {
    const glm::dmat4 new_from_old(scale * rotation);
    const auto moved = [&](const glm::dvec3& position) {
        if (!is_in_bounds(scale * position))
            throw Error(std::format("in the scene's unit, a position is past the limit of {:g}", max_coordinate));
        return scale * (rotation * position);
    };
    for (Instance& instance : scene.instances) {
        const glm::dvec3 position = moved(instance.world_from_mesh[3]);
        instance.world_from_mesh = new_from_old * instance.world_from_mesh;
        instance.world_from_mesh[3] = glm::dvec4(position, 1);
    }
    for (AnimatedNode& node : scene.animation.nodes) {
        if (!node.parent) node.parent_from_place = new_from_old * node.parent_from_place;
    }
    for (Light& light : scene.lights) {
        light.position = moved(light.position);
        light.range *= scale;
        light.size *= scale;
        light.direction = rotation * glm::dvec3(light.direction);
        light.up = rotation * glm::dvec3(light.up);
    }
    for (DistantLight& light : scene.distant_lights) light.toward = rotation * light.toward;
    for (Camera& camera : scene.cameras) {
        camera.position = moved(camera.position);
        camera.view_from_world *= transpose(rotation);
        camera.near *= scale;
        if (camera.far) *camera.far *= scale;
        if (!camera.lens.orthographic) continue;
        camera.lens.half_height *= scale;
        if (camera.lens.half_width) *camera.lens.half_width *= scale;
    }
    for (Material& material : scene.materials) {
        material.inputs.transmission_depth *= static_cast<float>(scale);
        material.inputs.subsurface_radius *= static_cast<float>(scale);
    }
}

}  // namespace froxel
