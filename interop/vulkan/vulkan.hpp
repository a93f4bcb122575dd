// Vulkan's C API with checked calls and owned handles.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace froxel::vk {

inline constexpr const char* no_driver =
    "no driver for Vulkan 1.3 is installed. Install your graphics card's: NVIDIA's own, or for AMD, Intel or no card "
    "the package mesa-vulkan-drivers";

/// Throws Error if `result` is an error code. `doing` completes "Vulkan failed while ...".
void check(VkResult result, const char* doing);

template <class Object>
class Owned {
public:
    using Destroy = void (*)(VkDevice, Object, const VkAllocationCallbacks*);

    Owned() = default;
    /// `create` and `destroy` are the object's vkCreate and vkDestroy functions.
    template <class Create, class Info>
    Owned(VkDevice device, Create create, Destroy destroy, const Info& info) : device_(device), destroy_(destroy) {
        check(create(device, &info, nullptr, &object_), "creating an object");
    }
    Owned(Owned&& other) noexcept { swap(other); }
    Owned& operator=(Owned&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Owned() {
        if (object_ != VK_NULL_HANDLE) destroy_(device_, object_, nullptr);
    }

    operator Object() const { return object_; }

private:
    void swap(Owned& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(destroy_, other.destroy_);
        std::swap(object_, other.object_);
    }

    VkDevice device_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
    Object object_ = VK_NULL_HANDLE;
};

/// Calls a function that first counts its results and then fills them in.
template <class Item, class Function, class... Leading>
std::vector<Item> enumerate(Function function, Leading... leading) {
    const auto call = [&](std::uint32_t* count, Item* items) {
        if constexpr (std::is_void_v<decltype(function(leading..., count, items))>) {
            function(leading..., count, items);
        } else {
            check(function(leading..., count, items), "listing what the driver offers");
        }
    };
    std::uint32_t count = 0;
    call(&count, nullptr);
    std::vector<Item> items(count);
    call(&count, items.data());
    items.resize(count);
    return items;
}

/// Makes all that `before` wrote visible to all that `after` does.
void barrier(VkCommandBuffer commands, VkPipelineStageFlags2 before = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
             VkPipelineStageFlags2 after = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);

}  // namespace froxel::vk

/// Looks up an extension's function on a device.
#define FROXEL_DEVICE_FUNCTION(device, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))
