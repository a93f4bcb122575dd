#include "tests/support/devices.hpp"

#include <algorithm>

#include "builder/cuda/accelerator.hpp"
#include "builder/device_binner.hpp"
#include "builder/error.hpp"
#include "builder/rivals/registry.hpp"
#include "interop/accelerator.hpp"

namespace froxel::test {
namespace {

struct Shared {
    std::shared_ptr<vk::Device> device;
    std::array<std::shared_ptr<Accelerator>, all_routes.size()> accelerators;  // They cache their pipelines.
};

Shared& shared() {
    static Shared state;
    return state;
}

class DeviceEnvironment : public testing::Environment {
    void TearDown() override {
        shared().accelerators = {};
        shared().device.reset();
    }
};

vk::KernelForm form_of(Route route) { return route == Route::vulkan ? vk::KernelForm::compute_shader : vk::KernelForm::cuda; }

}  // namespace

std::unique_ptr<testing::Environment> make_device_environment() { return std::make_unique<DeviceEnvironment>(); }

vk::InstanceOptions validated() {
    return {.on_validation_message = [](const char* message) { ADD_FAILURE() << "Vulkan validation: " << message; }};
}

const std::shared_ptr<vk::Device>& device() {
    if (!shared().device) {
        const auto instance = std::make_shared<vk::Instance>(validated());
        const auto adapters = instance->adapters();
        if (adapters.empty()) throw Error("the tests need a Vulkan device, such as lavapipe");
        const auto card = std::ranges::find_if(adapters, &vk::Adapter::cuda_card);
        const vk::Adapter& adapter = card == adapters.end() ? adapters.front() : *card;
        shared().device = std::make_shared<vk::Device>(instance, adapter,
                                                       vk::DeviceOptions{.launches_cuda_kernels = adapter.launches_cuda_kernels});
    }
    return shared().device;
}

std::string name_of(Route route) {
    return std::array{"cpu", "vulkan", "cuda", "cuda_in_queue"}[static_cast<std::size_t>(route)];
}

std::string name_of(const MethodOnRoute& each) {
    std::string name = std::string(each.method->name) + "_on_" + name_of(each.route);
    std::ranges::replace(name, '-', '_');
    return name;
}

std::vector<MethodOnRoute> methods_on_routes() {
    std::vector<MethodOnRoute> all;
    for (const Method* method : all_methods()) {
        if (make_cpu_binner(*method)) all.push_back({method, Route::cpu});
        if (method->has_vulkan) all.push_back({method, Route::vulkan});
        if (method->has_cuda) all.push_back({method, Route::cuda});
        if (method->runs_in_queue()) all.push_back({method, Route::cuda_in_queue});
    }
    return all;
}

std::string why_unavailable(Route route) {
    if (route == Route::cpu) return "";
    if (route == Route::vulkan) return device()->adapter().can_bin ? "" : "needs binning in compute shaders";
    if (cuda::cards().found.empty()) return "needs CUDA: " + cuda::cards().why_none;
    return route == Route::cuda || device()->adapter().launches_cuda_kernels ? "" : "needs VK_NVX_binary_import";
}

std::unique_ptr<Binner> make_binner(Route route, const Method& method) {
    if (route == Route::cpu) return make_cpu_binner(method);
    std::shared_ptr<Accelerator>& accelerator = shared().accelerators[static_cast<std::size_t>(route)];
    if (!accelerator) {
        accelerator = route == Route::cuda ? cuda::make_accelerator(cuda::cards().found.front())
                                           : vk::make_accelerator(device(), form_of(route));
    }
    return std::make_unique<DeviceBinner>(accelerator, method);
}

std::unique_ptr<LightFeed> make_feed(Route route, const Method& method, const FeedOptions& options) {
    if (route == Route::cpu) return make_host_feed(*device(), make_cpu_binner(method), options);
    if (route == Route::cuda) return make_external_feed(*device(), method, options);
    return make_queue_feed(*device(), method, form_of(route), options);
}

}  // namespace froxel::test
