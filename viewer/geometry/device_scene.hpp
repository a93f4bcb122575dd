#pragma once

#include "viewer/geometry/device_meshes.hpp"
#include "viewer/geometry/device_textures.hpp"

namespace froxel {

enum class Coverage : std::uint8_t { solid, holed, see_through };

/// A scene's meshes, materials and textures in device memory. It keeps nothing of the Scene but a summary.
class DeviceScene {
public:
    /// What a shading function is compiled with.
    struct Shader {
        std::uint32_t lobes = 0;
        std::uint64_t textured_inputs = 0;
        bool is_see_through = false;
        bool hides = false;     ///< It is see-through, but replaces all that is behind it.
        bool is_dense = false;  ///< Its parts are drawn by DenseRaster, and so are always resolved.
    };

    /// How a material is drawn.
    struct Style {
        std::uint32_t shader = 0;
        Coverage coverage = Coverage::solid;
        bool is_two_sided = false;
        bool is_dense = false;
        bool refracts = false;  ///< It reads the picture behind it.
    };

    /// One part of one instance, or all of a dense one.
    struct Draw {
        std::uint32_t part;
        std::uint32_t instance;
        std::uint32_t first_index;
        std::uint32_t index_count;
        Style style;
        bool is_mirrored;
        Bounds bounds;
    };

    DeviceScene(vk::Device& device, const Scene& scene);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] std::span<const Bounds> instance_bounds() const { return instance_bounds_; }
    [[nodiscard]] std::span<const Draw> draws() const { return draws_; }
    [[nodiscard]] std::span<const Shader> shaders() const { return shaders_; }
    [[nodiscard]] const vk::Buffer& indices() const { return meshes_.indices(); }
    [[nodiscard]] gpu::Address parts() const { return parts_.address(); }
    [[nodiscard]] gpu::Address dense_parts() const { return dense_parts_.address(); }
    [[nodiscard]] std::uint32_t dense_count() const { return dense_count_; }
    [[nodiscard]] std::size_t dense_triangles() const { return dense_triangles_; }
    [[nodiscard]] std::size_t points() const { return points_; }
    [[nodiscard]] gpu::Address materials() const { return materials_.address(); }
    [[nodiscard]] std::span<const VkDescriptorImageInfo> textures() const { return textures_.descriptors(); }

    /// Takes the scene's materials again, which may use no new texture. No frame may be running.
    void restyle(vk::Device& device, const Scene& scene);
    /// Returns whether anything moved.
    bool pose(const Poses& poses);
    /// Subtracts the eye in doubles, so that a scene far from the origin stays steady.
    void write_instances(const glm::dvec3& eye, std::span<gpu::DrawnInstance> to) const;

private:
    struct Placed {
        gpu::DrawnInstance drawn;
        glm::dmat4 world_from_mesh;
        std::uint32_t mesh;
        std::size_t first_draw = 0;
    };

    Style style_of(const Material& material, bool is_dense);
    void add_draws(const Scene& scene, std::uint32_t number, const Style& style, std::vector<gpu::Part>& parts);
    void place(std::uint32_t number, const glm::dmat4& world_from_mesh);

    DeviceMeshes meshes_;
    DeviceTextures textures_;
    Bounds bounds_;
    std::vector<Bounds> instance_bounds_;
    std::vector<Draw> draws_;
    std::vector<Shader> shaders_;
    std::vector<Placed> instances_;
    std::uint32_t dense_count_ = 0;
    std::size_t dense_triangles_ = 0;
    std::size_t points_ = 0;
    vk::Buffer parts_, dense_parts_, materials_;
};

}  // namespace froxel
