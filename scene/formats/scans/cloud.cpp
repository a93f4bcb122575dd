#include "scene/formats/scans/cloud.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "base/parallel.hpp"
#include "base/text/text.hpp"
#include "builder/limits.hpp"
#include "scene/shapes.hpp"

namespace froxel {
namespace {

// Returns how many points `is_dropped(instance, point)` took out. A cloud is judged by its first instance.
template <class IsDropped>
std::size_t drop_points(Scene& scene, const IsDropped& is_dropped) {
    std::size_t dropped = 0;
    for (const auto& [cloud, instance] : clouds_of(scene)) {
        CloudPoints& points = cloud->points;
        dropped += std::erase_if(points, [&](const CloudPoint& point) { return is_dropped(*instance, point); });
        if (points.size() < points.capacity() / 2) points.shrink_to_fit();
    }
    return dropped;
}

// A scan is one instance, which only moves its points back from the origin that they were measured from.
std::size_t drop_points_at_zero(Scene& scene) {
    constexpr double least_gap = 10;  // The gap is measured in radii of the other points.
    if (scene.instances.size() != 1) return 0;
    const glm::dvec3 origin = scene.instances.front().world_from_mesh[3];
    if (length(origin) < far_from_zero) return 0;
    // A format of whole steps may miss 0 by one, and a float by its rounding.
    const auto is_at_zero = [reach = 1e-6 * length(origin)](const glm::dvec3& position) {
        return dot(position, position) < reach * reach;
    };
    Bounds others;
    for (const glm::dvec3& position : sample_positions(scene)) {
        if (!is_at_zero(position)) others.add(position);
    }
    if (others.is_empty() || length(origin) < least_gap * others.radius()) return 0;
    return drop_points(scene, [&](const Instance& /*instance*/, const CloudPoint& point) {
        return is_at_zero(origin + glm::dvec3(point.position));
    });
}

}  // namespace

CloudColor choose_color(const SceneOptions& options, const CloudFields& fields) {
    const CloudColor chosen = options.color.value_or(fields.rgb ? CloudColor::rgb : CloudColor::height);
    if (chosen == CloudColor::rgb && !fields.rgb) throw Error("its points have no colours");
    if (chosen == CloudColor::intensity && !fields.intensity) throw Error("its points have no intensity");
    if (chosen == CloudColor::classes && !fields.classes) throw Error("its points have no class");
    return chosen;
}

double white_for(double largest, bool is_float) {
    if (is_float && largest < 1.5) return 1;
    return largest <= 255 ? 255 : 65535;
}

CloudPoints join_pieces(std::vector<CloudPoints> pieces) {
    std::vector<std::size_t> starts{0};
    for (const CloudPoints& piece : pieces) starts.push_back(starts.back() + piece.size());
    if (starts.back() > most_points) throw Error(std::format("its points are past the limit of {}", most_points));
    CloudPoints points(starts.back());
    parallel_for(pieces.size(), 1,
                 [&](std::size_t i) { std::ranges::copy(std::exchange(pieces[i], {}), points.data() + starts[i]); });
    return points;
}

Scene cloud_scene(CloudPoints points, const glm::dvec3& origin, CloudColor coloring) {
    Scene scene{.materials = {scan_material(true)}};
    scene.geometries.emplace_back(PointCloud{std::move(points), coloring});
    place(scene, 0, origin, glm::dvec3(1));
    return scene;
}

std::vector<std::pair<PointCloud*, const Instance*>> clouds_of(Scene& scene) {
    std::vector<std::pair<PointCloud*, const Instance*>> clouds;
    std::vector<bool> is_seen(scene.geometries.size());
    for (const Instance& instance : scene.instances) {
        auto* cloud = std::get_if<PointCloud>(&scene.geometries[instance.geometry]);
        if (cloud != nullptr && !is_seen[instance.geometry]) clouds.emplace_back(cloud, &instance);
        is_seen[instance.geometry] = true;
    }
    return clouds;
}

void drop_missed_points(Scene& scene) {
    const std::size_t nowhere = drop_points(
        scene, [](const Instance& /*instance*/, const CloudPoint& point) { return !is_in_bounds(point.position); });
    const auto is_empty = [](const Geometry& geometry) { return primitive_count(geometry) == 0; };
    if (!scene.geometries.empty() && std::ranges::all_of(scene.geometries, is_empty))
        throw Error(
            std::format("it has no faces, and no points with a position within the limit of {:g}", max_coordinate));
    if (nowhere > 0) {
        scene.warnings.push_back(std::format("leaving out {} whose position is missing, NaN or past {:g}",
                                             counted(nowhere, "point"), max_coordinate));
    }
    if (const std::size_t at_zero = drop_points_at_zero(scene); at_zero > 0)
        scene.warnings.push_back(std::format("leaving out {} at 0 0 0, far from the rest", counted(at_zero, "point")));
}

void clip_clouds(Scene& scene, const Bounds& box) {
    drop_points(scene, [&](const Instance& instance, const CloudPoint& point) {
        return !box.holds(instance.world_from_mesh * glm::dvec4(point.position, 1));
    });
    if (scene.instances.size() == 1 && scene.animation.instances.empty() && scene.bounds().is_empty()) {
        scene.instances.clear();
        scene.geometries.clear();
    }
}

void finish_clouds(Scene& scene) {
    for (const auto& [cloud, instance] : clouds_of(scene)) {
        if (!cloud->coloring) continue;
        order_points(cloud->points);
        fit_discs(cloud->points);
    }
    color_clouds(scene);
    for (const auto& [cloud, instance] : clouds_of(scene)) cloud->coloring.reset();
}

}  // namespace froxel
