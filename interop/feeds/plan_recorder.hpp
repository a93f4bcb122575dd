#pragma once

#include <map>
#include <tuple>

#include "builder/method.hpp"
#include "interop/vulkan/buffer.hpp"
#include "interop/vulkan/pipeline.hpp"

namespace froxel::vk {

/// Which of a kernel's two forms a command buffer runs.
enum class KernelForm : std::uint8_t {
    compute_shader,
    cuda,  ///< Through VK_NVX_binary_import, on a device opened with launches_cuda_kernels.
};

/// Records plans into command buffers.
class PlanRecorder {
public:
    /// Each of the `slots` holds the arguments of one command buffer's plans until that has run.
    /// `warp_size` is for tests: narrower warps than the device's own.
    PlanRecorder(const Device& device, KernelForm form, std::uint32_t slots, std::uint32_t warp_size = 32);

    [[nodiscard]] Target target() const;
    [[nodiscard]] bool can_run(const Method& method) const;

    /// Compiles the plans' new shaders, on all cores. It submits nothing, so any one thread may call it.
    void compile(std::span<const Plan> plans);
    /// Runs the plans in order, with barriers between their steps but none before or after them.
    /// `scratch` is the buffer that they were made for.
    void record(VkCommandBuffer commands, std::span<const Plan> plans, VkBuffer scratch, std::uint32_t slot);

private:
    struct CudaFunction {
        Owned<VkCuModuleNVX> module;
        Owned<VkCuFunctionNVX> function;
    };

    [[nodiscard]] Owned<VkPipeline> make_pipeline(const Plan::Launch& launch) const;
    void dispatch(VkCommandBuffer commands, const Plan::Launch& launch, std::uint32_t offset);
    void launch_cuda(VkCommandBuffer commands, const Plan::Launch& launch);

    const Device* device_;
    KernelForm form_;
    std::uint32_t warp_size_;
    Bindings bindings_;
    Buffer arguments_;
    VkDescriptorSet set_;
    std::map<std::tuple<const Kernel*, std::uint32_t, std::uint32_t>, Owned<VkPipeline>> pipelines_;
    std::map<const Kernel*, CudaFunction> functions_;
};

}  // namespace froxel::vk
