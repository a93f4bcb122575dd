#pragma once

#include <froxel_viewer_spirv.hpp>
#include <future>
#include <thread>

#include "interop/vulkan/raster_pipeline.hpp"
#include "shaders/shared/passes.h"
#include "viewer/geometry/device_scene.hpp"

namespace froxel {

/// An entry point of shaders/passes/. FROXEL_SHADER(tone_map_comp) is tone_map.comp.
struct Shader {
    const char* name = "";
    std::span<const std::byte> (*spirv)() = nullptr;

    auto operator<=>(const Shader& other) const { return std::string_view(name) <=> other.name; }
};

#define FROXEL_SHADER(file) (Shader{#file, spirv::file})

/// The constants of shaders/specialisation.glsl, in its order.
struct Specialisation {
    std::uint32_t lobes = 0;
    std::array<std::uint32_t, 2> textured_inputs{};
    std::uint32_t shading_variant = 0;
    VkBool32 is_transparent = VK_FALSE;
    std::uint32_t lookup = 0;
    VkBool32 has_cones = VK_FALSE;
    VkBool32 has_rectangles = VK_FALSE;
    VkBool32 has_casters = VK_FALSE;
    VkBool32 has_holes = VK_FALSE;
    std::uint32_t geometry_kinds = 0;  ///< Pipelines sets this one.

    auto operator<=>(const Specialisation&) const = default;
};

/// These constants suit a shader that reads a few inputs of any material.
inline constexpr Specialisation for_any_material{.textured_inputs = {~0U, ~0U}};

/// All that tells one pipeline from another.
struct PipelineKey {
    Shader shader;  ///< It is a compute shader, or with `raster` a fragment shader, which may be left out.
    Specialisation constants;
    std::optional<vk::RasterState> raster;
    Shader vertex = FROXEL_SHADER(mesh_vert);

    auto operator<=>(const PipelineKey&) const = default;
};

/// Returns the threads to dispatch for at least so many groups, which the shader numbers with group_number().
glm::ivec2 threads_for_groups(std::uint32_t groups);

/// The bindings of shaders/frame.glsl, and every pipeline that uses them. A pipeline is made when it is first used, as
/// a driver may take long over each.
class Pipelines {
public:
    Pipelines(vk::Device& device, const DeviceScene& scene, std::uint32_t slots);

    /// No frame may be running. The sampler is null for a storage image.
    void set_image(std::uint32_t binding, const vk::Image& image, VkSampler sampler = VK_NULL_HANDLE) const;
    void set_frame(std::uint32_t slot, const gpu::Frame& frame) const;

    /// Every command buffer must start with this.
    void bind(VkCommandBuffer commands, std::uint32_t slot) const;
    template <class Parameters>
    void push(VkCommandBuffer commands, const gpu::Subpixel& subpixel, const Parameters& parameters) const {
        struct Constants {
            gpu::Subpixel subpixel;
            alignas(gpu::parameters_offset) Parameters parameters;
        };
        static_assert(offsetof(Constants, parameters) == gpu::parameters_offset && sizeof(Constants) <= push_bytes);
        bindings_.push(commands, Constants{subpixel, parameters});
    }

    /// Makes those pipelines that are new, on all cores.
    void warm(std::span<const PipelineKey> keys);
    /// Makes them on one other thread, while the caller goes on.
    void warm_later(std::span<const PipelineKey> keys);
    void use(VkCommandBuffer commands, const PipelineKey& key);
    /// Runs at least so many threads, in groups of gpu::tile_threads squared, and ends with a barrier.
    void dispatch(VkCommandBuffer commands, const PipelineKey& key, glm::ivec3 threads);

private:
    static constexpr std::uint32_t push_bytes = 128;  // Every device has room for so many.
    /// The first thread that waits for a pipeline makes it.
    using Pipeline = std::shared_future<vk::Owned<VkPipeline>>;

    const Pipeline& find(const PipelineKey& key);
    [[nodiscard]] vk::Owned<VkPipeline> make(const PipelineKey& key) const;

    vk::Device* device_;
    const DeviceScene* scene_;
    vk::Bindings bindings_;
    VkDescriptorSet set_;
    vk::Buffer frames_;
    std::map<PipelineKey, Pipeline> pipelines_;
    std::jthread warming_;
};

}  // namespace froxel
