// The one plain type that every scene reader fills.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "builder/lights.hpp"
#include "builder/limits.hpp"
#include "scene/animation.hpp"
#include "scene/material.hpp"
#include "shaders/shared/cloud.h"

namespace froxel {

struct Bounds {
    glm::dvec3 low{HUGE_VAL};
    glm::dvec3 high{-HUGE_VAL};

    void add(const glm::dvec3& point);
    void add(const Bounds& other);
    [[nodiscard]] bool is_empty() const { return low.x > high.x; }
    [[nodiscard]] bool holds(const glm::dvec3& point) const { return clamp(point, low, high) == point; }
    [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
    [[nodiscard]] double radius() const { return distance(low, high) / 2; }
    [[nodiscard]] glm::dvec3 corner(int index) const;
    /// Returns the box about this one after an affine transform.
    [[nodiscard]] Bounds transformed(const glm::dmat4& matrix) const;
};

/// It is false for NaN too.
inline bool is_in_bounds(const glm::dvec3& point) {
    return std::abs(point.x) <= max_coordinate && std::abs(point.y) <= max_coordinate &&
           std::abs(point.z) <= max_coordinate;
}

/// What a float cannot hold becomes NaN.
inline float to_float(double value) { return std::abs(value) < 1e38 ? static_cast<float>(value) : NAN; }
inline glm::vec3 to_floats(const glm::dvec3& value) {
    return {to_float(value.x), to_float(value.y), to_float(value.z)};
}

template <class Element>
void append(std::vector<Element>& to, const std::vector<Element>& from) {
    to.insert(to.end(), from.begin(), from.end());
}

/// Asks for huge pages under a large array, which are faster to touch first and to scatter into.
void advise_huge_pages(void* array, std::size_t bytes);

/// Leaves new elements as they are, so that the threads which fill them are the first to touch their pages.
template <class Element>
struct Uninitialised : std::allocator<Element> {
    Element* allocate(std::size_t count) {
        Element* const array = std::allocator<Element>::allocate(count);
        advise_huge_pages(array, count * sizeof(Element));
        return array;
    }
    template <class Other>
    void construct(Other* /*place*/) {}
    template <class Other>
    void construct(Other* place, const Other& value) {
        *place = value;
    }
};

using gpu::CloudPoint;
using CloudPoints = std::vector<CloudPoint, Uninitialised<CloudPoint>>;

enum class CloudColor : std::uint8_t { rgb, intensity, height, classes };

Bounds bounds_of(std::span<const CloudPoint> points);

/// Triangles or points of one material. Each array of the vertices is empty or as long as `positions`.
struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;  ///< Where they are absent or 0, faces are flat.
    std::vector<glm::vec4> tangents;
    std::array<std::vector<glm::vec2>, 2> uvs;
    std::vector<glm::vec4> colors;
    std::vector<std::uint32_t> indices;
    CloudPoints points;
    std::optional<CloudColor> coloring;  ///< Only while the points are raw; see formats/scans/cloud.hpp.
    bool stands_for_lines = false;
    std::uint32_t material = 0;

    [[nodiscard]] Bounds bounds() const;
};

struct Facet {
    std::array<glm::dvec3, 3> corners;
    glm::dvec3 area_normal;
};

/// A mesh's triangle or point, after a transform.
Facet facet_of(const Mesh& mesh, std::size_t index, const glm::dmat4& world_from_mesh);

struct Instance {
    std::uint32_t mesh = 0;
    glm::dmat4 world_from_mesh{1};
    glm::vec4 tint{1};                      ///< It multiplies the base colour and the opacity.
    std::optional<std::uint32_t> material;  ///< In place of the mesh's.
};

/// Pixels run from the top left. Only one of the two arrays is filled.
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
    Animation animation;
    std::optional<glm::dvec3> up;  ///< This and the unit are set only if the file states them.
    std::optional<double> metres_per_unit;
    std::vector<std::string> warnings;  ///< They tell the user what was left out.

    void merge(Scene other);
    [[nodiscard]] std::uint32_t material_of(const Instance& instance) const {
        return instance.material.value_or(meshes[instance.mesh].material);
    }
    [[nodiscard]] std::uint64_t triangle_count() const;
    [[nodiscard]] std::uint64_t point_count() const;
    /// Returns a box in world space for each instance.
    [[nodiscard]] std::vector<Bounds> instance_bounds() const;
    [[nodiscard]] Bounds bounds() const;

    /// Calls `visit(instance, corners, area_normal)` in world space for each triangle, or for about one in `stride`
    /// with its area scaled to stand for the rest. A point counts as a triangle with its corners in one place.
    template <class Visit>
    void for_each_facet(const Visit& visit, std::size_t stride = 1) const {
        for (const Instance& instance : instances) {
            const Mesh& mesh = meshes[instance.mesh];
            const std::size_t count = mesh.points.size() + mesh.indices.size() / 3;
            const std::size_t step = std::min(stride, 1 + count / 64);
            for (std::size_t i = 0; i < count; i += step) {
                const Facet facet = facet_of(mesh, i, instance.world_from_mesh);
                visit(instance, facet.corners, facet.area_normal * double(std::min(step, count - i)));
            }
        }
    }
};

/// The instances that move: each one's number and transform.
using Poses = std::vector<std::pair<std::uint32_t, glm::dmat4>>;

/// What moves in a scene, at a moment.
struct Moment {
    Poses instances;
    Lights lights;
    std::vector<DistantLight> distant_lights;
    std::vector<Camera> cameras;
};

Moment moment_of(const Scene& scene, double seconds);

/// Each puts a thing that lies at the origin and looks down -Z where a transform takes it. If that is nowhere, or gives
/// it no direction, the thing stays as it is and the result is false.
bool place_by(Light& light, const glm::dmat4& world_from_own);
bool place_by(DistantLight& light, const glm::dmat4& world_from_own);
bool place_by(Camera& camera, const glm::dmat4& world_from_own);

/// Returns east, up and front: the world's X, Y and Z if `up` is Y, and X, Z and -Y if it is Z.
glm::dmat3 ground_axes(const glm::dvec3& up);

/// Returns the least and the greatest depth of a box that is not empty.
glm::dvec2 depth_range(const Camera& camera, const Bounds& bounds);

}  // namespace froxel
