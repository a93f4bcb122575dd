#include "interop/feeds/plan_recorder.hpp"

#include <algorithm>
#include <format>

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace froxel::vk {
namespace {

constexpr std::uint32_t most_argument_bytes = 16384;  // The least that Vulkan guarantees for a uniform buffer.
constexpr std::uint32_t argument_alignment = 256;     // The most that it may ask for.
constexpr std::uint32_t slot_bytes = 128 * 1024;      // For the arguments of all launches.
constexpr std::uint32_t widest_dispatch = 65535;      // The least that Vulkan guarantees.
// Of a block's shared memory, for CUDA's own use. A launch that leaves no room for them never starts.
constexpr std::uint32_t cuda_reserved_bytes = 1024;
constexpr std::array one_uniform_buffer{VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1}};

auto key_of(const Plan::Launch& launch) { return std::tuple(launch.kernel, launch.threads, launch.pool_bytes); }

}  // namespace

PlanRecorder::PlanRecorder(const Device& device, KernelForm form, std::uint32_t slots, std::uint32_t warp_size)
    : device_(&device),
      form_(form),
      warp_size_(std::min(warp_size, device.adapter().subgroup_size)),
      bindings_(device, one_uniform_buffer, sizeof(std::uint32_t), 1),
      arguments_(device, std::size_t{slots} * slot_bytes + most_argument_bytes, Placement::constants),
      set_(bindings_.make_set()) {
    bindings_.set(set_, 0, {arguments_, 0, most_argument_bytes});
}

Target PlanRecorder::target() const {
    return {.processors = device_->adapter().processors,
            .shared_bytes = device_->adapter().limits.maxComputeSharedMemorySize -
                            (form_ == KernelForm::cuda ? cuda_reserved_bytes : 0),
            .warp_size = warp_size_};
}

bool PlanRecorder::can_run(const Method& method) const {
    return form_ == KernelForm::cuda ? method.runs_in_queue() : method.has_vulkan && device_->adapter().can_bin;
}

void PlanRecorder::compile(std::span<const Plan> plans) {
    std::map<decltype(pipelines_)::key_type, const Plan::Launch*> missing;
    for (const Plan& plan : plans) {
        for (const Plan::Step& step : plan.steps()) {
            const auto* launch = std::get_if<Plan::Launch>(&step);
            if (launch != nullptr && pipelines_[key_of(*launch)] == VK_NULL_HANDLE) missing[key_of(*launch)] = launch;
        }
    }
    parallel_for(missing.size(), 1, [&](std::size_t i) {
        const auto& [key, launch] = *std::next(missing.begin(), static_cast<std::ptrdiff_t>(i));
        pipelines_.at(key) = make_pipeline(*launch);
        device_->set_name(VK_OBJECT_TYPE_PIPELINE, pipelines_.at(key), launch->kernel->cuda_entry);
    });
}

void PlanRecorder::record(VkCommandBuffer commands, std::span<const Plan> plans, VkBuffer scratch, std::uint32_t slot) {
    if (form_ == KernelForm::compute_shader) compile(plans);
    // A barrier that names only compute shaders is cheaper, but says nothing of fills or CUDA launches.
    VkPipelineStageFlags2 previous = VK_PIPELINE_STAGE_2_NONE;
    std::uint32_t used_bytes = 0;
    for (const Plan& plan : plans) {
        for (const Plan::Step& step : plan.steps()) {
            const auto* launch = std::get_if<Plan::Launch>(&step);
            const bool is_shader = launch != nullptr && form_ == KernelForm::compute_shader;
            const auto stage =
                is_shader ? VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT : VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
            if (previous != VK_PIPELINE_STAGE_2_NONE) barrier(commands, previous, stage);
            previous = stage;

            if (is_shader) {
                const std::size_t bytes = launch->args.size();
                if (bytes > most_argument_bytes || used_bytes + bytes > slot_bytes) {
                    throw Error(std::format("a launch may have {} bytes of arguments, and a frame {}",
                                            most_argument_bytes, slot_bytes));
                }
                dispatch(commands, *launch, slot * slot_bytes + used_bytes);
                used_bytes += gpu::divide_up(bytes, argument_alignment) * argument_alignment;
            } else if (launch != nullptr) {
                launch_cuda(commands, *launch);
            } else if (const auto* clear = std::get_if<Plan::Clear>(&step)) {
                vkCmdFillBuffer(commands, scratch, clear->scratch_offset, clear->bytes, 0);
            } else {
                throw Error("a plan that calls CUDA cannot be recorded into a Vulkan command buffer");
            }
        }
    }
}

Owned<VkPipeline> PlanRecorder::make_pipeline(const Plan::Launch& launch) const {
    const Adapter& adapter = device_->adapter();
    Stage stage(
        *device_, VK_SHADER_STAGE_COMPUTE_BIT, launch.kernel->spirv,
        {launch.threads, warp_size_, adapter.subgroup_size, adapter.has_nvidia_driver ? 1U : 0U, launch.pool_bytes});
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = adapter.subgroup_size};
    stage.info.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    if (adapter.subgroup_size_varies) stage.info.pNext = &size;
    return make_compute_pipeline(*device_, bindings_.layout(), stage);
}

void PlanRecorder::dispatch(VkCommandBuffer commands, const Plan::Launch& launch, std::uint32_t offset) {
    arguments_.write(launch.args, offset);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.at(key_of(launch)));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, bindings_.layout(), 0, 1, &set_, 1, &offset);
    bindings_.push(commands, launch.blocks);
    const std::uint32_t lines = gpu::divide_up(launch.blocks, widest_dispatch);
    vkCmdDispatch(commands, gpu::divide_up(launch.blocks, lines), lines, 1);
}

void PlanRecorder::launch_cuda(VkCommandBuffer commands, const Plan::Launch& launch) {
    VkDevice device = *device_;
    CudaFunction& cuda = functions_[launch.kernel];
    if (cuda.function == VK_NULL_HANDLE) {
        cuda.module = {device, FROXEL_DEVICE_FUNCTION(device, vkCreateCuModuleNVX),
                       FROXEL_DEVICE_FUNCTION(device, vkDestroyCuModuleNVX),
                       VkCuModuleCreateInfoNVX{.sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
                                               .dataSize = launch.kernel->fatbin.size(),
                                               .pData = launch.kernel->fatbin.data()}};
        cuda.function = {device, FROXEL_DEVICE_FUNCTION(device, vkCreateCuFunctionNVX),
                         FROXEL_DEVICE_FUNCTION(device, vkDestroyCuFunctionNVX),
                         VkCuFunctionCreateInfoNVX{.sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
                                                   .module = cuda.module,
                                                   .pName = launch.kernel->cuda_entry}};
    }
    // As cuLaunchKernel's `extra`: CU_LAUNCH_PARAM_BUFFER_POINTER, CU_LAUNCH_PARAM_BUFFER_SIZE, CU_LAUNCH_PARAM_END.
    const std::size_t size = launch.args.size();
    const std::array<const void*, 5> extras{Address{1}.pointer(), launch.args.data(), Address{2}.pointer(), &size,
                                            nullptr};
    const VkCuLaunchInfoNVX info{.sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
                                 .function = cuda.function,
                                 .gridDimX = launch.blocks,
                                 .gridDimY = 1,
                                 .gridDimZ = 1,
                                 .blockDimX = launch.threads,
                                 .blockDimY = 1,
                                 .blockDimZ = 1,
                                 .sharedMemBytes = launch.pool_bytes,
                                 .extraCount = 1,
                                 .pExtras = extras.data()};
    FROXEL_DEVICE_FUNCTION(device, vkCmdCuLaunchKernelNVX)(commands, &info);
}

}  // namespace froxel::vk
