// A library for LD_PRELOAD that breaks the device under the real program, at the first submission to Vulkan after the
// file that FROXEL_FAULT_FILE names has appeared. FROXEL_FAULT is "cuda" for a kernel that traps, "lost" for a
// lost Vulkan device, or "stuck" for the way in which vk::Device::drain gives up after a fault in CUDA.
#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#include <cstdint>
#include <cstdlib>
#include <exception>
#include <string_view>

#include "base/error.hpp"

namespace {

#define FROXEL_FIND(library, name) reinterpret_cast<decltype(&name)>(dlsym(library, #name))

void trap_in_cuda() {
    constexpr const char* code = ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry fault() { trap; }\n";
    void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    if (FROXEL_FIND(driver, cuModuleLoadData)(&module, code) != CUDA_SUCCESS) return;  // It has trapped before.
    FROXEL_FIND(driver, cuModuleGetFunction)(&kernel, module, "fault");
    FROXEL_FIND(driver, cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
}

[[noreturn]] void give_up() {
    try {
        throw froxel::DeviceLost("the device is stuck");
    } catch (const froxel::DeviceLost&) {
        std::terminate();
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] VkResult vkQueueSubmit2(VkQueue queue, std::uint32_t count,
                                                                  const VkSubmitInfo2* submissions, VkFence fence) {
    if (access(std::getenv("FROXEL_FAULT_FILE"), F_OK) == 0) {
        const std::string_view fault = std::getenv("FROXEL_FAULT");
        if (fault == "lost") return VK_ERROR_DEVICE_LOST;
        if (fault == "stuck") give_up();
        trap_in_cuda();
    }
    return FROXEL_FIND(RTLD_NEXT, vkQueueSubmit2)(queue, count, submissions, fence);
}
