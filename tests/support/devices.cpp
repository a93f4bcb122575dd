#include "tests/support/devices.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "builder/device_binner.hpp"
#include "builder/rivals/registry.hpp"

namespace froxel::test {
namespace {

struct Shared {
    Gpu gpu;
    std::shared_ptr<vk::Device> device;
    std::array<std::shared_ptr<Accelerator>, all_routes.size()> accelerators;  // They cache their pipelines.
};

Shared& shared() {
    static Shared state;
    return state;
}

class DeviceEnvironment : public testing::Environment {
public:
    void TearDown() override {
        shared().accelerators = {};
        shared().device.reset();
    }
};

const std::shared_ptr<Accelerator>& accelerator_of(Route route) {
    std::shared_ptr<Accelerator>& accelerator = shared().accelerators[static_cast<std::size_t>(route)];
    if (!accelerator) accelerator = make_accelerator(route, shared().gpu, device());
    return accelerator;
}

std::string identifier(std::string name) {
    std::ranges::replace(name, '-', '_');
    return name;
}

}  // namespace

std::unique_ptr<testing::Environment> make_device_environment() { return std::make_unique<DeviceEnvironment>(); }

vk::InstanceOptions validated() {
    return {.on_validation_message = [](const char* message) { ADD_FAILURE() << "Vulkan validation: " << message; }};
}

const std::shared_ptr<vk::Device>& device() {
    if (!shared().device) {
        const auto instance = std::make_shared<vk::Instance>(validated());
        const std::vector<Gpu> gpus = list_gpus(instance.get());
        const auto gpu =
            std::ranges::find_if(gpus, [](const Gpu& each) { return each.obstacle(Route::cpu, true).empty(); });
        if (gpu == gpus.end()) throw Error("the tests need a Vulkan device, such as lavapipe");
        const vk::Adapter& adapter = gpu->adapter.value();
        shared().gpu = *gpu;
        shared().device = std::make_shared<vk::Device>(
            instance, adapter, vk::DeviceOptions{.launches_cuda_kernels = adapter.launches_cuda_kernels});
    }
    return shared().device;
}

std::string test_name(Route route) { return identifier(std::string(name_of(route))); }

std::string test_name(const MethodOnRoute& each) {
    return identifier(std::string(each.method->name)) + "_on_" + test_name(each.route);
}

std::vector<MethodOnRoute> methods_on_routes() {
    std::vector<MethodOnRoute> all;
    for (const Method* method : all_methods()) {
        for (const Route route : all_routes) {
            if (is_written_for(*method, route)) all.push_back({method, route});
        }
    }
    return all;
}

std::string why_unavailable(Route route) {
    device();
    const std::string obstacle = shared().gpu.obstacle(route, true);
    return obstacle.empty() ? "" : "needs " + std::string(name_of(route)) + ": " + obstacle;
}

std::unique_ptr<Binner> make_binner(Route route, const Method& method) {
    if (route == Route::cpu) return make_cpu_binner(method);
    return std::make_unique<DeviceBinner>(accelerator_of(route), method);
}

std::vector<std::unique_ptr<Binner>> make_every_form(Route route) {
    if (route != Route::cpu) return make_every_form(accelerator_of(route));
    std::vector<std::unique_ptr<Binner>> binners;
    binners.push_back(make_cpu_binner());
    return binners;
}

std::vector<std::unique_ptr<Binner>> make_every_form(const std::shared_ptr<Accelerator>& accelerator) {
    std::vector<std::unique_ptr<Binner>> binners;
    for (const std::uint32_t form : {1, 2, 3}) {
        auto binner = std::make_unique<DeviceBinner>(accelerator, froxel_method());
        binner->set_tuning(form);
        binners.push_back(std::move(binner));
    }
    for (const std::uint32_t kib : {32, 64}) {
        if (1024 * kib >= accelerator->target().shared_bytes) break;
        auto binner = std::make_unique<DeviceBinner>(accelerator, froxel_method(),
                                                     BinnerOptions{.most_shared_bytes = 1024 * kib});
        binner->set_tuning(2);
        binners.push_back(std::move(binner));
    }
    return binners;
}

}  // namespace froxel::test
