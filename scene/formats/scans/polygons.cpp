#include "scene/formats/scans/polygons.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "base/text/text.hpp"
#include "scene/formats/images/color_space.hpp"
#include "scene/formats/images/decode.hpp"
#include "scene/shapes.hpp"

namespace froxel {
namespace {

constexpr float least_smooth_cosine = 0.85F;       // A face farther from its vertex's normal makes an edge.
constexpr std::size_t most_clipped_corners = 512;  // Clipping ears takes the cube of that at worst.
constexpr int most_vertices_compared = 16;

// Returns 0 if the face has no area.
[[gnu::always_inline]] inline glm::vec3 face_normal(const Mesh& mesh, std::span<const std::uint32_t, 3> corners) {
    const glm::vec3 first = mesh.positions[corners[0]];
    const glm::vec3 face = cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first);
    const float size = length(face);
    return size > 0 && size < INFINITY ? face * (1 / size) : glm::vec3(0);
}

// Each thread owns a range of vertices and looks through all the faces, so the sums do not depend on their number.
std::vector<glm::vec3> smooth_normals(const Mesh& mesh) {
    std::vector<glm::vec3> normals(mesh.positions.size(), glm::vec3(0));
    const std::size_t ranges = std::min(1 + normals.size() / 65536, thread_count());
    parallel_for(ranges, 1, [&](std::size_t range) {
        const std::size_t start = normals.size() * range / ranges;
        const std::size_t count = normals.size() * (range + 1) / ranges - start;
        const auto is_own = [=](std::uint32_t vertex) { return vertex - start < count; };
        const auto for_each_face = [&](const auto& visit) {
            for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
                const std::span<const std::uint32_t, 3> corners(&mesh.indices[i], 3);
                if (std::ranges::none_of(corners, is_own)) continue;
                const glm::vec3 face = face_normal(mesh, corners);
                for (const std::uint32_t vertex : corners) {
                    if (is_own(vertex) && face != glm::vec3(0)) visit(normals[vertex], face);
                }
            }
        };
        for_each_face([](glm::vec3& normal, const glm::vec3& face) { normal += face; });
        for (glm::vec3& normal : std::span(normals).subspan(start, count)) normal /= length(normal) + 1e-30F;
        for_each_face([](glm::vec3& normal, const glm::vec3& face) {
            if (dot(normal, face) < least_smooth_cosine) normal = glm::vec3(0);
        });
    });
    return normals;
}

// `newest` holds the last vertex made for each position. It must be all `none` before, and is so again after.
Mesh weld(const Soup& soup, std::span<const Corner> corners, std::vector<std::uint32_t>& newest) {
    Mesh mesh;
    std::vector<Corner> vertices;
    std::vector<std::uint32_t> older;  // For each vertex, the one before it at the same position.
    mesh.indices.reserve(corners.size());
    for (const Corner& corner : corners) {
        std::uint32_t vertex = newest[corner.position];
        for (int compared = 1; vertex != Corner::none && vertices[vertex] != corner; ++compared)
            vertex = compared < most_vertices_compared ? older[vertex] : Corner::none;
        if (vertex == Corner::none) {
            vertex = static_cast<std::uint32_t>(vertices.size());
            vertices.push_back(corner);
            older.push_back(std::exchange(newest[corner.position], vertex));
        }
        mesh.indices.push_back(vertex);
    }
    const auto gather = [&]<class Value>(std::vector<Value>& to, const std::vector<Value>& from,
                                         std::uint32_t Corner::* index, float absent) {
        if (std::ranges::all_of(vertices, [&](const Corner& each) { return each.*index == Corner::none; })) return;
        to.reserve(vertices.size());
        for (const Corner& each : vertices)
            to.push_back(each.*index == Corner::none ? Value(absent) : from[each.*index]);
    };
    gather(mesh.positions, soup.positions, &Corner::position, 0);
    gather(mesh.uvs[0], soup.uvs, &Corner::uv, 0);
    gather(mesh.normals, soup.normals, &Corner::normal, 0);
    gather(mesh.colors, soup.colors, &Corner::color, 1);
    for (const Corner& vertex : vertices) newest[vertex.position] = Corner::none;
    return mesh;
}

}  // namespace

// Clips ears (Meisters 1975). What has none, as it crosses itself or has no area, becomes a fan.
void triangulate(std::span<const glm::vec3> corners,
                 const std::function<void(std::size_t, std::size_t, std::size_t)>& emit) {
    const std::size_t count = corners.size();
    glm::vec3 normal(0);
    for (std::size_t i = 2; i < count; ++i) normal += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    const auto turn = [&](std::size_t a, std::size_t b, std::size_t c) {
        return dot(cross(corners[b] - corners[a], corners[c] - corners[a]), normal);
    };
    bool is_fan = true;
    for (std::size_t i = 2; i < count && count <= most_clipped_corners; ++i) is_fan &= !(turn(0, i - 1, i) < 0);
    if (is_fan) {
        for (std::size_t i = 2; i < count; ++i) emit(0, i - 1, i);
        return;
    }
    std::vector<std::size_t> left(count);
    std::iota(left.begin(), left.end(), 0);
    for (std::size_t at = 0, tried = 0; left.size() > 3 && tried < left.size(); at %= left.size()) {
        const std::size_t a = left[(at + left.size() - 1) % left.size()];
        const std::size_t b = left[at];
        const std::size_t c = left[(at + 1) % left.size()];
        const auto is_inside = [&](std::size_t p) {
            return corners[p] != corners[a] && corners[p] != corners[b] && corners[p] != corners[c] &&
                   turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
        };
        if (turn(a, b, c) > 0 && std::ranges::none_of(left, is_inside)) {
            emit(a, b, c);
            left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
            tried = 0;
        } else {
            ++at;
            ++tried;
        }
    }
    for (std::size_t i = 2; i < left.size(); ++i) emit(left[0], left[i - 1], left[i]);
}

void add_soup(Scene& scene, Soup soup, const glm::dvec3& origin) {
    std::vector<std::uint32_t> newest(soup.positions.size(), Corner::none);
    for (std::uint32_t material = 0; material < soup.triangles.size(); ++material) {
        if (soup.triangles[material].empty()) continue;
        Mesh mesh = weld(soup, std::exchange(soup.triangles[material], {}), newest);
        mesh.material = material;
        add_scanned_mesh(scene, std::move(mesh), origin);
    }
}

void add_scanned_mesh(Scene& scene, Mesh mesh, const glm::dvec3& origin) {
    if (!std::ranges::all_of(mesh.positions, [](const glm::vec3& position) { return is_in_bounds(position); }) &&
        !std::ranges::all_of(mesh.indices, [&](std::uint32_t vertex) { return is_in_bounds(mesh.positions[vertex]); }))
        throw Error("a face has a position that is NaN or too large");
    if (mesh.normals.empty()) mesh.normals = smooth_normals(mesh);
    scene.geometries.emplace_back(std::move(mesh));
    place(scene, static_cast<std::uint32_t>(scene.geometries.size() - 1), origin, glm::dvec3(1));
}

glm::vec4 linear_color(std::uint32_t packed) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = ColorSpace{.gamma = ColorSpace::srgb_curve}.linear(static_cast<float>(i) / 255);
        return values;
    }();
    return {table[packed & 255U], table[packed >> 8U & 255U], table[packed >> 16U & 255U], 1};
}

std::string read_named_file(const Path& path) {
    if (std::error_code ignored; !exists(path, ignored)) {
        try {
            check_utf8(path.native());
        } catch (const Error&) {
            throw Error("there is no such file, and its name is not UTF-8; save the file that names it as UTF-8");
        }
    }
    return read_file(path);
}

int TextureFiles::add(Scene& scene, std::string_view name, Texture texture) {
    const Path path = find_beside(folder_, name);
    const auto [known, is_new] = numbers_.try_emplace(path, paths_.size());
    if (is_new) paths_.push_back(path);
    texture.image = known->second;
    scene.textures.push_back(texture);
    return static_cast<int>(scene.textures.size() - 1);
}

void TextureFiles::decode(Scene& scene) const {
    decode_images(scene, paths_.size(), [this](std::size_t i) {
        return within(in_quotes(paths_[i].string()), [&] { return decode_image(read_named_file(paths_[i])); });
    });
}

}  // namespace froxel
