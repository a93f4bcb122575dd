// Turns polygons, as OBJ and PLY hold them, into meshes.
#pragma once

#include <map>

#include "base/input_file.hpp"
#include "scene/scene.hpp"

namespace froxel {

inline constexpr std::size_t most_polygon_corners = 4096;

/// Calls `emit(a, b, c)` with the corner numbers of triangles that cover a polygon, which may be concave.
void triangulate(std::span<const glm::vec3> corners,
                 const std::function<void(std::size_t, std::size_t, std::size_t)>& emit);

/// Indices into a Soup's arrays.
struct Corner {
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t position = 0;
    std::uint32_t uv = none;
    std::uint32_t normal = none;
    std::uint32_t color = none;

    bool operator==(const Corner&) const = default;
};

/// Triangles whose corners index each array on its own.
struct Soup {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> uvs;  ///< Their v runs down the image.
    std::vector<glm::vec3> normals;
    std::vector<glm::vec4> colors;
    std::vector<std::vector<Corner>> triangles;  ///< Each material has a list, with three corners a triangle.
};

/// Adds a mesh for each material that has triangles. Every index must be in range or `none`.
void add_soup(Scene& scene, Soup soup, const glm::dvec3& origin);

/// Adds a mesh and an instance. A mesh with no normals gets smooth ones, except where its faces meet at an edge.
void add_scanned_mesh(Scene& scene, Mesh mesh, const glm::dvec3& origin);

/// Converts from sRGB bytes.
glm::vec4 linear_color(std::uint32_t packed);

/// Reads a file that a scan names. If it is missing because the name is in another encoding, the Error says so.
std::string read_named_file(const Path& path);

/// Adds images to a scene as its materials name them, and decodes them together.
class TextureFiles {
public:
    explicit TextureFiles(Path folder) : folder_(std::move(folder)) {}

    /// Returns the texture's number.
    int add(Scene& scene, std::string_view name, Texture texture);
    /// An image that cannot be read gives a warning.
    void decode(Scene& scene) const;

private:
    Path folder_;
    std::vector<Path> paths_;
    std::map<Path, std::uint32_t> numbers_;
};

/// Adds the materials of these names to the scene, in order, from the MTL files that an OBJ names. One that is not
/// found is a plain grey.
void add_mtl_materials(Scene& scene, const Path& obj, std::span<const std::string_view> libraries,
                       std::span<const std::string_view> names, bool has_vertex_colors);

}  // namespace froxel
