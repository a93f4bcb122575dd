#include "interop/feeds/route.hpp"

#include <algorithm>

#include "builder/cuda/accelerator.hpp"
#include "builder/rivals/registry.hpp"
#include "interop/feeds/accelerator.hpp"

namespace froxel {
namespace {

vk::KernelForm form_of(Route route) {
    return route == Route::vulkan ? vk::KernelForm::compute_shader : vk::KernelForm::cuda;
}

int rank_of(const Gpu& gpu) {
    if (gpu.card != nullptr) return 0;
    if (gpu.is_software()) return 3;
    return gpu.adapter.value().type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 1 : 2;
}

}  // namespace

std::string_view name_of(Route route) {
    return std::array{"cuda", "cuda-in-queue", "vulkan", "cpu"}[static_cast<std::size_t>(route)];
}

bool is_written_for(const Method& method, Route route) {
    switch (route) {
        case Route::cuda: return method.has_cuda;
        case Route::cuda_in_queue: return method.runs_in_queue();
        case Route::vulkan: return method.has_vulkan;
        case Route::cpu: break;
    }
    return make_cpu_binner(method) != nullptr;
}

std::string Gpu::obstacle(Route route, bool to_shade) const {
    if ((route == Route::cuda || route == Route::cuda_in_queue) && card == nullptr) {
        return cuda::cards().found.empty() ? cuda::cards().why_none : name() + " is not a CUDA card";
    }
    if (!to_shade && (route == Route::cuda || route == Route::cpu)) return "";
    if (!adapter)
        return name() +
               " has no Vulkan driver; install the graphics part of NVIDIA's driver, such as libnvidia-gl on Ubuntu, "
               "or give a container NVIDIA_DRIVER_CAPABILITIES=all";
    if (!adapter->lacks.empty()) return name() + "'s driver lacks " + adapter->lacks;
    if (route == Route::cuda && !adapter->exports_to_cuda) return name() + "'s driver cannot share memory with CUDA";
    if (route == Route::cuda_in_queue && !adapter->launches_cuda_kernels)
        return name() + "'s driver lacks VK_NVX_binary_import";
    if (route == Route::vulkan && !adapter->can_bin)
        return name() + "'s driver lacks subgroup shuffles or 64-bit atomics";
    return "";
}

std::vector<Gpu> list_gpus(const vk::Instance* instance) {
    std::vector<Gpu> gpus;
    for (const cuda::Card& card : cuda::cards().found) gpus.push_back({.card = &card});
    for (const vk::Adapter& adapter : instance == nullptr ? std::span<const vk::Adapter>() : instance->adapters()) {
        // A driver that is installed twice shows its device twice.
        const auto same = std::ranges::find_if(gpus, [&](const Gpu& gpu) {
            return gpu.card != nullptr
                       ? gpu.card->uuid == adapter.uuid
                       : gpu.adapter.value().uuid == adapter.uuid && gpu.adapter->driver == adapter.driver;
        });
        if (same == gpus.end()) {
            gpus.push_back({.adapter = adapter});
        } else if (!same->adapter) {
            same->adapter = adapter;
        }
    }
    std::ranges::stable_sort(gpus, {}, rank_of);
    return gpus;
}

std::shared_ptr<Accelerator> make_accelerator(Route route, const Gpu& gpu, const std::shared_ptr<vk::Device>& device) {
    if (route == Route::cpu) return nullptr;
    return route == Route::cuda ? cuda::make_accelerator(*gpu.card) : vk::make_accelerator(device, form_of(route));
}

std::unique_ptr<LightFeed> make_feed(vk::Device& device, Route route, const Method* method,
                                     const FeedOptions& options) {
    if (method == nullptr) return make_host_feed(device, nullptr, options);
    if (route == Route::cpu) return make_host_feed(device, make_cpu_binner(*method), options);
    if (route == Route::cuda) return make_external_feed(device, *method, options);
    return make_queue_feed(device, *method, form_of(route), options);
}

}  // namespace froxel
