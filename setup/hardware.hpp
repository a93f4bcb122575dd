// Chooses the GPU and the route from the options, and says why when it cannot.
#pragma once

#include "setup/settings.hpp"

namespace froxel {

vk::InstanceOptions instance_options(const BinningOptions& options);
bool has_validation_messages();

/// The machine's GPUs. Without a Vulkan driver there is no instance, and `why_no_vulkan` says so.
struct Machine {
    std::shared_ptr<const vk::Instance> instance;
    std::string why_no_vulkan;
    std::vector<Gpu> gpus;

    static Machine survey(const BinningOptions& options);
    /// Returns the GPUs that `--device` names, or all if it is empty. Throws Error if it names none.
    [[nodiscard]] std::vector<Gpu> named(const std::string& device) const;
};

struct Hardware {
    Route route = Route::cpu;
    Gpu gpu;                             ///< It is empty when only the CPU is used.
    std::shared_ptr<vk::Device> device;  ///< It is null when Vulkan is not used.
    std::string why_not_cuda;            ///< It is set if the choice was left to the program, which fell back.

    /// Returns text such as "cuda on NVIDIA H100". Given the method, it also says why CUDA is not used.
    [[nodiscard]] std::string description() const;
    [[nodiscard]] std::string description(const Method* method) const;
};

/// Starts no driver that the chosen route does not need.
Hardware hardware_for_building(const BinningOptions& options);

using CanPresent = std::function<bool(const vk::Adapter&)>;
/// `can_present` is empty when there is no window.
Hardware hardware_for_shading(const BinningOptions& options, const Machine& machine,
                              const CanPresent& can_present = {});

/// Switches to the route that the options ask for, on the same device. Throws Error if it cannot run there.
Hardware rerouted(const Hardware& hardware, BinningOptions options);

}  // namespace froxel
