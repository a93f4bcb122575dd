#include "scene/scans/cloud.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "builder/limits.hpp"
#include "builder/parallel.hpp"
#include "scene/shapes.hpp"

namespace froxel {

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

glm::dvec3 origin_for(std::vector<glm::dvec3> sample) {
    std::erase_if(sample, [](const glm::dvec3& point) { return !is_in_bounds(point); });
    glm::dvec3 origin(0);
    for (int axis = 0; axis < 3 && !sample.empty(); ++axis) {
        const auto middle = sample.begin() + std::ssize(sample) / 2;
        std::ranges::nth_element(sample, middle, {}, [axis](const glm::dvec3& point) { return point[axis]; });
        origin[axis] = std::trunc((*middle)[axis]);
    }
    return origin;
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
    Scene scene;
    Mesh cloud{.points = std::move(points), .coloring = coloring};
    place(scene, add_mesh(scene, std::move(cloud), scan_material(true)), origin, glm::dvec3(1));
    return scene;
}

void clip_clouds(Scene& scene, const std::optional<Bounds>& box) {
    std::vector<bool> is_done(scene.meshes.size());  // A cloud with several instances is cut where its first one lies.
    for (const Instance& instance : scene.instances) {
        if (is_done[instance.mesh]) continue;
        is_done[instance.mesh] = true;
        CloudPoints& points = scene.meshes[instance.mesh].points;
        std::erase_if(points, [&](const CloudPoint& point) {
            return !is_in_bounds(point.position) ||
                   (box && !box->holds(instance.world_from_mesh * glm::dvec4(point.position, 1)));
        });
    }
    const auto is_empty = [](const Mesh& mesh) { return mesh.points.empty() && mesh.indices.empty(); };
    if (!scene.meshes.empty() && std::ranges::all_of(scene.meshes, is_empty))
        throw Error(box ? "none of its points lies in the box of --clip"
                        : "it has no faces, and no points with a position");
}

void finish_clouds(Scene& scene) {
    for (const Instance& instance : scene.instances) {
        Mesh& mesh = scene.meshes[instance.mesh];
        if (!mesh.coloring) continue;
        order_points(mesh.points);
        fit_discs(mesh.points);
        color_points(mesh.points, *mesh.coloring,
                     scene.up.value_or(glm::dvec3(0, 1, 0)) * glm::dmat3(instance.world_from_mesh));
        mesh.coloring.reset();
    }
}

}  // namespace froxel
