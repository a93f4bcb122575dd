// The one plain type that every scene reader fills.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "builder/lights.hpp"
#include "scene/material.hpp"

namespace froxel {

struct Bounds {
    glm::dvec3 low{HUGE_VAL};
    glm::dvec3 high{-HUGE_VAL};

    void add(const glm::dvec3& point);
    void add(const Bounds& other);
    [[nodiscard]] bool is_empty() const { return low.x > high.x; }
    [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
    [[nodiscard]] double radius() const { return distance(low, high) / 2; }
    [[nodiscard]] glm::dvec3 corner(int index) const;
    /// The box about this one, which must not be empty, after an affine transform.
    [[nodiscard]] Bounds transformed(const glm::dmat4& matrix) const;
};

/// Triangles of one material. Each array but `indices` is empty or as long as `positions`.
struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< Without them, faces are flat.
    std::vector<glm::vec4> tangents;
    std::array<std::vector<glm::vec2>, 2> uvs;
    std::vector<glm::vec4> colors;
    std::vector<std::uint32_t> indices;
    std::uint32_t material = 0;
};

struct Instance {
    std::uint32_t mesh = 0;
    glm::dmat4 world_from_mesh{1};
    glm::vec4 tint{1};                      ///< On the base colour and the opacity.
    std::optional<std::uint32_t> material;  ///< In place of the mesh's.
};

/// Pixels from the top left, in one of two forms.
struct Image {
    glm::ivec2 size{0};
    std::vector<std::uint8_t> rgba;
    std::vector<glm::vec4> floats;
};

enum class Wrap : std::uint8_t { repeat, mirror, clamp };

struct Texture {
    std::uint32_t image = 0;
    bool is_srgb = false;
    bool is_pixelated = false;
    std::array<Wrap, 2> wrap{};

    auto operator<=>(const Texture&) const = default;
};

struct DistantLight {
    glm::dvec3 toward{0, 1, 0};  ///< A unit vector to the light.
    glm::vec3 lux{1};
};

struct Scene {
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;
    std::vector<Material> materials;
    std::vector<Texture> textures;
    std::vector<Image> images;
    Lights lights;
    std::vector<DistantLight> distant_lights;
    std::vector<Camera> cameras;
    std::vector<std::string> warnings;  ///< What was left out, for the user.

    /// Moves in all that `other` holds.
    void merge(Scene other);
    [[nodiscard]] std::uint32_t material_of(const Instance& instance) const {
        return instance.material.value_or(meshes[instance.mesh].material);
    }
    [[nodiscard]] std::uint64_t triangle_count() const;
    /// One for each instance, in world space.
    [[nodiscard]] std::vector<Bounds> instance_bounds() const;
    [[nodiscard]] Bounds bounds() const;

    /// Calls `visit(instance, corners, area_normal)` for each triangle in world space.
    template <class Visit>
    void for_each_triangle(const Visit& visit) const {
        for (const Instance& instance : instances) {
            const Mesh& mesh = meshes[instance.mesh];
            const double facing = determinant(instance.world_from_mesh) < 0 ? -1 : 1;
            const auto corner = [&](std::size_t i) {
                return glm::dvec3(instance.world_from_mesh * glm::dvec4(mesh.positions[mesh.indices[i]], 1));
            };
            for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
                const std::array corners{corner(i), corner(i + 1), corner(i + 2)};
                visit(instance, corners, facing * cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0);
            }
        }
    }
};

/// The least and the greatest depth of a box that is not empty.
glm::dvec2 depth_range(const Camera& camera, const Bounds& bounds);

}  // namespace froxel
