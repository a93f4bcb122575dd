#include "interop/vulkan/instance.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <format>

#define FROXEL_INSTANCE_FUNCTION(name) reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(*this, #name))

namespace froxel::vk {
namespace {

constexpr std::uint32_t assumed_processors = 64;  // Only NVIDIA's driver tells; more than there are costs little.

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* options) {
    static_cast<InstanceOptions*>(options)->on_validation_message(data->pMessage);
    return VK_FALSE;
}

bool has(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& extension) { return name == extension.extensionName; });
}

void read_properties(Adapter& adapter, bool tells_processors) {
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV processors{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV,
        .shaderSMCount = assumed_processors};
    VkPhysicalDeviceVulkan13Properties v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES,
                                           .pNext = tells_processors ? &processors : nullptr};
    VkPhysicalDeviceVulkan12Properties v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                                           .pNext = &v13};
    VkPhysicalDeviceVulkan11Properties v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                           .pNext = &v12};
    VkPhysicalDeviceProperties2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v11};
    vkGetPhysicalDeviceProperties2(adapter.handle, &core);

    adapter.driver = std::format("{} {}", std::data(v12.driverName), std::data(v12.driverInfo));
    adapter.has_nvidia_driver = v12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    adapter.uuid = std::to_array(v11.deviceUUID);
    adapter.largest_buffer = std::min(v11.maxMemoryAllocationSize, v13.maxBufferSize);
    adapter.processors = processors.shaderSMCount;
    adapter.subgroup_size_varies = v13.minSubgroupSize != v13.maxSubgroupSize &&
                                   (v13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
    adapter.subgroup_size =
        adapter.subgroup_size_varies ? std::clamp(32U, v13.minSubgroupSize, v13.maxSubgroupSize) : v11.subgroupSize;
    constexpr VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
                                                  VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
                                                  VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
    if ((v11.subgroupSupportedOperations & operations) != operations ||
        (v11.subgroupSupportedStages & VK_SHADER_STAGE_FRAGMENT_BIT) == 0) {
        adapter.lacks = "subgroup operations";
    }
    adapter.can_bin = adapter.subgroup_size >= 4 && adapter.subgroup_size <= 64 &&
                      adapter.limits.maxComputeWorkGroupInvocations >= 1024 &&
                      adapter.limits.maxComputeSharedMemorySize >= 32768;
}

Adapter describe(VkPhysicalDevice handle) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(handle, &properties);
    Adapter adapter{
        .handle = handle, .name = properties.deviceName, .type = properties.deviceType, .limits = properties.limits};
    if (properties.apiVersion < VK_API_VERSION_1_3) {
        adapter.lacks = "Vulkan 1.3";
        return adapter;
    }

    const auto extensions = enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, handle, nullptr);
    adapter.exports_to_cuda = has(extensions, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME) &&
                              has(extensions, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME);
    adapter.launches_cuda_kernels = has(extensions, VK_NVX_BINARY_IMPORT_EXTENSION_NAME);
    read_properties(adapter, has(extensions, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME));

    Features features;
    vkGetPhysicalDeviceFeatures2(handle, &features.core);
    for (const auto& [present, name] : features.for_rendering()) {
        if (*present == VK_FALSE) adapter.lacks = name;
    }
    adapter.can_bin &=
        std::ranges::all_of(features.for_binning(), [](const VkBool32* present) { return *present == VK_TRUE; });
    adapter.has_anisotropy = features.core.features.samplerAnisotropy == VK_TRUE;

    constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, handle);
    const auto family =
        std::ranges::find_if(families, [](const auto& each) { return (each.queueFlags & both) == both; });
    if (family == families.end()) adapter.lacks = "a graphics queue";
    adapter.queue_family = static_cast<std::uint32_t>(family - families.begin());
    return adapter;
}

}  // namespace

void search_beside_loader() {
    Dl_info loader{};
    if (dladdr(dlsym(RTLD_DEFAULT, "vkCreateInstance"), &loader) == 0) return;
    const auto share = std::filesystem::weakly_canonical(loader.dli_fname).parent_path().parent_path() / "share";
    const char* listed = std::getenv("XDG_DATA_DIRS");
    const std::string usual = listed != nullptr && *listed != '\0' ? listed : "/usr/local/share:/usr/share";
    setenv("XDG_DATA_DIRS", (share.string() + ":" + usual).c_str(), 1);
}

const cuda::Card* Adapter::cuda_card() const {
    if (type == VK_PHYSICAL_DEVICE_TYPE_CPU) return nullptr;
    const auto& cards = cuda::cards().found;
    const auto card = std::ranges::find(cards, uuid, &cuda::Card::uuid);
    return card == cards.end() ? nullptr : &*card;
}

std::vector<std::pair<VkBool32*, const char*>> Features::for_rendering() {
    return {{&core.features.fragmentStoresAndAtomics, "fragment stores"},
            {&core.features.geometryShader, "primitive ids"},
            {&core.features.dualSrcBlend, "dual-source blending"},
            {&core.features.shaderSampledImageArrayDynamicIndexing, "texture arrays"},
            {&v12.shaderSampledImageArrayNonUniformIndexing, "non-uniform texture indices"},
            {&v12.runtimeDescriptorArray, "unsized descriptor arrays"},
            {&v12.scalarBlockLayout, "scalar block layout"},
            {&v12.timelineSemaphore, "timeline semaphores"},
            {&v12.bufferDeviceAddress, "buffer device addresses"},
            {&v13.shaderDemoteToHelperInvocation, "demotion to helper invocations"},
            {&v13.maintenance4, "maintenance4"},
            {&v13.synchronization2, "synchronization2"},
            {&v13.dynamicRendering, "dynamic rendering"}};
}

std::vector<VkBool32*> Features::for_binning() {
    return {&core.features.shaderInt64, &v12.shaderBufferInt64Atomics, &v13.subgroupSizeControl,
            &v13.computeFullSubgroups};
}

Instance::Instance(InstanceOptions options) : options_(std::move(options)) {
    const bool validate = static_cast<bool>(options_.on_validation_message);
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const VkBool32 on = VK_TRUE;
    const VkLayerSettingEXT synchronisation{layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on};
    const VkLayerSettingsCreateInfoEXT settings{
        .sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT, .settingCount = 1, .pSettings = &synchronisation};
    const bool has_debug_utils =
        validate || has(enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
                        VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (has_debug_utils) options_.extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    if (validate) options_.extensions.push_back(VK_EXT_LAYER_SETTINGS_EXTENSION_NAME);
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Froxel", .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pNext = validate ? &settings : nullptr,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &layer,
                                    .enabledExtensionCount = static_cast<std::uint32_t>(options_.extensions.size()),
                                    .ppEnabledExtensionNames = options_.extensions.data()};
    VkInstance instance = VK_NULL_HANDLE;
    check(vkCreateInstance(&info, nullptr, &instance), "starting");
    instance_.reset(instance);
    for (VkPhysicalDevice handle : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance))
        adapters_.push_back(describe(handle));
    if (!has_debug_utils) return;
    debug_utils_ = {FROXEL_INSTANCE_FUNCTION(vkSetDebugUtilsObjectNameEXT),
                    FROXEL_INSTANCE_FUNCTION(vkCmdBeginDebugUtilsLabelEXT),
                    FROXEL_INSTANCE_FUNCTION(vkCmdEndDebugUtilsLabelEXT)};
    if (!validate) return;

    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = forward_message,
        .pUserData = &options_};
    const auto create = FROXEL_INSTANCE_FUNCTION(vkCreateDebugUtilsMessengerEXT);
    check(create(instance, &messenger, nullptr, &messenger_), "starting validation");
}

Instance::~Instance() {
    if (messenger_ != VK_NULL_HANDLE)
        FROXEL_INSTANCE_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(*this, messenger_, nullptr);
}

}  // namespace froxel::vk
