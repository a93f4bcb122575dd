#pragma once

#include "shaders/shared/frame.h"
#include "viewer/device_textures.hpp"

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
        bool hides = false;  ///< It is see-through, but replaces all that is behind it.
    };

    /// How a material is drawn.
    struct Style {
        std::uint32_t shader = 0;
        Coverage coverage = Coverage::solid;
        bool is_two_sided = false;
        bool refracts = false;  ///< It reads the picture behind it.
    };

    /// One part of one instance.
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
    [[nodiscard]] const vk::Buffer& indices() const { return indices_; }
    [[nodiscard]] gpu::Address parts() const { return parts_.address(); }
    [[nodiscard]] gpu::Address materials() const { return materials_.address(); }
    [[nodiscard]] std::span<const VkDescriptorImageInfo> textures() const { return textures_.descriptors(); }

    /// Subtracts the eye in doubles, so that a scene far from the origin stays steady.
    void write_instances(const glm::dvec3& eye, std::span<gpu::DrawnInstance> to) const;

private:
    Style style_of(const Material& material);

    Bounds bounds_;
    std::vector<Bounds> instance_bounds_;
    std::vector<Draw> draws_;
    std::vector<Shader> shaders_;
    std::vector<gpu::DrawnInstance> instances_;
    std::vector<glm::dvec3> positions_;
    vk::Buffer vertices_, indices_, parts_, materials_;
    DeviceTextures textures_;
};

}  // namespace froxel
