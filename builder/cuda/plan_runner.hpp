#pragma once

#include <unordered_map>

#include "builder/cuda/runtime.hpp"
#include "builder/method.hpp"

namespace froxel::cuda {

inline Target target_of(const Card& card) { return {.processors = card.processors, .shared_bytes = card.shared_bytes}; }

/// Puts plans on the caller's stream, on the current device.
class PlanRunner {
public:
    /// Loads the plan's kernels, if they are new. Call it before capturing enqueue() in a graph.
    void load(const Plan& plan);
    /// Neither allocates nor waits once the kernels are loaded.
    void enqueue(const Plan& plan, cudaStream_t stream);

private:
    struct Loaded {
        Handle<cudaLibrary_t, cudaLibraryUnload> library;
        cudaKernel_t kernel = nullptr;
        bool awaits_previous = false;  ///< It may be launched before the previous kernel ends.
        std::uint32_t pool_bytes = 0;  ///< The largest pool that it has been allowed.
    };

    Loaded& loaded(const Kernel& kernel);
    const Loaded& ready_for(const Plan::Launch& launch);

    std::unordered_map<const Kernel*, Loaded> kernels_;
};

}  // namespace froxel::cuda
