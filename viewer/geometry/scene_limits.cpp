#include "viewer/geometry/scene_limits.hpp"

#include <format>

#include "base/error.hpp"
#include "viewer/look.hpp"

namespace froxel {

void check_scene_limits(const Scene& scene) {
    constexpr std::size_t most_meshlets = gpu::no_primitive / gpu::meshlet_size;
    std::size_t meshlets = 0;
    for (const Instance& instance : scene.instances)
        meshlets += (primitive_count(scene.geometries[instance.geometry]) + gpu::meshlet_size - 1) / gpu::meshlet_size;
    if (meshlets > most_meshlets) {
        throw Error(
            std::format("the scene's instances make {} meshlets of up to {} triangles or points, past the limit of {}",
                        meshlets, gpu::meshlet_size, most_meshlets));
    }
    Lighting().add(scene.distant_lights);  // It refuses more than a frame holds.
}

}  // namespace froxel
