#pragma once

#include <future>
#include <thread>

#include "interop/vulkan/raster_pipeline.hpp"
#include "viewer/geometry/device_scene.hpp"

namespace froxel {

using Spirv = std::span<const std::byte>;

/// The constants of shaders/specialisation.glsl, in its order.
struct Specialisation {
    std::uint32_t lobes = 0;
    std::array<std::uint32_t, 2> textured_inputs{};
    std::uint32_t shader_number = 0;
    VkBool32 is_see_through = VK_FALSE;
    std::uint32_t lookup = 0;
    VkBool32 has_cones = VK_FALSE;
    VkBool32 has_rectangles = VK_FALSE;
    VkBool32 has_lamps = VK_FALSE;
    VkBool32 has_holes = VK_FALSE;
    VkBool32 has_points = VK_FALSE;  ///< Pipelines sets this one.

    auto operator<=>(const Specialisation&) const = default;
};

/// For shaders that read a few inputs of any material.
inline constexpr Specialisation for_any_material{.textured_inputs = {~0U, ~0U}};

/// All that tells one pipeline from another.
struct Recipe {
    Spirv shader;  ///< A compute shader, or with `raster` a fragment shader for meshes, which may be empty.
    Specialisation constants;
    std::optional<vk::RasterState> raster;
    Spirv vertex;  ///< In place of the one for meshes.

    bool operator<(const Recipe& other) const {
        return std::tuple(shader.data(), constants, raster) <
               std::tuple(other.shader.data(), other.constants, other.raster);
    }
};

/// The bindings of shaders/frame.glsl, and every pipeline that uses them. A pipeline is made when it is first used, as
/// a driver may take long over each.
class Pipelines {
public:
    Pipelines(vk::Device& device, const DeviceScene& scene, std::uint32_t slots);

    /// No frame may be running. The sampler is null for a storage image.
    void set_image(std::uint32_t binding, const vk::Image& image, VkSampler sampler = VK_NULL_HANDLE) const;
    void set_frame(std::uint32_t slot, const gpu::Frame& frame) const;

    /// Must start each command buffer.
    void bind(VkCommandBuffer commands, std::uint32_t slot) const;
    void push(VkCommandBuffer commands, const gpu::Pass& pass) const { bindings_.push(commands, pass); }

    /// Makes those that are new, on all cores.
    void warm(std::span<const Recipe> recipes);
    /// Likewise on one thread, while the caller goes on.
    void warm_later(std::span<const Recipe> recipes);
    void use(VkCommandBuffer commands, const Recipe& recipe);
    /// Runs at least so many threads, in groups of gpu::tile_threads squared, and ends with a barrier.
    void dispatch(VkCommandBuffer commands, const Recipe& recipe, glm::ivec3 threads);
    /// The same for at least so many groups, which the shader numbers with group_number().
    void dispatch_groups(VkCommandBuffer commands, const Recipe& recipe, std::uint32_t groups);

private:
    /// Made by the first thread that waits for it.
    using Pipeline = std::shared_future<vk::Owned<VkPipeline>>;

    const Pipeline& find(const Recipe& recipe);
    [[nodiscard]] vk::Owned<VkPipeline> make(const Recipe& recipe) const;

    vk::Device* device_;
    const DeviceScene* scene_;
    vk::Bindings bindings_;
    VkDescriptorSet set_;
    vk::Buffer frames_;
    std::map<Recipe, Pipeline> pipelines_;
    std::jthread warming_;
};

}  // namespace froxel
