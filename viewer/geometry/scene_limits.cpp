#include "viewer/geometry/scene_limits.hpp"

#include <format>

#include "base/error.hpp"
#include "viewer/look.hpp"

namespace froxel {

void check_scene_limits(const Scene& scene) {
    constexpr std::size_t most_parts = gpu::no_primitive / gpu::meshlet_size;
    std::size_t parts = 0;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        parts += (mesh.points.size() + mesh.indices.size() / 3 + gpu::meshlet_size - 1) / gpu::meshlet_size;
    }
    if (parts > most_parts) {
        throw Error(
            std::format("the scene's instances make {} parts of up to {} triangles or points, past the limit of {}",
                        parts, gpu::meshlet_size, most_parts));
    }
    Lighting().add(scene.distant_lights);  // It refuses more than a frame holds.
}

}  // namespace froxel
