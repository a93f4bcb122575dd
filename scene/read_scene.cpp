#include "scene/read_scene.hpp"

#include <algorithm>
#include <map>

#include "scene/gltf/gltf.hpp"
#include "scene/scans/cloud.hpp"
#include "scene/scans/readers.hpp"

namespace froxel {
namespace {

using Reader = Scene (*)(const InputFile&, const SceneOptions&);

Reader reader_for(const Path& path) {
    static const std::map<std::string, Reader> readers{{".glb", read_gltf}, {".gltf", read_gltf}, {".obj", read_obj},
                                                       {".ply", read_ply},  {".las", read_las},   {".laz", read_las},
                                                       {".xyz", read_xyz},  {".xyzn", read_xyz},  {".xyzrgb", read_xyz},
                                                       {".pts", read_xyz},  {".asc", read_xyz}};
    const auto found = readers.find(extension_of(path));
    return found == readers.end() ? nullptr : found->second;
}

// Coordinates far from the origin can tell which way is up where a format does not.
std::optional<glm::dvec3> up_by_position(const Scene& scene) {
    Bounds bounds;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        if (!mesh.points.empty() || !mesh.indices.empty())
            bounds.add(facet_of(mesh, 0, instance.world_from_mesh).corners.front());
    }
    if (bounds.is_empty()) return std::nullopt;
    const glm::dvec3 place = abs(bounds.centre());
    const bool is_on_a_map = std::min(place.x, place.y) > 2e4 && place.z < 9e3;  // No mountain is higher.
    if (is_on_a_map) return glm::dvec3(0, 0, 1);
    const bool is_earth_centred = length(place) > 6.35e6 && length(place) < 6.39e6 && bounds.radius() < 2e5;
    return is_earth_centred ? std::optional(normalize(bounds.centre())) : std::nullopt;
}

}  // namespace

bool is_scene_file(const Path& path) { return reader_for(path) != nullptr; }

std::string advice_on(const Path& path) {
    constexpr std::string_view meshes =
        " .fbx .dae .3ds .stl .usd .usda .usdc .usdz .blend .abc .x3d .wrl .3mf .off .drc ";
    constexpr std::string_view clouds = " .e57 .pcd .ptx .rcp .rcs .fls .zfs .splat .spz ";
    const std::string extension = extension_of(path);
    const auto is_among = [&](std::string_view list) {
        return list.find(" " + extension + " ") != std::string_view::npos;
    };
    if (is_among(meshes)) return extension + " files are not read; convert it to glTF (.glb), as Blender can";
    if (is_among(clouds))
        return extension + " files are not read; convert it to LAZ or PLY, as CloudCompare can for most";
    return "";
}

Scene read_scene(const Path& path, const SceneOptions& options) {
    Scene scene = within(path.string(), [&] {
        const Reader reader = reader_for(path);
        if (reader == nullptr) throw Error("this kind of file is not a scene");
        Scene read = reader(InputFile(path, options.progress), options);
        clip_clouds(read, options.clip);
        if (options.up) read.up = options.up;
        if (!read.up) read.up = up_by_position(read);
        finish_clouds(read);
        return read;
    });
    for (std::string& warning : scene.warnings) warning.insert(0, path.string() + ": ");
    return scene;
}

}  // namespace froxel
