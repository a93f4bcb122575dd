// The ways that lights can reach cells, and the machine's GPUs that they can take.
#pragma once

#include "builder/accelerator.hpp"
#include "interop/feeds/light_feed.hpp"

namespace froxel {

enum class Route : std::uint8_t { cuda, cuda_in_queue, vulkan, cpu };

inline constexpr std::array all_routes{Route::cuda, Route::cuda_in_queue, Route::vulkan, Route::cpu};

/// The names are cuda, cuda-in-queue, vulkan and cpu.
std::string_view name_of(Route route);
[[nodiscard]] bool is_written_for(const Method& method, Route route);

/// A GPU as CUDA and Vulkan see it; one of them may not.
struct Gpu {
    const cuda::Card* card = nullptr;
    std::optional<vk::Adapter> adapter;

    [[nodiscard]] const std::string& name() const { return card != nullptr ? card->name : adapter.value().name; }
    [[nodiscard]] bool is_software() const { return adapter && adapter->type == VK_PHYSICAL_DEVICE_TYPE_CPU; }
    /// Says why it cannot bin by this route, or with `to_shade` also feed a renderer. The text is empty if it can.
    [[nodiscard]] std::string obstacle(Route route, bool to_shade) const;
};

/// CUDA's cards in CUDA's order, and then Vulkan's other devices, the best first. `instance` may be null.
std::vector<Gpu> list_gpus(const vk::Instance* instance);

/// Returns null for the CPU. `device` is needed only by the two routes that run in its queue.
std::shared_ptr<Accelerator> make_accelerator(Route route, const Gpu& gpu, const std::shared_ptr<vk::Device>& device);

/// With no method, every light is shaded at every pixel.
std::unique_ptr<LightFeed> make_feed(vk::Device& device, Route route, const Method* method,
                                     const FeedOptions& options = {});

}  // namespace froxel
