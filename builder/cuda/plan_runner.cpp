#include "builder/cuda/plan_runner.hpp"

#include <format>

namespace froxel::cuda {

PlanRunner::Loaded& PlanRunner::loaded(const Kernel& kernel) {
    if (const auto found = kernels_.find(&kernel); found != kernels_.end()) return found->second;
    cudaLibrary_t library = nullptr;
    check(cudaLibraryLoadData(&library, kernel.fatbin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
          "loading a kernel");
    Loaded loaded{.library = decltype(Loaded::library)(library)};
    check(cudaLibraryGetKernel(&loaded.kernel, library, kernel.cuda_entry), "finding a kernel");
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, loaded.kernel), "loading a kernel (was it built for this card?)");
    loaded.awaits_previous = attributes.ptxVersion >= 90;
    return kernels_.emplace(&kernel, std::move(loaded)).first->second;
}

const PlanRunner::Loaded& PlanRunner::ready_for(const Plan::Launch& launch) {
    Loaded& kernel = loaded(*launch.kernel);
    if (launch.pool_bytes > kernel.pool_bytes) {
        check(cudaFuncSetAttribute(kernel.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(launch.pool_bytes)),
              std::format("giving a kernel {} bytes of shared memory", launch.pool_bytes).c_str());
        kernel.pool_bytes = launch.pool_bytes;
    }
    return kernel;
}

void PlanRunner::load(const Plan& plan) {
    for (const Plan::Step& step : plan.steps()) {
        if (const auto* launch = std::get_if<Plan::Launch>(&step)) ready_for(*launch);
    }
}

void PlanRunner::enqueue(const Plan& plan, cudaStream_t stream) {
    bool follows_launch = false;
    for (const Plan::Step& step : plan.steps()) {
        if (const auto* launch = std::get_if<Plan::Launch>(&step)) {
            const Loaded& kernel = ready_for(*launch);
            cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
            overlap.val.programmaticStreamSerializationAllowed = 1;
            const cudaLaunchConfig_t config{.gridDim = {launch->blocks},
                                            .blockDim = {launch->threads},
                                            .dynamicSmemBytes = launch->pool_bytes,
                                            .stream = stream,
                                            .attrs = &overlap,
                                            .numAttrs = follows_launch && kernel.awaits_previous ? 1U : 0U};
            void* args = const_cast<std::byte*>(launch->args.data());
            check(cudaLaunchKernelExC(&config, kernel.kernel, &args), "launching a kernel");
        } else if (const auto* clear = std::get_if<Plan::Clear>(&step)) {
            check(cudaMemsetAsync((plan.target().scratch + clear->scratch_offset).pointer(), 0, clear->bytes, stream),
                  "clearing scratch memory");
        } else {
            std::get<Plan::CudaCall>(step)(stream);
            check(cudaGetLastError(), "launching a kernel");
        }
        follows_launch = std::holds_alternative<Plan::Launch>(step);
    }
}

}  // namespace froxel::cuda
