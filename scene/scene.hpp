// The one plain type that every scene reader fills.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "builder/lights.hpp"
#include "shaders/shared/material.h"

namespace froxel {

struct Bounds {
    glm::dvec3 low{HUGE_VAL};
    glm::dvec3 high{-HUGE_VAL};

    void add(const glm::dvec3& point);
    [[nodiscard]] bool is_empty() const { return low.x > high.x; }
    [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
    [[nodiscard]] double radius() const { return distance(low, high) / 2; }
    [[nodiscard]] glm::dvec3 corner(int index) const;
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
};

/// Four bytes a pixel, red first, from the top left.
struct Image {
    glm::ivec2 size{0};
    std::vector<std::uint8_t> rgba;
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

using Material = gpu::Material;

/// OpenPBR's defaults: a grey dielectric.
Material default_material();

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
    [[nodiscard]] std::uint64_t triangle_count() const;
    /// One for each instance, in world space.
    [[nodiscard]] std::vector<Bounds> instance_bounds() const;
    [[nodiscard]] Bounds bounds() const;
};

/// The least and the greatest depth of a box that is not empty.
glm::dvec2 depth_range(const Camera& camera, const Bounds& bounds);

}  // namespace froxel
