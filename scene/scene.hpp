// The one plain type that every scene reader fills.
#pragma once

#include <variant>

#include "builder/lights.hpp"
#include "builder/limits.hpp"
#include "scene/animation.hpp"
#include "scene/geometry/mesh.hpp"
#include "scene/geometry/point_cloud.hpp"
#include "scene/material.hpp"

namespace froxel {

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

/// The kinds of geometry. Each has `material` and the same four functions as Mesh. viewer/geometry/device_geometry.hpp
/// says how a kind reaches the device.
using Geometry = std::variant<Mesh, PointCloud>;

std::size_t primitive_count(const Geometry& geometry);
std::uint32_t material_of(const Geometry& geometry);

/// Returns the box about a kind's corners, in its own space.
Bounds corner_bounds(const auto& kind) {
    return bounds_over(kind.corner_count(), [&](std::size_t i) { return kind.corner(i); });
}

struct Instance {
    std::uint32_t geometry = 0;
    glm::dmat4 world_from_mesh{1};
    glm::vec4 tint{1};                      ///< It multiplies the base colour and the opacity.
    std::optional<std::uint32_t> material;  ///< It overrides the geometry's.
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
    std::vector<Geometry> geometries;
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
        return instance.material.value_or(froxel::material_of(geometries[instance.geometry]));
    }
    [[nodiscard]] std::uint64_t triangle_count() const;
    [[nodiscard]] std::uint64_t point_count() const;
    /// Returns a box in world space for each instance.
    [[nodiscard]] std::vector<Bounds> instance_bounds() const;
    [[nodiscard]] Bounds bounds() const;

    /// Calls `visit(instance, facet)` for each primitive, or for about one in `stride` with its area scaled up to stand
    /// for the rest.
    void for_each_facet(const auto& visit, std::size_t stride = 1) const {
        for (const Instance& instance : instances) {
            const auto visit_all = [&](const auto& kind) {
                const std::size_t count = kind.primitive_count();
                const std::size_t step = std::min(stride, 1 + count / 64);
                for (std::size_t i = 0; i < count; i += step) {
                    Facet facet = kind.facet(i, instance.world_from_mesh);
                    facet.area_normal *= double(std::min(step, count - i));
                    visit(instance, facet);
                }
            };
            std::visit(visit_all, geometries[instance.geometry]);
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
