#include "viewer/geometry/scene_limits.hpp"

#include <format>

#include "base/error.hpp"
#include "viewer/look.hpp"

namespace froxel {

void check_scene_limits(const Scene& scene) {
    constexpr std::size_t most_parts = gpu::no_triangle / gpu::part_triangles;
    std::size_t parts = 0;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        parts += (mesh.points.size() + mesh.indices.size() / 3 + gpu::part_triangles - 1) / gpu::part_triangles;
    }
    if (parts > most_parts) {
        throw Error(
            std::format("the scene's instances make {} parts of up to {} triangles or points, past the limit of {}",
                        parts, gpu::part_triangles, most_parts));
    }
    Lighting().add(scene.distant_lights);  // It refuses more than a frame holds.
}

}  // namespace froxel
