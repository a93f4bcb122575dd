#pragma once

#include "viewer/geometry/device_geometry.hpp"
#include "viewer/geometry/device_textures.hpp"

namespace froxel {

enum class Coverage : std::uint8_t { solid, holed, transparent };

/// What the shading function is compiled for. Materials with the same lobes share a variant.
struct ShadingVariant {
    std::uint32_t lobes = 0;
    std::uint64_t textured_inputs = 0;
    bool is_transparent = false;
    bool hides = false;               ///< It is transparent, but replaces all that is behind it.
    bool is_always_resolved = false;  ///< The forward path cannot shade it, because the hardware never draws it.
};

/// How an instance is drawn.
struct DrawStyle {
    std::uint32_t variant = 0;
    Coverage coverage = Coverage::solid;
    bool is_two_sided = false;
    bool uses_software_raster = false;
    bool refracts = false;  ///< It reads the picture behind it.
};

/// One meshlet that the hardware draws, or a whole instance that the software raster draws.
struct Draw {
    std::uint32_t meshlet;
    std::uint32_t instance;
    std::uint32_t first_index;
    std::uint32_t index_count;
    DrawStyle style;
    bool is_mirrored;
    Bounds bounds;
};

/// A scene's geometry, materials and textures in device memory. It keeps nothing of the Scene but a summary.
class DeviceScene {
public:
    DeviceScene(vk::Device& device, const Scene& scene);

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] std::span<const Bounds> instance_bounds() const { return instance_bounds_; }
    [[nodiscard]] std::span<const Draw> draws() const { return draws_; }
    [[nodiscard]] std::span<const ShadingVariant> variants() const { return variants_; }
    [[nodiscard]] const vk::Buffer& indices() const { return geometries_.indices(); }
    [[nodiscard]] std::uint32_t software_meshlet_count() const { return software_meshlet_count_; }
    /// Returns how many entries the software raster's list of large primitives must have room for.
    [[nodiscard]] std::size_t most_large_primitives() const;
    /// Returns a bit for each kind of geometry in the scene, by its place in Geometry.
    [[nodiscard]] std::uint32_t kinds() const { return kinds_; }
    [[nodiscard]] std::span<const VkDescriptorImageInfo> textures() const { return textures_.descriptors(); }

    /// Takes the scene's materials again, which may use no new texture. No frame may be running.
    void update_materials(vk::Device& device, const Scene& scene);
    /// Returns whether anything moved.
    bool pose(const Poses& poses);
    /// Returns the arrays for one frame, after writing the instances to a buffer of that frame's. The eye is subtracted
    /// from them in doubles, so that a scene far from the origin stays steady.
    gpu::SceneArrays arrays(const vk::Device& device, const glm::dvec3& eye, vk::Buffer& instances) const;

private:
    struct Placed {
        gpu::DrawnInstance drawn;
        glm::dmat4 world_from_mesh;
        const DeviceGeometry* geometry;
        std::size_t first_draw = 0;
    };

    DrawStyle style_of(const Material& material, bool in_software);
    void add_draws(std::uint32_t number, std::uint32_t material, const DrawStyle& style,
                   std::vector<gpu::Meshlet>& meshlets);
    void place(std::uint32_t number, const glm::dmat4& world_from_mesh);

    DeviceGeometries geometries_;
    DeviceTextures textures_;
    Bounds bounds_;
    std::vector<Bounds> instance_bounds_;
    std::vector<Draw> draws_;
    std::vector<ShadingVariant> variants_;
    std::vector<Placed> instances_;
    std::uint32_t software_meshlet_count_ = 0;
    std::size_t software_triangles_ = 0, other_primitives_ = 0;
    std::uint32_t kinds_ = 0;
    vk::Buffer meshlets_, software_meshlets_, materials_;
};

}  // namespace froxel
