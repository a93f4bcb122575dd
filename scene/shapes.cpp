#include "scene/shapes.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

namespace froxel {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float smooth_cosine = 0.8F;

void add_face(Mesh& mesh, const glm::vec3& centre, const glm::vec3& right, const glm::vec3& up) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(),
                          {centre - right - up, centre + right - up, centre + right + up, centre - right + up});
    mesh.normals.resize(mesh.positions.size(), cross(right, up));
    mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
}

}  // namespace

Mesh make_square() {
    Mesh mesh;
    add_face(mesh, glm::vec3(0), {1, 0, 0}, {0, 0, -1});
    return mesh;
}

Mesh make_cube() {
    Mesh mesh;
    const glm::mat3 axes(1);
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {-1.0F, 1.0F})
            add_face(mesh, side * axes[axis], side * axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
    }
    return mesh;
}

Mesh make_sphere(int sides) {
    std::vector<glm::vec2> profile;
    for (int i = 0; i <= sides / 2; ++i) {
        const float angle = 2 * pi * static_cast<float>(i) / static_cast<float>(sides);
        profile.emplace_back(std::sin(angle), -std::cos(angle));
    }
    return make_lathe(profile, sides);
}

Mesh make_lathe(std::span<const glm::vec2> profile, int sides) {
    const auto normal_of = [&](std::size_t band) {
        const glm::vec2 along = normalize(profile[band + 1] - profile[band]);
        return glm::vec2(along.y, -along.x);
    };
    Mesh mesh;
    for (std::size_t band = 0; band + 1 < profile.size(); ++band) {
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (const std::size_t point : {band, band + 1}) {
            const std::size_t other_band = point == band ? band - 1 : band + 1;  // Wraps past the first.
            glm::vec2 normal = normal_of(band);
            if (other_band < profile.size() - 1 && dot(normal, normal_of(other_band)) > smooth_cosine)
                normal = normalize(normal + normal_of(other_band));
            for (int side = 0; side < sides; ++side) {
                const float angle = 2 * pi * static_cast<float>(side) / static_cast<float>(sides);
                const auto turned = [angle](glm::vec2 flat) {
                    return glm::vec3(flat.x * std::cos(angle), flat.y, -flat.x * std::sin(angle));
                };
                mesh.positions.push_back(turned(profile[point]));
                mesh.normals.push_back(turned(normal));
            }
        }
        const auto ring = static_cast<std::uint32_t>(sides);
        for (std::uint32_t side = 0; side < ring; ++side) {
            const std::uint32_t here = first + side;
            const std::uint32_t next = first + (side + 1) % ring;
            mesh.indices.insert(mesh.indices.end(), {here, next, next + ring, here, next + ring, here + ring});
        }
    }
    return mesh;
}

Mesh make_sheet(glm::ivec2 steps, const std::function<glm::vec3(float u, float v)>& point_at) {
    constexpr float nudge = 1e-3F;
    const auto row = static_cast<std::uint32_t>(steps.x + 1);
    Mesh mesh;
    for (int y = 0; y <= steps.y; ++y) {
        for (int x = 0; x <= steps.x; ++x) {
            const glm::vec2 at = glm::vec2(x, y) / glm::vec2(steps);
            const auto here = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.positions.push_back(point_at(at.x, at.y));
            mesh.normals.push_back(normalize(cross(point_at(at.x + nudge, at.y) - point_at(at.x - nudge, at.y),
                                                   point_at(at.x, at.y + nudge) - point_at(at.x, at.y - nudge))));
            if (x < steps.x && y < steps.y)
                mesh.indices.insert(mesh.indices.end(),
                                    {here, here + 1, here + row + 1, here, here + row + 1, here + row});
        }
    }
    return mesh;
}

std::uint32_t add_mesh(Scene& scene, Mesh mesh, const Material& material) {
    mesh.material = static_cast<std::uint32_t>(scene.materials.size());
    scene.materials.push_back(material);
    scene.geometries.emplace_back(std::move(mesh));
    return static_cast<std::uint32_t>(scene.geometries.size() - 1);
}

void place(Scene& scene, std::uint32_t mesh, const glm::dvec3& position, const glm::dvec3& scale, double turn_radians) {
    scene.instances.push_back(
        {mesh, glm::scale(rotate(translate(glm::dmat4(1), position), turn_radians, {0, 1, 0}), scale)});
}

}  // namespace froxel
