#pragma once

#include <functional>
#include <span>
#include <string>

#include "builder/cuda/runtime.hpp"
#include "interop/vulkan/vulkan.hpp"

namespace froxel::vk {

/// Lets the loader find drivers and layers installed in its own prefix, as conda's are. It changes the
/// environment, so call it before starting threads.
void search_beside_loader();

/// A physical device, and what it can do for this program.
struct Adapter {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    std::string name;
    std::string driver;
    VkPhysicalDeviceType type = VK_PHYSICAL_DEVICE_TYPE_OTHER;
    VkPhysicalDeviceLimits limits{};
    cuda::Uuid uuid{};
    std::uint64_t largest_buffer = 0;
    std::uint32_t queue_family = 0;
    std::uint32_t processors = 0;
    std::uint32_t subgroup_size = 0;
    bool subgroup_size_varies = false;
    std::string lacks;  ///< It says why the adapter cannot render, and is empty if it can.
    bool has_nvidia_driver = false;
    bool can_bin = false;
    bool has_anisotropy = false;
    bool exports_to_cuda = false;
    bool launches_cuda_kernels = false;

    /// Returns the same card as CUDA sees it, or null.
    [[nodiscard]] const cuda::Card* cuda_card() const;
};

struct InstanceOptions {
    std::vector<const char*> extensions;
    /// If set, the validation layer is on, with its synchronisation checks, and reports here.
    std::function<void(const char* message)> on_validation_message;
};

/// The functions of VK_EXT_debug_utils that name objects and label commands. They are null without the extension.
struct DebugUtils {
    PFN_vkSetDebugUtilsObjectNameEXT set_name = nullptr;
    PFN_vkCmdBeginDebugUtilsLabelEXT begin_label = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT end_label = nullptr;
};

class Instance {
public:
    explicit Instance(InstanceOptions options = {});
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    operator VkInstance() const { return instance_.get(); }
    [[nodiscard]] std::span<const Adapter> adapters() const { return adapters_; }
    [[nodiscard]] const DebugUtils& debug_utils() const { return debug_utils_; }

private:
    static void destroy(VkInstance instance) { vkDestroyInstance(instance, nullptr); }

    InstanceOptions options_;
    Handle<VkInstance, destroy> instance_;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    DebugUtils debug_utils_;
    std::vector<Adapter> adapters_;
};

/// The features that Device turns on.
struct Features {
    VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};
    VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13};
    VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};

    Features() = default;
    Features(const Features&) = delete;
    Features& operator=(const Features&) = delete;
    ~Features() = default;

    std::vector<std::pair<VkBool32*, const char*>> for_rendering();
    std::vector<VkBool32*> for_binning();
};

}  // namespace froxel::vk
